#include "sim/live/scale_down.hpp"

#include <algorithm>
#include <bit>

#include "sim/base/stopwatch.hpp"
#include "sim/compute/cpu_device.hpp"
#include "sim/flow/flow_case.hpp"
#include "sim/live/frame_rate.hpp"
#include "sim/push/integrators.hpp"
#include "sim/run/simulation.hpp"

namespace gyro {
namespace {

/// Fewer modes than this no longer look like turbulence, and fewer particles no longer like a cloud.
constexpr std::int64_t kMinModes = 128;
constexpr std::int64_t kMinParticles = 2000;

/// A pass through some nested grids, over a stage of the integrator.
constexpr double kCostOfTable = 10;
/// The same for a coil, a magnet or a formula, and for electrodes with the substeps that their cells ask for.
constexpr double kCostOfPart = 4, kCostOfElectrodes = 80;

constexpr double kCostOfPairedMode = 0.5;

/// Guiding centres take 25 passes, in each of about three substeps.
int passesOf(const RunSettings& run) {
    if (run.isGuided()) return 75;
    return !isRungeKutta(run.integrator) ? 1 : (run.integrator == Integrator::Nystrom ? 3 : 4);
}

double secondsPerParticle(Device& device, std::int64_t count, std::int64_t modes) {
    Scene scene;
    scene.particles.enabled = scene.field.turbulence.enabled = true;
    scene.particles.count = count;
    scene.field.turbulence.modes = modes;
    scene.launch.stepping = Stepping::Staged;
    Simulation simulation(device, scene);
    double min = INFINITY;
    for (std::int64_t step = 1; step <= 3; ++step) {
        const Stopwatch watch;
        simulation.takeStep(step);
        device.finish();
        min = std::min(min, watch.seconds());
    }
    return min / Rk4Push::kStages / static_cast<double>(count);
}

/// Down to 1, 2, ..., 9 times a power of ten.
std::int64_t roundDown(double count) {
    const double decade = std::pow(10, std::floor(std::log10(std::max(count, 1.0))));
    return static_cast<std::int64_t>(std::floor(count / decade) * decade);
}

/// A bake sums each mode at every node of one of its grids, and a smaller one has about six.
void shrinkBake(Scene& scene, MachineSpeed speed, double seconds) {
    if (!scene.field.table.gigabytes) return;
    const double perNode =
        static_cast<double>(scene.field.turbulence.modes) / 6 * speed.perMode + 4 * speed.perParticle;
    const double affordable =
        seconds / perNode * static_cast<double>(bytesPerNode(scene.field.table.storage));
    scene.field.table.gigabytes = std::min(*scene.field.table.gigabytes,
                                           static_cast<double>(roundDown(std::max(affordable, 3e8))) / 1e9);
}

}  // namespace

MachineSpeed measureSpeed(Device& device) {
    const auto* cpu = dynamic_cast<CpuDevice*>(&device);
    const std::int64_t count = cpu != nullptr ? std::int64_t{4096} * cpu->options().threads : 500'000;
    const std::int64_t manyModes = cpu != nullptr ? 1024 : 4096;
    const double few = secondsPerParticle(device, count, kMinModes);
    const double many = secondsPerParticle(device, count, manyModes);
    const double perMode = std::max(many - few, many / 10) / static_cast<double>(manyModes - kMinModes);
    return {std::max(0.0, few - kMinModes * perMode), perMode};
}

std::int64_t drawnParticlesOf(const Scene& scene) {
    std::int64_t count = 0;
    for (std::size_t i = 0; i < scene.sourceCount(); ++i)
        count += scene.source(i).file.empty() ? scene.source(i).count : 0;
    return count;
}

Scene scaledDown(Scene scene, MachineSpeed speed, const Budget& budget) {
    if (scene.flow.enabled && !budget.keepCells) {
        // A flat flow needs more steps to get anywhere, and one with particles shares its time with them.
        const double cost =
            (FlowBox::of(scene.flow, {}).isFlat() ? 3 : 1) * (scene.particles.enabled ? 4 : 1);
        coarsen(scene.flow, budget.maxCells / cost);
        scene.flow.tracers = std::min(scene.flow.tracers, budget.maxParticles / 5);
    }
    const std::int64_t before = drawnParticlesOf(scene);
    std::int64_t count = before;
    std::int64_t& modes = scene.field.turbulence.modes;
    if (count == 0) return scene;
    const double apparatus = kCostOfPart * static_cast<double>(scene.field.parts.size()) +
                             (scene.conductors().empty() ? 0 : kCostOfElectrodes);
    speed.perParticle *= 1 + apparatus;
    // A beam needs fewer particles than a cloud.
    const std::int64_t minParticles = apparatus > 0 ? kMinParticles / 10 : kMinParticles;
    const bool isBaked = scene.field.table.isBaked();
    if (isBaked) {
        if (!budget.keepTable) shrinkBake(scene, speed, budget.secondsToBake);
        speed.perParticle *= kCostOfTable;
    }
    const bool drawsModes = scene.field.turbulence.enabled && scene.field.turbulence.file.empty() && !isBaked;
    Sampling& sampling = scene.field.turbulence.sampling;
    const bool arePaired = sampling == Sampling::Paired && whyNotPaired(scene.field.turbulence).empty();
    if (arePaired) speed.perMode *= kCostOfPairedMode;
    const double seconds = budget.secondsPerStep / passesOf(scene.run) /
                           std::max(1.0, scene.view.speed.value_or(0) / kFramesPerSecond);

    if (!budget.keepCount && count > budget.maxParticles)
        count = roundDown(static_cast<double>(budget.maxParticles));
    const double affordableModes = (seconds / static_cast<double>(count) - speed.perParticle) / speed.perMode;
    if (drawsModes && !budget.keepModes && modes > kMinModes &&
        affordableModes < static_cast<double>(modes)) {
        modes = static_cast<std::int64_t>(
            std::bit_floor(static_cast<std::uint64_t>(std::max<double>(affordableModes, kMinModes))));
    }
    if (arePaired && !whyNotPaired(scene.field.turbulence).empty()) {
        sampling = Sampling::Independent;
        speed.perMode /= kCostOfPairedMode;
    }
    const double affordableCount =
        seconds / (speed.perParticle + (drawsModes ? static_cast<double>(modes) : 0) * speed.perMode);
    if (!budget.keepCount && count > minParticles && affordableCount < static_cast<double>(count)) {
        count = std::max(minParticles, roundDown(affordableCount));
    }
    for (std::size_t i = 0; i < scene.sourceCount(); ++i) {
        SourceSettings& source = scene.source(i);
        if (source.file.empty())
            source.count = std::llround(static_cast<double>(source.count) / static_cast<double>(before) *
                                        static_cast<double>(count));
    }
    return scene;
}

}  // namespace gyro
