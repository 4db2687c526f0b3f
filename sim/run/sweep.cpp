#include "sim/run/sweep.hpp"

#include <fmt/format.h>

#include <limits>

#include "sim/run/auto_tuning.hpp"
#include "sim/run/scene_figures.hpp"
#include "sim/run/side_by_side.hpp"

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
    Words warnings{};  ///< Of the one that has the most.

    void append(const Realisations& later) {
        ofSources.insert(ofSources.end(), later.ofSources.begin(), later.ofSources.end());
        figures.insert(figures.end(), later.figures.begin(), later.figures.end());
        if (later.warnings.size() > warnings.size()) warnings = later.warnings;
    }
};

std::size_t realisationsOf(const Scene& scene, int wanted) {
    const TurbulenceSettings& waves = scene.field.turbulence;
    bool drawsAnything = (waves.enabled && waves.file.empty()) || scene.hasEmission();
    for (std::size_t i = 0; i < scene.sourceCount(); ++i)
        drawsAnything = drawsAnything || scene.source(i).file.empty();
    return drawsAnything ? static_cast<std::size_t>(wanted) : 1;
}

Scene withLaterSeed(Scene scene, std::size_t offset) {
    scene.seed = static_cast<std::int64_t>((static_cast<std::uint64_t>(scene.seed) + offset) &
                                           std::numeric_limits<std::int64_t>::max());
    return scene;
}

/// Whether it leaves most of the device idle, and takes little memory.
bool isSmall(const Device& device, const Scene& scene) {
    const auto* cpu = dynamic_cast<const CpuDevice*>(&device);
    const std::int64_t most = cpu != nullptr ? std::int64_t{1024} * cpu->options().threads : 32'768;
    std::int64_t particles = 0;
    for (std::size_t i = 0; i < scene.sourceCount(); ++i)
        particles += scene.source(i).file.empty() ? scene.source(i).count : most + 1;
    return particles <= most && scene.regions.empty() && !scene.flow.enabled && scene.field.tables().empty();
}

Realisations realise(Device& device, const Scene& scene, Communicator& ranks,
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
    Words warnings = warningsOf(simulation, ranks);
    return {results, figures.pool(ranks), std::move(warnings)};
}

/// For the root.
Realisations realiseAll(Device& device, const Scene& scene, std::size_t count, Communicator& ranks,
                        const std::function<void(double)>& progress) {
    const auto [rank, rankCount] = ranks.partition();
    Realisations all;
    for (std::size_t first = 0; first < count;) {
        const bool isOneEach = first + rankCount <= count;
        const std::size_t taken = isOneEach ? rankCount : 1;
        Realisations own =
            realise(device, withLaterSeed(scene, first + (isOneEach ? rank : 0)),
                    isOneEach ? Communicator::alone() : ranks, [&](double done) {
                        progress((static_cast<double>(first) + done * static_cast<double>(taken)) /
                                 static_cast<double>(count));
                    });
        if (isOneEach) own = {ranks.gather(own.ofSources), ranks.gather(own.figures), own.warnings};
        all.append(own);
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

std::vector<SweepPoint> pointsOf(const Scene& scene, std::size_t count, const Realisations& all) {
    const TurbulenceSettings& waves = scene.field.turbulence;
    Words warnings = all.warnings;
    if (waves.enabled && (count == 1 || !waves.file.empty()))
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

/// Null unless there are several runs, and all of them are small.
std::unique_ptr<SideBySide<Realisations>> startSideBySide(const Device& device, std::span<const Scene> scenes,
                                                          int realisations) {
    std::vector<SideBySide<Realisations>::Job> jobs;
    for (const Scene& scene : scenes) {
        if (!isSmall(device, scene)) return nullptr;
        for (std::size_t i = 0; i < realisationsOf(scene, realisations); ++i)
            jobs.emplace_back([&scene, i](Device& own, const auto& progress) {
                return realise(own, withLaterSeed(scene, i), Communicator::alone(), progress);
            });
    }
    return jobs.size() > 1 ? std::make_unique<SideBySide<Realisations>>(device, std::move(jobs)) : nullptr;
}

}  // namespace

void requireSweepable(const Scene& scene, std::string_view name) {
    if (!scene.hasParticles() && SceneFigures::namesOf(scene).empty())
        throw InputError("{}: a sweep needs a [particles] table, a [[source]], or a flow with an obstacle.",
                         name);
}

void sweepScenes(Device& device, std::span<const Scene> scenes, int realisations,
                 const std::function<void(double)>& progress, const SweepSink& sink, Communicator& ranks) {
    const auto sideBySide = ranks.isAlone() ? startSideBySide(device, scenes, realisations) : nullptr;
    for (std::size_t index = 0, job = 0; index < scenes.size(); ++index) {
        const Scene& scene = scenes[index];
        const std::size_t count = realisationsOf(scene, realisations);
        const auto report = [&](double done) {
            if (progress) progress((static_cast<double>(index) + done) / static_cast<double>(scenes.size()));
        };
        Realisations all = sideBySide ? Realisations() : realiseAll(device, scene, count, ranks, report);
        for (std::size_t i = 0; sideBySide && i < count; ++i)
            all.append(sideBySide->take(job++, [&](double done) {
                report((static_cast<double>(i) + done) / static_cast<double>(count));
            }));
        if (ranks.isRoot()) sink(index, pointsOf(scene, count, all));
    }
}

}  // namespace gyro
