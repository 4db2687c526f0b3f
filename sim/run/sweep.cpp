#include "sim/run/sweep.hpp"

#include <fmt/format.h>

#include <limits>

namespace gyro {
namespace {

/// After n mean free paths the slope is still short of its limit by about exp(-n/2).
constexpr double kMinFreePaths = 6;

/// What one realisation gave.
struct Realisation {
    Diffusion slope;
    double error = 0, speed = 0, duration = 0;
    bool hasLimits = false;
};

Realisation realise(Device& device, const Scene& scene, Communicator& ranks,
                    std::vector<std::string>& warnings, const std::function<void(double)>& progress) {
    Simulation simulation(device, scene, 0, ranks.partition());
    agree(simulation, ranks);
    std::vector<DiffusionRow> rows;
    runOn(simulation, ranks, rows, progress);
    const Diffusion slope = slopeOf(rows);
    if (std::vector<std::string> found = simulation.warnings(measureAll(simulation, ranks));
        found.size() > warnings.size())
        warnings = std::move(found);
    const Scales& scales = simulation.scales();
    // For a random walk, the slope over the second half scatters √3 times as much as the last row.
    return {slope, length(rows.back().error) / std::numbers::sqrt3, scales.speed, scales.duration,
            scales.life.apply()};
}

/// In the order of their seeds, for the root.
std::vector<Realisation> realiseAll(Device& device, Scene scene, std::size_t count, Communicator& ranks,
                                    std::vector<std::string>& warnings,
                                    const std::function<void(double)>& progress) {
    const auto firstSeed = static_cast<std::uint64_t>(scene.seed);
    const auto [rank, rankCount] = ranks.partition();
    std::vector<Realisation> all;
    for (std::size_t first = 0; first < count;) {
        const bool isOneEach = first + rankCount <= count;
        const std::size_t taken = isOneEach ? rankCount : 1;
        scene.seed = static_cast<std::int64_t>((firstSeed + first + (isOneEach ? rank : 0)) &
                                               std::numeric_limits<std::int64_t>::max());
        std::vector own{
            realise(device, scene, isOneEach ? Communicator::alone() : ranks, warnings, [&](double done) {
                if (progress)
                    progress((static_cast<double>(first) + done * static_cast<double>(taken)) /
                             static_cast<double>(count));
            })};
        if (isOneEach) own = ranks.gather(own);
        all.insert(all.end(), own.begin(), own.end());
        first += taken;
    }
    return all;
}

}  // namespace

SweepPoint measureDiffusion(Device& device, const Scene& scene, int realisations,
                            const std::function<void(double)>& progress, Communicator& ranks) {
    const bool oneField =
        scene.field.turbulence.enabled && (realisations == 1 || !scene.field.turbulence.file.empty());
    const bool drawsNothing = !scene.particles.file.empty() &&
                              (!scene.field.turbulence.enabled || !scene.field.turbulence.file.empty());
    if (drawsNothing) realisations = 1;
    Tally mean;
    Tally parallel;
    Tally across;
    SweepPoint point;
    const std::vector<Realisation> all =
        realiseAll(device, scene, static_cast<std::size_t>(realisations), ranks, point.warnings, progress);
    if (!ranks.isRoot()) return {};
    for (const Realisation& each : all) {
        mean.add(each.slope.mean);
        parallel.add(each.slope.parallel);
        across.add(each.slope.across);
    }
    const Realisation& last = all.back();
    point.diffusion = {mean.mean(), parallel.mean(), across.mean()};
    point.error = realisations > 1 ? mean.error() : last.error;

    if (oneField)
        point.warnings.emplace_back(
            "there is only one field, so d_error leaves out the scatter between fields.");
    if (point.diffusion.mean <= 0)
        point.warnings.emplace_back(
            "the particles do not spread in the run's second half, so D means nothing.");
    const double freePaths = square(last.speed) * last.duration / (3 * point.diffusion.parallel);
    if (point.diffusion.parallel > 0 && freePaths < kMinFreePaths) {
        point.warnings.push_back(
            fmt::format("the run covers only {:.2g} mean free paths, so D has not reached its limit. "
                        "Lengthen run.duration.",
                        freePaths));
    }
    if (last.hasLimits) {
        point.warnings.emplace_back("particles start or end during the run, which biases D.");
    }
    return point;
}

}  // namespace gyro
