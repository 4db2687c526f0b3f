#include "app/panels/panels.hpp"
#include "app/widgets/parameter_widgets.hpp"
#include "app/widgets/widgets.hpp"
#include "render/camera.hpp"

namespace gyro {

void fitView(ViewSettings& view, Camera& camera) {
    view.zoom = 1;
    camera.recentre();
    camera.setFollowing(true);
}

void drawViewPanel(const Form& form, Camera& camera) {
    if (section(form.ui, "Picture", true)) {
        Parameter colour = parameterFor("view.colour");
        colour.optional = false;
        colour.get = [](const Scene& scene) { return static_cast<std::int64_t>(scene.colouring()); };
        control(form, colour);
        controls(form, {"view.exposure", "view.bloom", "view.trails", "view.field_lines", "view.particles",
                        "view.afterglow", "view.light_flight", "view.guides"});
    }
    if (!section(form.ui, "Camera", true)) return;
    controls(form, {"view.zoom", "view.azimuth", "view.elevation"});
    if (bool following = camera.isFollowing(); ImGui::Checkbox("Keep the cloud in view", &following))
        camera.setFollowing(following);
    form.ui.mark("Keep the cloud in view");
    if (button(form.ui, "Fit the cloud", "Undo zooming and panning (F)."))
        fitView(form.editor.view(), camera);
    remark("Drag to orbit, right-drag to pan and scroll to zoom. Click a particle to follow it.");
}

}  // namespace gyro
