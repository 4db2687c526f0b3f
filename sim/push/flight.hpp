// One particle's way through a stride of steps, within a single launch.
//
// Most steps are plain: no limit, edge or body is near, and the step is short enough. A plain step needs only
// what a Traveller holds in registers. Any other goes through the particle's columns and the loop bodies of
// the staged path. Which of the two a step takes changes no bit, so neither does the length of a stride.

#pragma once

#include "sim/field/inline_field.hpp"
#include "sim/push/boundaries.hpp"
#include "sim/push/traveller.hpp"

namespace gyro {

/// One source's stride, and all that a step needs that is not plain.
struct Flight {
    ParticleView particles;
    ActiveList active;
    Force force;
    Vec3d* electric;  ///< The column that `force` reads.
    StepControl control;
    LaggardsView laggards;
    Source source;
    LifeRules rules;
    bool hasLimits;
    const FieldBody* absorbers;
    std::size_t absorberCount;
    FootprintsView footprints;
    std::uint64_t* stopped;  ///< As in StepJudge.

    const double* times;  ///< The start of each step, and the end of the last.
    int steps;
    double longest;  ///< Of the steps.
    double direction;
    bool isResumed;  ///< Each particle goes on from where an earlier launch left it.
    int substeps;    ///< That a particle may take in this launch. If it is negative, none moves at all.

    GYRO_HOST_DEVICE Dynamics dynamics() const {
        return {force.chargeOverMass, force.electric, electric != nullptr, control.isAdaptive};
    }
    /// Whether MagneticBorisPush can stand in for the integrator.
    bool isMagneticBoris(Integrator integrator) const {
        return integrator == Integrator::Boris && electric == nullptr && force.electric == Vec3d{};
    }
    GYRO_HOST_DEVICE double lengthOf(int step) const { return direction * (times[step + 1] - times[step]); }

    /// Where a particle stands before its first hop.
    GYRO_HOST_DEVICE Hop departureOf(std::size_t i) const {
        return {Hop::Kind::None,
                isResumed ? steps - static_cast<int>(lesser(laggards.stepsLeft[i], steps)) : 0, 0, substeps};
    }

    /// The length of a substep, from the field at the particle's position.
    GYRO_HOST_DEVICE double plan(std::size_t i, int step, FieldValue field, InlineFormulas formulas) const {
        putField(i, field);
        const double pace = paceOf(i, intervalOf(step, true), formulas);
        PlanSubstep{particles,
                    only(i),
                    force,
                    control,
                    intervalOf(step, true),
                    laggards.lengths,
                    formulas.count > 0 ? &pace : nullptr}(0);
        return direction * laggards.lengths[i];
    }

    /// Ends a hop that set out from `start`, and leaves the particle in its columns.
    GYRO_HOST_DEVICE void settle(std::size_t i, Hop& hop, const Start& start, const FieldValue& field,
                                 const Landing& landing, InlineFormulas formulas) const {
        putField(i, field);
        const bool isSubstep = hop.kind == Hop::Kind::Substep;
        if (landing.isPlain) {
            put(i, {landing.end.x, landing.keptU});
            ++hop.step;
            return;
        }
        put(i, start);
        const Interval interval = intervalOf(hop.step, isSubstep);
        const double pace = isSubstep ? 0 : paceOf(i, interval, formulas);
        const bool hasFormulas = formulas.count > 0;
        const StepJudge judge{interval,
                              control,
                              true,
                              {laggards.lags, laggards.lengths},
                              hasFormulas ? &pace : nullptr,
                              hasFormulas ? stopped : nullptr};
        const StageScratch none{};
        if (judge.admits({particles, none, 0, i, force.at(i), hop.h}, landing.end))
            put(i, {landing.end.x, landing.keptU});
        if (hasLimits) AgeParticle{particles, only(i), source, rules, absorbers, absorberCount, interval}(0);
        if (hasEnded(particles.status[i])) laggards.lags[i] = 0;
        if (laggards.lags[i] == 0) hop.step = passTo(i, hop.step, hop.step + 1);
        if (isSubstep) --hop.substepsLeft;
    }

    /// One over the longest step that the formulas allow.
    GYRO_HOST_DEVICE double paceOf(std::size_t i, const Interval& interval, InlineFormulas formulas) const {
        if (formulas.count == 0) return 0;
        double pace = 0;
        const StepLimits limits{particles,          only(i),         force,
                                interval,           control.maxTurn, control.skinShare,
                                control.isAdaptive, false,           &pace};
        for (std::size_t k = 0; k < formulas.count; ++k) formulas.parts[k].limitStep(limits, 0);
        return pace;
    }

