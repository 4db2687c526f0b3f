#include "sim/run/auto_tuning.hpp"

#include "sim/scene/scene_writer.hpp"

namespace gyro {

Scene AutoTuning::appliedTo(Scene scene) const {
    if (scene.field.turbulence.placement == Placement::Auto)
        scene.field.turbulence.placement = static_cast<Placement>(placement);
    for (TableSettings* table : scene.field.tables()) {
        if (bands == 0 || !table->isBaked() || !table->gigabytes) continue;
        table->gigabytes.reset();
        table->cells = tableCells;
        table->bands = bands;
    }
    return scene;
}

AutoTuning autoTuningOf(const Simulation& simulation) {
    AutoTuning tuning;
    // Fused steps have no placement, and one that was pinned would switch them off.
    if (const KernelReport kernel = simulation.field().report();
        kernel.threads > 0 && !simulation.fusesSteps()) {
        const Placement asked = simulation.scene().field.turbulence.placement;
        tuning.placement = static_cast<std::int64_t>(asked == Placement::Auto ? kernel.placement : asked);
    }
    if (const Table* table = simulation.field().bakedTable()) {
        tuning.bands = table->report()->settings.bands.value_or(0);
        tuning.tableCells = table->report()->settings.cells.value_or(Vec3d{});
    }
    return tuning;
}

void agree(Simulation& simulation, Communicator& ranks) {
    if (ranks.isAlone()) return;
    const Scene scene = simulation.scene();
    if (const std::string text = toToml(scene, "/"); ranks.broadcast(text) != text)
        throw InputError(
            "the ranks were given different scenes. They share one run; start separate runs without MPI.");
    if (const std::string backend(nameOf(simulation.device().backend())); ranks.broadcast(backend) != backend)
        throw InputError(
            "this rank has the {} back end, and the root has the other. Choose one with --backend.", backend);
    const Scene roots = ranks.broadcast(std::vector{autoTuningOf(simulation)}).front().appliedTo(scene);
    if (roots != autoTuningOf(simulation).appliedTo(scene)) simulation.apply(roots, true);
}

}  // namespace gyro
