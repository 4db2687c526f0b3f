#include "sim/run/sweep.hpp"

#include <fmt/format.h>

#include <limits>

#include "sim/run/auto_tuning.hpp"
#include "sim/run/scene_figures.hpp"

namespace gyro {
namespace {

/// After n mean free paths the slope is still short of its limit by about exp(-n/2).
constexpr double kMinFreePaths = 6;

/// What one realisation gave for one source.
struct Realisation {
    Diffusion slope;
    Diffusion
        last;  ///< The mean squared displacement over 2t at the end. It equals the slope in a random walk.
    double particles = 0;
    bool drifts = false;
    double error = 0, speed = 0, duration = 0;
    bool hasLimits = false;
    bool isTurbulent = false;
};

/// One or more realisations, in the order of the seeds.
struct Realisations {
    std::vector<Realisation> ofSources;
    std::vector<double> figures;
};

Realisations realise(Device& device, const Scene& scene, Communicator& ranks, Words& warnings,
                     const std::function<void(double)>& progress) {
    Simulation simulation(device, scene, 0, ranks.partition());
    agree(simulation, ranks);
    const Scales& scales = simulation.scales();
    std::vector<Realisation> results;
    SceneFigures figures(simulation);
    const auto afterStep = [&](double done) {
        figures.record(done);
        progress(done);
    };
    for (std::vector<DiffusionRow>& rows : runToEnd(simulation, ranks, afterStep)) {
        if (!SceneFigures::namesOf(scene).empty() && !hasSlope(rows)) {
            results.push_back({{NAN, NAN, NAN}, {}, 0, false, NAN});
            continue;
        }
        const bool drifts = !rows.empty() && rows.back().isDriftingIn(simulation.field());
        for (std::size_t row = 0; drifts && row < rows.size(); ++row)
            rows[row].subtractDrift(simulation.field().meanAxis());
        const std::size_t source = results.size();
        const Diffusion slope = scene.sourceCount() > 1
                                    ? atPlace(scene.sourceKey(source), [&] { return slopeOf(rows); })
                                    : slopeOf(rows);
        // For a random walk, the slope over the second half scatters √3 times as much as the last row.
        results.push_back({slope,
                           {0, rows.back().parallel, rows.back().across},
                           rows.back().count,
                           drifts,
                           length(rows.back().error) / std::numbers::sqrt3,
                           scales.sources[source].speed,
                           scales.duration,
                           scales.sources[source].life.hasLimits(),
                           std::isfinite(scales.correlationLength)});
    }
    if (Words found = warningsOf(simulation, ranks); found.size() > warnings.size())
        warnings = std::move(found);
    return {results, figures.pool(ranks)};
}

/// For the root.
Realisations realiseAll(Device& device, Scene scene, std::size_t count, Communicator& ranks,
                        std::vector<std::string>& warnings, const std::function<void(double)>& progress) {
    const auto firstSeed = static_cast<std::uint64_t>(scene.seed);
    const auto [rank, rankCount] = ranks.partition();
    Realisations all;
    for (std::size_t first = 0; first < count;) {
        const bool isOneEach = first + rankCount <= count;
        const std::size_t taken = isOneEach ? rankCount : 1;
        scene.seed = static_cast<std::int64_t>((firstSeed + first + (isOneEach ? rank : 0)) &
                                               std::numeric_limits<std::int64_t>::max());
        Realisations own =
            realise(device, scene, isOneEach ? Communicator::alone() : ranks, warnings, [&](double done) {
                if (progress)
                    progress((static_cast<double>(first) + done * static_cast<double>(taken)) /
                             static_cast<double>(count));
            });
        if (isOneEach) own = {ranks.gather(own.ofSources), ranks.gather(own.figures)};
        all.ofSources.insert(all.ofSources.end(), own.ofSources.begin(), own.ofSources.end());
        all.figures.insert(all.figures.end(), own.figures.begin(), own.figures.end());
        first += taken;
    }
    return all;
}

SweepPoint pointOf(std::span<const Realisation> all, std::size_t source, std::size_t sources,
                   bool hasFigures) {
    Tally mean;
    Tally parallel;
    Tally across;
    Diffusion atEnd;
    bool drifts = false;
    for (std::size_t i = source; i < all.size(); i += sources) {
        mean.add(all[i].slope.mean);
        parallel.add(all[i].slope.parallel);
        across.add(all[i].slope.across);
        atEnd.parallel += all[i].last.parallel;
        atEnd.across += all[i].last.across;
        drifts = drifts || all[i].drifts;
    }
    const Realisation& last = all[all.size() - sources + source];
    SweepPoint point{
        {mean.mean(), parallel.mean(), across.mean()}, mean.count > 1 ? mean.error() : last.error, {}};
    // In a random walk, a squared displacement in n dimensions scatters by √(2/n) of its mean, and a slope √3
    // times that.
    point.parallelError =
        mean.count > 1 ? parallel.error() : last.last.parallel * std::sqrt(6 / last.particles);
    point.acrossError = mean.count > 1 ? across.error() : last.last.across * std::sqrt(3 / last.particles);
    if (std::isnan(mean.sum)) point.error = point.parallelError = point.acrossError = NAN;
    if (hasFigures && !last.isTurbulent) return point;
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
    // The slope over the last value is the power of t by which the spread grows.
    const double allowed = 0.25 + 3 * std::sqrt(6 / (last.particles * mean.count));
    for (const auto& [direction, power] : {std::pair("along", parallel.sum / atEnd.parallel),
                                           std::pair("across", across.sum / atEnd.across)}) {
        if (point.warnings.empty() && std::fabs(power - 1) > allowed)
            point.warnings.push_back(
                fmt::format("the spread {} the field grows as t^{:.2f}, and not in proportion to t, so its D "
                            "depends on run.duration.",
                            direction, power));
    }
    if (drifts)
        point.warnings.emplace_back(
            "the cloud drifts as a whole, so D is that of the spread about its centre.");
    if (last.hasLimits) {
        point.warnings.emplace_back("particles start or end during the run, which biases D.");
    }
    return point;
}

}  // namespace

std::vector<SweepPoint> measureDiffusion(Device& device, const Scene& scene, int realisations,
                                         const std::function<void(double)>& progress, Communicator& ranks) {
    const TurbulenceSettings& waves = scene.field.turbulence;
    const bool hasOneField = waves.enabled && (realisations == 1 || !waves.file.empty());
    bool drawsAnything = waves.enabled && waves.file.empty();
    for (std::size_t i = 0; i < scene.sourceCount(); ++i)
        drawsAnything = drawsAnything || scene.source(i).file.empty();

    Words warnings;
    const std::size_t count =
        drawsAnything || scene.hasEmission() ? static_cast<std::size_t>(realisations) : 1;
    const Realisations all = realiseAll(device, scene, count, ranks, warnings, progress);
    if (!ranks.isRoot()) return {};
    if (hasOneField)
        warnings.emplace_back("there is only one field, so d_error leaves out the scatter between fields.");

    std::vector<double> figures(all.figures.size() / count);
    for (std::size_t i = 0; i < all.figures.size(); ++i) figures[i % figures.size()] += all.figures[i];
    for (double& figure : figures) figure /= static_cast<double>(count);
    std::vector<SweepPoint> points(all.ofSources.size() / count);
    for (std::size_t i = 0; i < points.size(); ++i) {
        points[i] = pointOf(all.ofSources, i, points.size(), !figures.empty());
        points[i].figures = figures;
    }
    points.front().warnings.insert(points.front().warnings.begin(), warnings.begin(), warnings.end());
    return points;
}

}  // namespace gyro
