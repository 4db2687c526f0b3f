#include "app/panels/panels.hpp"
#include "app/widgets/parameter_widgets.hpp"
#include "app/widgets/widgets.hpp"

namespace gyro {

void drawParticlesPanel(Ui& ui) {
    const Scene& scene = ui.session.scene();
    if (section(ui, "Source", true) &&
        (scene.particles.enabled || tableSwitch(ui, "particles", "Add particles"))) {
        controls(ui, {"particles.species"});
        if (scene.particles.mass) controls(ui, {"particles.mass", "particles.charge"});
        controls(ui, {"particles.count", "particles.energy", "particles.spectrum", "particles.energy_max",
                      "particles.energy_index", "particles.source", "particles.position",
                      "particles.direction", "particles.width", "particles.spread", "particles.radius",
                      "particles.size", "particles.file"});
    }
    if (section(ui, "Motion", true)) {
        controls(ui, {"run.integrator", "run.steps_per_orbit"});
        if (scene.run.steps) controls(ui, {"run.duration", "run.steps"});
        figure("One step", formatQuantity(ui.session.snapshot().scales.openStep, Unit::Second),
               "The time that one step covers.");
    }
    if (scene.particles.enabled && section(ui, "Recycling", false)) {
        controls(ui, {"particles.recycle", "particles.bounds", "particles.lifetime", "particles.release"});
    }
    if (!scene.run.steps && section(ui, "Without a window", false)) {
        remark("How long the saved scene runs under simulate and render.");
        controls(ui, {"run.duration"});
    }
}

}  // namespace gyro
