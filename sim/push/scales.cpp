#include "sim/push/scales.hpp"

#include <algorithm>

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/base/units.hpp"
#include "sim/geometry/solid.hpp"
#include "sim/particles/moments.hpp"

namespace gyro {
namespace {

constexpr double kDefaultOrbits = 20;
constexpr double kDefaultBoundsInRadii = 20;
constexpr double kUsualStepsPerOrbit = 64;
constexpr double kMaxSteps = 1e15;

/// With fewer steps an orbit, RK4 loses 2% of the energy in each, and Boris lags by 5%.
constexpr double kMinStepsPerOrbit = 8;

/// Of a table from a file; zeros where there is none. A baked one has the scales of what it stands for.
TableStatistics tableOf(const Field& field) {
    return field.table() != nullptr ? field.table()->report()->statistics : TableStatistics{};
}

/// Whether the table's field is like a magnet's, far stronger in some places than its rms, and not like
/// turbulence.
bool isPeaked(const Field& field) {
    return tableOf(field).peak > 4 * tableOf(field).rms;
}

/// Even turbulence counts by its rms, and any other table by its field at the source.
double tableAtSource(const Field& field, const Population& population) {
    const double rms = tableOf(field).rms;
    if (tableOf(field).peak == 0 ||
        (!isPeaked(field) && field.table()->view().edges.outside != Outside::Zero))
        return rms;
    std::vector<Vec3d> points{population.source.position};
    for (const Start& start : population.listed) points.push_back(start.x);
    double local = 0;
    for (const Vec3d b : field.table()->probe(points)) local = std::max(local, length(b));
    return local > 1e-3 * rms ? local : rms;
}

/// The rms field where the particles start; the strongest, if they are listed.
double fieldAtSource(const Field& field, const Population& population) {
    double background =
        population.listed.empty() ? length(field.background().at(population.source.position)) : 0;
    for (const Start& start : population.listed)
        background = std::max(background, length(field.background().at(start.x)));
    return std::hypot(std::hypot(background, field.modes()->statistics.rms),
                      tableAtSource(field, population));
}

/// The squared sine of the smallest pitch angle that matters. Of an isotropic source, 2% lie below it.
double minPitchSine2(const Field& field, const Population& population) {
    const auto pitchOf = [&](Vec3d x, Vec3d heading) {
        return std::acos(std::fabs(pitchCosine(heading, field.background().at(x))));
    };
    const Source& source = population.source;
    double pitch = !population.listed.empty() ? kPi / 2 : std::asin(0.2);
    for (const Start& start : population.listed) pitch = std::min(pitch, pitchOf(start.x, start.u));
    if (population.listed.empty() && source.shape == SourceShape::Beam)
        pitch = std::max(0.0, pitchOf(source.position, source.direction) - source.spread);
    return square(std::sin(pitch));
}

/// In a mirror, a dipole or a table of one, a particle runs into a stronger field until that turns it back or
/// lets it through.
double strongestFieldReached(const Scene& scene, const Scales& scales, const Field& field,
                             const Population& population) {
    double peak = scales.field;
    if (scene.field.mirror.enabled) peak += scene.field.mirror.strength * (scene.field.mirror.ratio - 1);
    if (scene.field.dipole.enabled) peak += 2 * scene.field.dipole.strength;
    if (isPeaked(field)) peak = std::max(peak, tableOf(field).peak);
    return peak > scales.field
               ? std::min(peak, scales.field / std::max(minPitchSine2(field, population), 1e-300))
               : peak;
}

double speedOf(double u) {
    return length(velocityOf({u, 0, 0}));
}

/// a / b, where a zero b means that there is no such scale.
double ratio(double a, double b) {
    return b > 0 ? a / b : INFINITY;
}

/// How far from the source's centre the regions reach; 0 if there are none.
double reachOfRegions(const Scene& scene, const Population& population) {
    double reach = 0;
    for (const RegionSettings& region : scene.regions)
        reach = std::max(reach,
                         length(region.center - population.source.position) + length(solidOf(region).half));
    return reach;
}

/// The quickest changes that any particle meets, in seconds.
struct TimeScales {
    double orbit;          ///< A gyro-period.
    double tightestOrbit;  ///< The same, in the strongest field that it reaches.
    double crossing;       ///< To pass a correlation length, or the body of a dipole or mirror.
    double acceleration;   ///< For the electric field to double the momentum.
};

TimeScales timeScalesOf(const Scene& scene, const Scales& scales, const Field& field,
                        const Population& population) {
    const Species& species = population.species;
    const double charge = std::fabs(species.charge);
    double structure = scales.correlationLength;
    if (tableOf(field).wavelength > 0) structure = std::min(structure, tableOf(field).wavelength);
    if (scene.field.dipole.enabled)
        structure =
            std::min(structure, std::max(scene.field.dipole.radius,
                                         length(population.source.position - scene.field.dipole.center)));
    if (scene.flow.enabled && filledIn(scene.flow).magneticReynolds)
        structure = std::min(structure, scene.flow.length);
    if (scene.field.mirror.enabled) structure = std::min(structure, scene.field.mirror.length / 4);
    const double momentum = population.typical > 0 ? population.typical : 1;
    const double turn = kTwoPi * std::hypot(1, population.slowest) * species.mass;
    return {ratio(turn, charge * scales.field),
            ratio(turn, charge * strongestFieldReached(scene, scales, field, population)),
            ratio(structure, speedOf(population.fastest)),
            ratio(momentum * species.mass * kLightSpeed, charge * length(scene.field.uniform.electric))};
}

/// Waves shorter than a step give each stage of a Runge-Kutta method a different field, and then its turns do
/// not keep |u|. The relative gain in a step is about a tenth of the squared angle by which those waves alone
/// would turn the particle. This shortens `step`, by 16 times at most, until the whole run's gain is under
/// half a percent.
double stepThatKeepsEnergy(double step, const Scales& scales, std::span<const Mode> modes) {
    const double shortest = step / 16;
    const auto gainOverRun = [&] {
        double unresolved = 0;
        for (const Mode& mode : modes) {
            if (length(mode.k) * scales.speed * step > kPi) unresolved += dot(mode.b, mode.b) / 2;
        }
        return 0.1 * square(kTwoPi * step / scales.gyroPeriod / scales.field) * unresolved * scales.duration /
               step;
    };
    while (step > shortest * 1.1 && gainOverRun() > 0.005) step /= std::numbers::sqrt2;
    return step;
}

/// A short run can afford more steps than it needs: 100, or eight to the shortest wave if 2000 are enough for
/// that.
double minSteps(const Scales& scales, const ModeStatistics& waves) {
    const double resolving = std::ceil(8 * ratio(scales.speed * scales.duration, waves.shortest));
    return resolving <= 2000 ? std::max(resolving, 100.0) : 100;
}

double defaultDuration(const Scales& scales, const TimeScales& times) {
    const double unitTime = std::isfinite(scales.gyroPeriod) ? scales.gyroPeriod : times.acceleration;
    const double passage = ratio(2 * scales.regionReach, scales.speed);
    if (!std::isfinite(unitTime))
        return passage > 0 && std::isfinite(passage) ? std::clamp(passage, 1e-30, 1e25) : 1e-6;
    return std::clamp(kDefaultOrbits * unitTime, 1e-30, 1e25);
}

void chooseSteps(Scales& scales, const RunSettings& run, const TimeScales& times, const ModeList& modes) {
    scales.duration = run.duration.value_or(defaultDuration(scales, times));

    double natural =
        std::min(times.orbit, 4 * times.crossing) / run.stepsPerOrbit.value_or(kUsualStepsPerOrbit);
    if (!run.stepsPerOrbit) natural = std::min(natural, 2 * times.tightestOrbit / kUsualStepsPerOrbit);
    if (!run.steps && !run.stepsPerOrbit && run.integrator != Integrator::Boris)
        natural = stepThatKeepsEnergy(natural, scales, modes.used);
    const double needed = std::max(run.stepsPerOrbit ? 2 : minSteps(scales, modes.statistics),
                                   std::ceil(scales.duration / natural * (1 - 1e-12)));
    if (!run.steps && needed > kMaxSteps) {
        throw InputError("run.duration: {} would take {:.2g} steps of {}. Shorten it, or set run.steps.",
                         formatQuantity(scales.duration, Unit::Second), needed,
                         formatQuantity(natural, Unit::Second));
    }
    scales.steps = run.steps.value_or(static_cast<std::int64_t>(std::min(needed, kMaxSteps)));
    scales.openStep =
        !run.steps && std::isfinite(natural) ? natural : scales.duration / static_cast<double>(scales.steps);
}

void warnOfLongSteps(Scales& scales, const RunSettings& run, const TimeScales& times) {
    // Boris comes through a stretch of unresolved gyration with its energy. The others do not.
    const double orbit = run.integrator == Integrator::Boris ? times.orbit : times.tightestOrbit;
    const double excess = scales.openStep / std::min(orbit / kMinStepsPerOrbit, times.crossing / 2);
    if (excess <= 1 + 1e-9) return;

    const bool byOrbit = orbit / kMinStepsPerOrbit <= times.crossing / 2;
    const char* gyration =
        orbit < times.orbit ? "one gyration in the strongest field reached" : "one gyration";
    const double given =
        run.steps ? static_cast<double>(*run.steps) : run.stepsPerOrbit.value_or(kUsualStepsPerOrbit);
    scales.warnings.push_back(fmt::format(
        "the step, {}, is too long to resolve the orbit: {} takes {}. Raise {} to {} or more.",
        formatQuantity(scales.openStep, Unit::Second), byOrbit ? gyration : "crossing the field's structure",
        formatQuantity(byOrbit ? orbit : times.crossing, Unit::Second),
        run.steps ? "run.steps" : "run.steps_per_orbit",
        formatCount(static_cast<std::int64_t>(std::min(kMaxSteps, std::ceil(given * excess - 1e-6))))));
}

/// Of the flow's field at its start, in its own unit.
double rmsFieldOf(const FlowSetup& flow) {
    constexpr int kSide = 8;
    double sum = 0;
    traverse({kSide, kSide, kSide}, {}, {1, 1, 1}, [&](Int3 place) {
        const Vec3d size = flow.box.size() / kSide;
        const Vec3d b = flow.start.at({place.x * size.x, place.y * size.y, place.z * size.z}).b;
        sum += dot(b, b);
    });
    return flow.magnetic ? std::sqrt(sum / (kSide * kSide * kSide)) : 0;
}

/// With no particles, a step of the run is some of the flow's own, and ends with a row of flow.csv.
void fitToFlow(Scales& scales, const Scene& scene, const FlowSetup& flow) {
    const double seconds = flow.stepTime * scene.flow.length / scene.flow.speed / scene.flow.timeScale;
    if (!scene.particles.enabled) {
        const double duration = static_cast<double>(flow.steps) * flow.stepTime;
        scales.steps =
            std::min<std::int64_t>(flow.steps, std::llround(std::clamp(10 * duration, 200.0, 20'000.0)));
        scales.duration = static_cast<double>(flow.steps) * seconds;
        scales.openStep = 2 * seconds;
    } else if (scales.openStep > 1e4 * seconds) {
        scales.warnings.push_back(fmt::format(
            "one step of the particles takes {:.2g} of the flow's. Lower flow.time_scale or flow.speed.",
            scales.openStep / seconds));
    }
}

LifeRules lifeRulesOf(const SourceSettings& settings, const Scales& scales, const Population& population) {
    LifeRules rules{.center = population.source.position,
                    .bounds = settings.bounds.value_or(INFINITY),
                    .lifetime = settings.lifetime.value_or(INFINITY),
                    .release = settings.release.value_or(0),
                    .recycle = settings.recycle};
    if (!settings.recycle) return rules;
    if (!settings.bounds && !settings.lifetime) {
        double reach = std::isfinite(scales.gyroRadius) ? kDefaultBoundsInRadii * scales.gyroRadius
                                                        : scales.speed * scales.duration / 4;
        if (scales.regionReach > 0) reach = 1.2 * scales.regionReach;
        if (reach == 0)
            throw InputError(
                "particles.recycle: particles that start at rest need particles.bounds or "
                "particles.lifetime.");
        rules.bounds = std::clamp(population.extent + reach, 1e-18, 1e28);
    }
    const double passage = std::min(rules.lifetime, ratio(rules.bounds, scales.speed));
    if (!settings.release && std::isfinite(passage))
        rules.release = std::min(passage + scales.openStep, 1e25);
    return rules;
}

}  // namespace

double Scales::viewLength() const {
    const double natural = std::min({gyroRadius, correlationLength, life.bounds, speed * openStep * 20});
    return natural > 0 ? natural : (std::isfinite(correlationLength) ? correlationLength : 1);
}

Scales scalesOf(const Scene& scene, const Field& field, const Population& population, const FlowSetup* flow) {
    const Species& species = population.species;
    const ModeStatistics& waves = field.modes()->statistics;
    Scales scales;
    scales.speed = speedOf(population.typical);
    scales.field = std::hypot(fieldAtSource(field, population),
                              flow != nullptr ? scene.flow.field * rmsFieldOf(*flow) : 0);
    scales.regionReach = reachOfRegions(scene, population);
    const double bending = std::fabs(species.charge) * scales.field;
    scales.gyroRadius = ratio(population.typical * species.mass * kLightSpeed, bending);
    scales.gyroPeriod = ratio(kTwoPi * std::hypot(1, population.typical) * species.mass, bending);
    if (waves.correlationLength > 0) scales.correlationLength = waves.correlationLength;
    if (const TableStatistics table = tableOf(field); table.correlationLength > 0 && table.rms > waves.rms)
        scales.correlationLength = table.correlationLength;
    if (field.table() != nullptr) scales.warnings = field.table()->report()->warnings;

    const TimeScales times = timeScalesOf(scene, scales, field, population);
    chooseSteps(scales, scene.run, times, *field.modes());
    if (flow != nullptr) fitToFlow(scales, scene, *flow);
    scales.life = lifeRulesOf(scene.particles, scales, population);
    scales.life.absorberCenter = scene.field.dipole.center;
    scales.life.absorberRadius =
        scene.field.dipole.enabled && scene.field.dipole.absorbs ? scene.field.dipole.radius : 0;
    if (population.count > 0) warnOfLongSteps(scales, scene.run, times);
    if (const std::int64_t stray = field.modes()->strayEdits; stray > 0) {
        scales.warnings.push_back(fmt::format("field.turbulence.edit: {} past the last mode, with no effect.",
                                              formatCount(stray, "edit")));
    }
    if (waves.worstObliquity > 1e-4) {
        scales.warnings.push_back(fmt::format(
            "{} has an amplitude {:.2g}° from perpendicular to its wave vector, so the field "
            "has a divergence. It is used as given.",
            scene.field.turbulence.file, std::asin(std::min(1.0, waves.worstObliquity)) * 180 / kPi));
    }
    return scales;
}

}  // namespace gyro
