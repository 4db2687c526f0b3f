#include "app/panels/panels.hpp"
#include "app/widgets/parameter_widgets.hpp"
#include "app/widgets/widgets.hpp"
#include "render/camera.hpp"

namespace gyro {

void fitView(Ui& ui) {
    ui.session.view().zoom = 1;
    ui.camera.recentre();
    ui.camera.setFollowing(true);
}

void drawViewPanel(Ui& ui) {
    Camera& camera = ui.camera;
    if (section(ui, "Picture", true)) {
        controls(ui, {"view.colour", "view.exposure", "view.bloom", "view.trails", "view.field_lines",
                      "view.particles", "view.afterglow", "view.light_flight", "view.guides"});
    }
    if (!section(ui, "Camera", true)) return;
    controls(ui, {"view.zoom", "view.azimuth", "view.elevation"});
    if (bool following = camera.isFollowing(); ImGui::Checkbox("Keep the cloud in view", &following))
        camera.setFollowing(following);
    ui.mark("Keep the cloud in view");
    if (button(ui, "Fit the cloud", "Undo zooming and panning (F).")) fitView(ui);
    remark("Drag to orbit, right-drag to pan and scroll to zoom. Click a particle to follow it.");
}

}  // namespace gyro
