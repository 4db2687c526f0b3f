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
    const bool oneField = scene.turbulence.enabled && (realisations == 1 || !scene.turbulence.file.empty());
    const bool drawsNothing =
        !scene.particles.file.empty() && (!scene.turbulence.enabled || !scene.turbulence.file.empty());
    if (drawsNothing) realisations = 1;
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
        if (std::vector<std::string> found = simulation.warnings(simulation.measure());
            found.size() > point.warnings.size())
            point.warnings = std::move(found);
        scales = simulation.scales();
        scene.seed = scene.seed < std::numeric_limits<std::int64_t>::max() ? scene.seed + 1 : 0;
    }
    point.diffusion = {mean.mean(), parallel.mean(), across.mean()};
    if (realisations > 1) point.error = mean.error();

    if (oneField)
        point.warnings.emplace_back(
            "there is only one field, so d_error leaves out the scatter between fields.");
    if (point.diffusion.mean <= 0)
        point.warnings.emplace_back(
            "the particles do not spread in the run's second half, so D means nothing.");
    const double freePaths = square(scales.speed) * scales.duration / (3 * point.diffusion.parallel);
    if (point.diffusion.parallel > 0 && freePaths < kLeastFreePaths) {
        point.warnings.push_back(
            fmt::format("the run covers only {:.2g} mean free paths, so D has not reached its limit. "
                        "Lengthen run.duration.",
                        freePaths));
    }
    if (scales.life.apply()) {
        point.warnings.emplace_back("particles start or end during the run, which biases D.");
    }
    return point;
}

}  // namespace gyro
