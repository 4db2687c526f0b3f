#include "sim/push/scales.hpp"

#include <algorithm>
#include <numbers>

#include "sim/particles/moments.hpp"
#include "sim/push/step_control.hpp"

namespace gyro {
namespace {

constexpr double kDefaultOrbits = 20;
constexpr double kDefaultBoundsInRadii = 20;
constexpr double kUsualStepsPerOrbit = 64;
constexpr double kMaxSteps = 1e15;

double speedOf(double u) {
    return length(velocityOf({u, 0, 0}));
}

/// a / b, where a zero b means that there is no such scale.
double ratio(double a, double b) {
    return b > 0 ? a / b : INFINITY;
}

/// The quickest changes that any particle of a source meets, in seconds.
struct TimeScales {
    double orbit;          ///< A gyro-period.
    double tightestOrbit;  ///< A gyro-period in the strongest field that the particles reach.
    double crossing;       ///< To cross the field's structure, or for a field that varies to change.
    double acceleration;   ///< For the electric field to double the momentum.
    double topSpeed;       ///< After a fall through the largest known voltage, in m/s.
};

/// All that the choice of the step needs to know of one source.
struct SourceSurvey {
    const Population& population;
    FieldScales field;
    SourceScales scales;
    TimeScales times;
    double targetReach;  ///< From the source to the far side of the targets; 0 if there are none.
};

/// The squared sine of the smallest pitch angle that matters. Of an isotropic source, 2% lie below it.
double minPitchSine2(const Field& field, const Population& population) {
    const auto pitchOf = [&](Vec3d x, Vec3d heading) {
        return std::acos(std::fabs(pitchCosine(heading, field.meanAt(x))));
    };
    const Source& source = population.source;
    double pitch = !population.listed.empty() ? kPi / 2 : std::asin(0.2);
    for (const Start& start : population.listed) pitch = std::min(pitch, pitchOf(start.x, start.u));
    if (population.listed.empty() && source.shape == SourceShape::Beam)
        pitch = std::max(0.0, pitchOf(source.position, source.direction) - source.spread);
    return square(std::sin(pitch));
}

/// A particle runs into a stronger field until that reflects it or lets it through.
double strongestFieldReached(const FieldScales& local, const Field& field, const Population& population) {
    const double peak = std::max(local.rms + local.rise, local.peak);
    return peak > local.rms ? std::min(peak, local.rms / std::max(minPitchSine2(field, population), 1e-300))
                            : peak;
}

TimeScales timeScalesOf(const FieldScales& local, const Field& field, const Population& population) {
    const Species& species = population.species;
    const double charge = std::fabs(species.charge);
    const double structure = std::min(local.correlationLength, local.length);
    // An electric field can carry a particle across the structure far sooner than its first speed would.
    const double falling = std::max(structure / kLightSpeed,
                                    std::sqrt(ratio(2 * structure * species.mass, charge * local.electric)));
    const double momentum = population.typical > 0 ? population.typical : 1;
    const double fallen =
        kineticOf({population.fastest, 0, 0}) + charge * local.voltage / species.restEnergy();
    const double topSpeed = speedOf(local.voltage > 0 ? momentumFor(fallen) : population.fastest);
    const double turn = kTwoPi * std::hypot(1, population.slowest) * species.mass;
    return {ratio(turn, charge * local.rms),
            ratio(turn, charge * strongestFieldReached(local, field, population)),
            std::min({ratio(structure, topSpeed), falling, local.period / 4}),
            ratio(momentum * species.mass * kLightSpeed,
                  charge * (length(field.uniformElectric()) + local.electric)),
            topSpeed};
}

SourceSurvey surveyOf(const Population& population, const Field& field, std::span<const Solid> targets) {
    StartPoints starts{population.source.position, {}};
    for (const Start& start : population.listed) starts.listed.push_back(start.x);
    const FieldScales local = field.scalesAt(starts);

    const double mass = population.species.mass;
    const double bending = std::fabs(population.species.charge) * local.rms;
    const SourceScales scales{speedOf(population.typical),
                              local.rms,
                              ratio(population.typical * mass * kLightSpeed, bending),
                              ratio(kTwoPi * std::hypot(1, population.typical) * mass, bending),
                              {},
                              ratio(kTwoPi * mass, bending)};
    double reach = 0;
    for (const Solid& target : targets)
        reach = std::max(reach, length(target.center - starts.center) + length(target.half));
    return {population, local, scales, timeScalesOf(local, field, population), reach};
}

/// A short run can afford more steps than it needs: 100, or eight per shortest wave if 2000 are enough for
/// that.
double minSteps(const SourceSurvey& source, double duration) {
    const double resolving = std::ceil(8 * (source.scales.speed * duration / source.field.shortestWave));
    return resolving <= 2000 ? std::max(resolving, 100.0) : 100;
}

double defaultDuration(const SourceSurvey& source, const RunSettings& run) {
    double unitTime =
        std::isfinite(source.scales.gyroPeriod) ? source.scales.gyroPeriod : source.times.acceleration;
    // Without a gyration to follow, the motion is over the field's structure.
    const bool isUnturned =
        run.isGuided() || (!std::isfinite(source.scales.gyroPeriod) && source.field.electric > 0);
    if (isUnturned && std::isfinite(source.times.crossing)) unitTime = source.times.crossing;
    const double passage =
        ratio(2 * source.targetReach,
              std::max(source.scales.speed, source.field.voltage > 0 ? source.times.topSpeed / 4 : 0));
    if (!std::isfinite(unitTime))
        return passage > 0 && std::isfinite(passage) ? std::clamp(passage, kMinTime, kMaxTime) : 1e-6;
    // Particles that circle on the spot never arrive, so the wait for them has a limit.
    const double wait = std::isfinite(passage) ? std::min(passage, 1e4 * unitTime) : 0;
    return std::clamp(std::max(kDefaultOrbits * unitTime, wait), kMinTime, kMaxTime);
}

double naturalStep(const SourceSurvey& source, const RunSettings& run) {
    // Substeps cost more than steps, so a typical particle should need none.
    const double needed =
        1.5 * kTwoPi / maxTurnFor(run.integrator, run.tolerance.value_or(kDefaultTolerance));
    if (run.isGuided()) return 4 * source.times.crossing / run.stepsPerOrbit.value_or(needed / 1.65);
    return std::min(source.times.orbit, 4 * source.times.crossing) /
           run.stepsPerOrbit.value_or(std::max(kUsualStepsPerOrbit, needed));
}

/// `sources` are those that have a say in the step.
void chooseSteps(Scales& scales, const RunSettings& run, std::span<const SourceSurvey* const> sources) {
    scales.duration = run.duration.value_or(defaultDuration(*sources.front(), run));
    double natural = kInfinity;
    double needed = 2;
    for (const SourceSurvey* source : sources) {
        natural = std::min(natural, naturalStep(*source, run));
        if (!run.stepsPerOrbit) needed = std::max(needed, minSteps(*source, scales.duration));
    }
    needed = std::max(needed, std::ceil(scales.duration / natural * (1 - 1e-12)));
    if (!run.steps && needed > kMaxSteps) {
        throw InputError("run.duration: {} would take {:.2g} steps of {}. Shorten it, or set run.steps.",
                         formatQuantity(scales.duration, Unit::Second), needed,
                         formatQuantity(natural, Unit::Second));
    }
    scales.steps = run.steps.value_or(static_cast<std::int64_t>(std::min(needed, kMaxSteps)));
    scales.openStep =
        !run.steps && std::isfinite(natural) ? natural : scales.duration / static_cast<double>(scales.steps);
}

void warnOfLongSteps(Scales& scales, const RunSettings& run, const TimeScales& times,
                     const std::string& prefix) {
    // Boris comes through a stretch of unresolved gyration with its energy. The others do not.
    const double orbit =
        run.isGuided() ? kInfinity : (isRungeKutta(run.integrator) ? times.tightestOrbit : times.orbit);
    const double excess = scales.openStep / std::min(orbit / kMinStepsPerOrbit, times.crossing / 2);
    if (excess <= 1 + 1e-9) return;

    const bool byOrbit = orbit / kMinStepsPerOrbit <= times.crossing / 2;
    const char* gyration =
        orbit < times.orbit ? "one gyration in the strongest field reached" : "one gyration";
    const double given =
        run.steps ? static_cast<double>(*run.steps) : run.stepsPerOrbit.value_or(kUsualStepsPerOrbit);
    scales.warnings.push_back(fmt::format(
        "{}the step, {}, is too long to resolve the orbit: {} takes {}. Set run.tolerance, or raise {} to {} "
        "or more.",
        prefix, formatQuantity(scales.openStep, Unit::Second),
        byOrbit ? gyration : "crossing the field's structure",
        formatQuantity(byOrbit ? orbit : times.crossing, Unit::Second),
        run.steps ? "run.steps" : "run.steps_per_orbit",
        formatCount(static_cast<std::int64_t>(std::min(kMaxSteps, std::ceil(given * excess - 1e-6))))));
}

/// Boris rotates by the γ that half an electric kick has raised. That weakens the magnetic force, which
/// matters where the electric one nearly cancels it.
void warnOfFalseForce(Scales& scales, const SourceSurvey& source, const Field& field,
                      const std::string& prefix) {
    const Species& species = source.population.species;
    const double electric = length(field.uniformElectric()) + source.field.electric;
    if (source.scales.field == 0) return;
    const double gamma = std::hypot(1, source.population.typical);
    const double kick =
        std::fabs(species.charge) * electric * scales.openStep / (species.mass * kLightSpeed * gamma);
    const double unbalanced =
        std::max(std::fabs(1 - square(electric / (kLightSpeed * source.scales.field))), 1 / square(gamma));
    if (square(kick) / 8 / unbalanced < 0.01) return;
    scales.warnings.push_back(prefix +
                              "at this step, boris gives a false force in these crossed fields. Use "
                              "higuera-cary, or set run.tolerance.");
}

/// A position has 16 digits, so far from the origin a short step is rounded away.
void checkDigits(Scales& scales, const SourceSurvey& source, std::span<const Solid> targets) {
    const Population& population = source.population;
    const double distance = length(population.source.position) + population.extent;
    const double grain = distance * 0x1p-52;
    double finest = source.scales.speed > 0 ? source.scales.speed * scales.openStep : kInfinity;
    for (const Solid& target : targets) finest = std::min(finest, target.thickness());
    if (grain < 1e-4 * finest) return;
    const std::string problem = fmt::format(
        "{}: {} from the origin, positions are rounded to {}, and a step or a region is only {}. Move the "
        "scene nearer to the origin.",
        population.key, formatQuantity(distance, Unit::Metre), formatQuantity(grain, Unit::Metre),
        formatQuantity(finest, Unit::Metre));
    const double orbit = std::min(source.scales.gyroRadius, source.field.correlationLength);
    if (grain > 0.01 * orbit && source.scales.speed > 0) throw InputError("{}", problem);
    scales.warnings.push_back(problem);
}

LifeRules lifeRulesOf(const SourceSurvey& source, const Scales& run) {
    const SourceSettings& settings = source.population.settings;
    const SourceScales& scales = source.scales;
    LifeRules rules{.center = source.population.source.position,
                    .bounds = settings.bounds.value_or(INFINITY),
                    .lifetime = settings.lifetime.value_or(INFINITY),
                    .release = settings.release.value_or(0),
                    .recycle = settings.recycle};
    if (!settings.recycle) return rules;
    if (!settings.bounds && !settings.lifetime) {
        double reach = std::isfinite(scales.gyroRadius) ? kDefaultBoundsInRadii * scales.gyroRadius
                                                        : scales.speed * run.duration / 4;
        if (source.targetReach > 0) reach = 1.2 * source.targetReach;
        if (reach == 0)
            throw InputError("{0}.recycle: particles that start at rest need {0}.bounds or {0}.lifetime.",
                             source.population.key);
        rules.bounds = std::clamp(source.population.extent + reach, kMinLength, kMaxLength);
    }
    const double passage = std::min(rules.lifetime, ratio(rules.bounds, scales.speed));
    if (!settings.release && std::isfinite(passage))
        rules.release = std::min(passage + run.openStep, kMaxTime);
    return rules;
}

}  // namespace

double Scales::viewLength() const {
    double longest = 0;
    for (const SourceScales& source : sources)
        longest = std::max(longest, std::min({source.gyroRadius, correlationLength, source.life.bounds,
                                              source.speed * openStep * 20}));
    return longest > 0 ? longest : (std::isfinite(correlationLength) ? correlationLength : 1);
}

Scales scalesOf(const RunSettings& run, const Sources& sources, const Field& field,
                std::span<const Solid> targets) {
    std::vector<SourceSurvey> surveys;
    for (const std::shared_ptr<const Particles>& source : sources)
        surveys.push_back(surveyOf(source->population(), field, targets));
    std::vector<const SourceSurvey*> filled;
    for (const SourceSurvey& survey : surveys) {
        if (survey.population.count > 0) filled.push_back(&survey);
    }

    Scales scales;
    scales.correlationLength = surveys.front().field.correlationLength;
    scales.warnings = field.warnings();
    chooseSteps(scales, run, filled.empty() ? std::vector<const SourceSurvey*>{&surveys.front()} : filled);
    for (const SourceSurvey* survey : filled) {
        checkDigits(scales, *survey, targets);
        const Population& population = survey->population;
        if (population.settings.hasPitch() && survey->scales.field == 0 && population.extent == 0)
            scales.warnings.push_back(population.key +
                                      ".pitch: there is no B at the source, so the angle is to the z axis.");
        if (run.toleranceInUse()) continue;
        const std::string prefix = warningPrefix(sources, survey->population.index);
        warnOfLongSteps(scales, run, survey->times, prefix);
        if (run.integrator == Integrator::Boris) warnOfFalseForce(scales, *survey, field, prefix);
    }

    const bool hasAbsorber = std::ranges::any_of(field.bodies(), &FieldBody::absorbs);
    scales.sources.clear();
    for (const SourceSurvey& survey : surveys) {
        SourceScales& own = scales.sources.emplace_back(survey.scales);
        own.life = lifeRulesOf(survey, scales);
        own.life.canBeAbsorbed = hasAbsorber;
    }
    return scales;
}

}  // namespace gyro
