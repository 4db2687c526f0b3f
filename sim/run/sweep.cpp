#include "sim/run/sweep.hpp"

#include <fmt/format.h>

#include <limits>

namespace gyro {
namespace {

/// After n mean free paths the slope is still short of its limit by about exp(-n/2).
constexpr double kLeastFreePaths = 6;

}  // namespace

SweepPoint measureDiffusion(Device& device, Scene scene, int realisations,
                            const std::function<void(double)>& progress) {
    Tally mean;
    Tally parallel;
    Tally across;
    SweepPoint point;
    Scales scales;
    for (int realisation = 0; realisation < realisations; ++realisation) {
        Simulation simulation(device, scene);
        const std::vector<DiffusionRow> rows = runToEnd(simulation, [&](double done) {
            if (progress) progress((realisation + done) / realisations);
        });
        const Diffusion slope = slopeOf(rows);
        mean.add(slope.mean);
        parallel.add(slope.parallel);
        across.add(slope.across);
        // For a random walk, the slope over the second half scatters √3 times as much as the last row.
        point.error = length(rows.back().error) / std::numbers::sqrt3;
        point.warnings = simulation.warnings(simulation.measure());
        scales = simulation.scales();
        scene.seed = scene.seed < std::numeric_limits<std::int64_t>::max() ? scene.seed + 1 : 0;
    }
    point.diffusion = {mean.mean(), parallel.mean(), across.mean()};
    if (realisations > 1) point.error = mean.error();

    const double freePaths = square(scales.speed) * scales.duration / (3 * point.diffusion.parallel);
    if (point.diffusion.parallel > 0 && freePaths < kLeastFreePaths) {
        point.warnings.push_back(
            fmt::format("the run covers only {:.2g} mean free paths, so D has not reached its limit. "
                        "Lengthen run.duration.",
                        freePaths));
    }
    if (scales.life.release > 0 || std::isfinite(scales.life.bounds) || std::isfinite(scales.life.lifetime)) {
        point.warnings.emplace_back("particles start or end during the run, which biases D.");
    }
    return point;
}

}  // namespace gyro
