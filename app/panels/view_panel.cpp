#include "app/panels/panels.hpp"
#include "app/widgets/parameter_widgets.hpp"
#include "app/widgets/widgets.hpp"
#include "render/camera.hpp"

namespace gyro {

void fitView(Editor& editor, Camera& camera) {
    editor.view().zoom = 1;
    editor.edit([](Scene& scene) {
        scene.view.center.reset();
        scene.view.radius.reset();
    });
    camera.recentre();
    camera.setFollowing(true);
}

void drawViewPanel(const Form& form, Camera& camera) {
    if (section(form.ui, "Picture", true)) {
        Parameter colour = parameterFor("view.colour");
        colour.optional = false;
        colour.get = [](const Scene& scene) { return static_cast<std::int64_t>(scene.colouring()); };
        control(form, colour);
        controls(form, {"view.exposure", "view.bloom", "view.trails", "view.particles", "view.afterglow",
                        "view.light_flight"});
    }
    if (section(form.ui, "The field", true))
        controls(form, {"view.field_lines", "view.electric_lines", "view.field_slice",
                        "view.field_slice_axis", "view.field_slice_place"});
    if (section(form.ui, "Labels", false))
        controls(form, {"view.caption", "view.guides", "view.names", "view.grid"});
    if (!section(form.ui, "Camera", true)) return;
    controls(form, {"view.projection", "view.zoom", "view.azimuth", "view.elevation"});
    if (bool following = camera.isFollowing(); ImGui::Checkbox("Keep the cloud in view", &following))
        camera.setFollowing(following);
    form.ui.mark("Keep the cloud in view");
    if (button(form.ui, "Fit the cloud", "Undo zooming and panning (F).")) fitView(form.editor, camera);
    controls(form, {"view.center", "view.radius"});
    remark("Drag to orbit, right-drag to pan and scroll to zoom. Click a particle to follow it.");
}

}  // namespace gyro