    GYRO_HOST_DEVICE static ActiveList only(std::size_t i) { return {nullptr, 1, i}; }
    GYRO_HOST_DEVICE Interval intervalOf(int step, bool isSubstep) const {
        return {times[step + 1], times[step + 1] - times[step], laggards.lags,
                isSubstep ? laggards.lengths : nullptr, direction};
    }
    GYRO_HOST_DEVICE void put(std::size_t i, const Start& state) const {
        particles.x[i] = state.x;
        particles.u[i] = state.u;
    }
    GYRO_HOST_DEVICE void putField(std::size_t i, const FieldValue& field) const {
        particles.b[i] = field.magnetic;
        if (electric != nullptr) electric[i] = field.electric;
    }

    /// Notes that the particle is as it is now at the end of each step from `step` up to `next`.
    GYRO_HOST_DEVICE int passTo(std::size_t i, int step, int next) const {
        for (; i < footprints.particles && step < next; ++step)
            footprints.put(particles, i, steps - 1 - step);
        return next;
    }

    /// The first step from `step` on that ends at `time` or later; `steps` if there is none.
    GYRO_HOST_DEVICE int stepReaching(double time, int step) const {
        if (times[steps] < time) return steps;
        for (int last = steps - 1; step < last;) {
            const int middle = (step + last) / 2;
            if (times[middle + 1] < time) {
                step = middle + 1;
            } else {
                last = middle;
            }
        }
        return step;
    }

    /// The hop after one that is settled.
    GYRO_HOST_DEVICE Hop nextHop(std::size_t i, const Hop& last, InlineFormulas formulas) const {
        int step = last.step;
        const int substepsLeft = last.substepsLeft;
        const Status status = particles.status[i];
        const bool lags = laggards.lags[i] > 0;
        if (!lags && status == Status::Waiting) {
            step = passTo(i, step, stepReaching(particles.birth[i].time, step));
        } else if (hasEnded(status) && !(status == Status::Stopped && rules.recycle && hasLimits)) {
            step = passTo(i, step, steps);
        }
        if (step == steps || substepsLeft < (lags ? 1 : 0)) {
            if (isResumed || step < steps) laggards.setStepsLeft(i, static_cast<std::uint32_t>(steps - step));
            return {};
        }
        if (lags) return {Hop::Kind::Substep, step, 0, substepsLeft, 0, {}, last.terms};
        Hop hop{Hop::Kind::Step,
                step,
                0,
                substepsLeft,
                direction * intervalOf(step, false).flightOf(particles, i),
                {},
                last.terms};
        if (status != Status::Flying) return hop;
        hop.plainUntil = stepReaching((particles.birth[i].time + rules.lifetime) * (1 - 1e-12), step);
        if (i < footprints.particles && hop.plainUntil > steps - footprints.length)
            hop.plainUntil = steps - footprints.length;
        if (hop.plainUntil > step) hop.haven = havenOf(i, hop.h);
        if (formulas.count > 0 && hop.haven.radius2 > 0) fitHaven(i, formulas, hop.haven, hop.terms);
        return hop;
    }

    /// A fixed step may be too long by as much as it has been before, since only the worst is recorded.
    GYRO_HOST_DEVICE double slackOf(std::size_t i) const {
        constexpr double kShortOfRounding = 1 - 1e-9;
        const double worst = particles.stepExcess[i];
        return kShortOfRounding * (control.isAdaptive || worst < 1 ? 1 : worst);
    }

    GYRO_HOST_DEVICE Haven havenOf(std::size_t i, double h) const {
        const Vec3d x = particles.x[i];
        const double slack = slackOf(i);
        StepControl::Room room = {kInfinity, control.maxPathAnywhere};
        if (control.featureCount > 0)
            room = control.roomAround(x, 1.5 * length(velocityOf(particles.u[i])) * std::fabs(h) / slack);
        if (rules.bounds < kInfinity) room.narrowTo(rules.bounds - length(x - rules.center));
        for (std::size_t body = 0; body < absorberCount; ++body)
            room.narrowTo(length(x - absorbers[body].center) - absorbers[body].radius);
        if (!(room.radius > 0)) return {};
        return {x, square(0.99 * room.radius), square(slack * room.path), square(slack * control.maxTurn)};
    }

    /// Narrows a haven until the formulas are sure to allow each step in it.
    GYRO_SELDOM void fitHaven(std::size_t i, InlineFormulas formulas, Haven& haven,
                              FormulaTerms& terms) const {
        const Vec3d u = particles.u[i];
        terms.leastGamma2 = std::fmax(1.0, 0.8 * (1 + dot(u, u)));
        const double gamma = std::sqrt(terms.leastGamma2);
        const double reach = kLightSpeed * square(longest) / gamma;  // Of a unit of Force::electric.
        const double path = std::fmin(1.25 * length(velocityOf(u)) * longest, std::sqrt(haven.path2));
        const double boost = std::fmax(2 * length(force.at(i).electric), 0.01 * path / reach);
        terms.mostBoost2 = square(boost);
        haven.path2 = square(path);

        const double widest = std::sqrt(haven.radius2);
        StepsInBall ball{haven.center, std::fmin(terms.nextRadius > 0 ? terms.nextRadius : 32 * path, widest),
                         path,         path * std::sqrt(haven.turn2) + boost * reach,
                         longest,      std::fabs(force.chargeOverMass) / gamma};
        for (int attempt = 0; attempt < 3 && path > 0; ++attempt, ball.radius /= 3) {
            double strain = 0;
            for (std::size_t k = 0; k < formulas.count; ++k)
                strain = std::fmax(strain, formulas.parts[k].strainOf(ball, control.maxTurn,
                                                                      control.isAdaptive, 1 / slackOf(i)));
            if (strain < 0.999) {
                haven.radius2 = square(0.99 * ball.radius);
                terms.nextRadius = ball.radius * (strain < 0.4 ? 1.3 : (strain < 0.7 ? 1 : 0.9));
                return;
            }
            if (ball.radius < 4 * path) break;
        }
        terms.nextRadius = 3 * path;
        haven = {};
    }
};

/// Whether it is true for all threads that come here together.
GYRO_HOST_DEVICE bool isTrueInWarp(bool own) {
#ifdef __CUDA_ARCH__
    return __all_sync(__activemask(), own ? 1 : 0) != 0;
#else
    return own;
#endif
}

/// Takes the particle in `slot` as far as this launch allows. Threads may share the work of `field`, and then
/// all of them come here, those with a slot past the last too.
template <typename Method, typename Sampler>
GYRO_HOST_DEVICE void fly(const Flight& flight, std::size_t slot, const Sampler& field) {
    bool needsHop = slot < flight.active.count;
    const std::size_t i = needsHop ? flight.active[slot] : 0;
    Hop hop = needsHop ? flight.departureOf(i) : Hop{};
    Traveller own{};
    Dynamics dynamics = flight.dynamics();
    if constexpr (std::is_same_v<Method, MagneticBorisPush>)
        dynamics = {dynamics.chargeOverMass, {}, false, dynamics.isAdaptive};
    for (;;) {
        if (needsHop) {
            hop = flight.nextHop(i, hop, field.formulas());
            own.x = flight.particles.x[i];
            own.u = flight.particles.u[i];
        }
        needsHop = false;
        if (!field.isTrueForAny(hop.kind != Hop::Kind::None)) return;
        if (kStartsWithPass<Method> || field.isTrueForAny(hop.kind == Hop::Kind::Substep))
            own.field = field.at(own.x);
        if (hop.kind == Hop::Kind::Substep) hop.h = flight.plan(i, hop.step, own.field, field.formulas());
        GYRO_KEEP_ROLLED
        for (int stage = 0; stage < Method::kStages - 1; ++stage) {
            if (hop.kind != Hop::Kind::None) own.prepare<Method>(dynamics, hop.h, stage);
            own.field = field.at(own.stageX);
        }
        if (hop.kind == Hop::Kind::None) continue;
        Landing landing = own.finish<Method>(dynamics, hop.h, hop.haven);
        const bool hasFormulas = field.formulas().count > 0;
        if (hasFormulas)
            landing.isPlain = landing.isPlain && hop.terms.holdFor(own.u, dynamics.forceIn(own.field));
        const bool goesOn = landing.isPlain && hop.step + 1 < hop.plainUntil;
        // A haven among formulas is dear, so the threads of a warp all seek theirs at once.
        if (hasFormulas ? isTrueInWarp(goesOn) : goesOn) {
            own.x = landing.end.x;
            own.u = landing.keptU;
            hop.h = flight.lengthOf(++hop.step);
        } else {
            flight.settle(i, hop, {own.x, own.u}, own.field, landing, field.formulas());
            needsHop = true;
        }
    }
}

/// A thread for each particle, among closed forms and formulas. `kIsLight` is
/// InlineField::hasOnlyLightForms().
template <typename Method, bool kIsLight>
struct FlyAlone {
    Flight flight;
    InlineField field;

    GYRO_HOST_DEVICE static bool isTrueForAny(bool own) { return own; }
    GYRO_HOST_DEVICE InlineFormulas formulas() const { return kIsLight ? InlineFormulas{} : field.formulas; }
    GYRO_HOST_DEVICE FieldValue at(Vec3d x) const {
        if constexpr (kIsLight) return field.formsAt<kLightForms>(x);
        return field.withForms(x, field.formulas.at(x));
    }
    GYRO_HOST_DEVICE void operator()(std::size_t slot) const { fly<Method>(flight, slot, *this); }
};

class CpuDevice;
class InlinedField;

/// In cpu_flight.cpp.
void flyInVectors(CpuDevice& cpu, Integrator integrator, const Flight& flight, const InlinedField& field);
/// In flight_loops.cu. In teams, a block of threads sums the waves for a few particles.
void flyOnGpu(Device& device, Integrator integrator, const Flight& flight, const InlineField& field,
              bool inTeams);

}  // namespace gyro
