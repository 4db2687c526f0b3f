// One particle's way through a stride of steps, within a single launch.
//
// Most steps are plain: no limit, edge or body is near, and the step is short enough. A plain step needs only
// what a Traveller holds in registers, and so do the substeps of one that merely turns too far. Any other
// goes through the particle's columns and the loop bodies of the staged path. Which of the two a step takes
// changes no bit, so neither does the length of a stride.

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

    const double* times;    ///< The start of each step, and the end of the last.
    const double* lengths;  ///< Of each step, signed by the direction, and a spare one.
    int steps;
    double longest;  ///< Of the steps.
    double direction;
    bool isResumed;  ///< Each particle goes on from where an earlier launch left it.
    int substeps;    ///< That a particle may take in this launch. If it is negative, none moves at all.
    SafeCells cells{};

    GYRO_HOST_DEVICE Dynamics dynamics() const {
        return {force.chargeOverMass, force.electric, electric != nullptr, control.isAdaptive, longest};
    }
    GYRO_HOST_DEVICE bool hasElectricField() const {
        return electric != nullptr || force.electric.x != 0 || force.electric.y != 0 || force.electric.z != 0;
    }
    /// Whether MagneticBorisPush can stand in for the integrator.
    GYRO_HOST_DEVICE bool isMagneticBoris(Integrator integrator) const {
        return integrator == Integrator::Boris && !hasElectricField();
    }

    /// Where a particle stands before its first hop.
    GYRO_HOST_DEVICE Hop departureOf(std::size_t i) const {
        return {Hop::Kind::None,
                isResumed ? steps - static_cast<int>(lesser(laggards.stepsLeft[i], steps)) : 0, 0, substeps};
    }

    /// Gives a substep its length, from the field at its start.
    GYRO_HOST_DEVICE void plan(std::size_t i, Hop& hop, const Start& start, const FieldValue& field,
                               InlineFormulas formulas) const {
        const Force local = dynamics().forceIn(field);
        const Interval interval = intervalOf(hop.step, true);
        // Within a haven, the limit on the turn cuts a step at least as finely as the formulas would.
        hop.askedFormulas =
            formulas.count > 0 &&
            !(hop.haven.holds(start.x) && dot(start.u, start.u) <= hop.haven.mostU2 &&
              hop.terms.holdFor(start.u, local) && cells.allowStepFrom(start.x, hop.terms.cells));
        double pace = 0;
        if (hop.askedFormulas) {
            put(i, start);
            putField(i, field);
            pace = paceOf(i, interval, formulas);
        }
        const double length = control.substepFrom(start, field.magnetic, local, interval, hop.lag, pace,
                                                  particles.stepExcess[i]);
        laggards.lengths[i] = length;
        hop.h = direction * length;
    }

    /// Whether goOn() can do the work of settle() and nextHop(), and the hop can keep its haven.
    GYRO_HOST_DEVICE bool canGoOn(const Hop& hop, const Start& start, const FieldValue& field,
                                  const Landing& landing) const {
        const bool mayEndStep = hop.step + 1 < hop.plainUntil;
        const bool staysIn = hop.haven.holds(landing.end.x);
        if (hop.kind == Hop::Kind::Step && landing.isAllowed) return staysIn && mayEndStep;
        if (hop.step >= hop.plainUntil || hop.substepsLeft < 2 || !isFinite(landing.end.x + landing.end.u))
            return false;
        const bool mayAsk = hop.terms.askedHopsLeft > 0;
        if (hop.kind == Hop::Kind::Substep)
            return (mayAsk || !hop.askedFormulas) && staysIn && (mayEndStep || std::fabs(hop.h) < hop.lag);
        return hop.haven.holds(start.x) &&
               (isSureToLag(hop, start, field) || (mayAsk && staysIn && mayEndStep));
    }

    /// Makes `hop` the next one, and returns where that sets out. Only asking the formulas reads any column.
    GYRO_HOST_DEVICE Start goOn(std::size_t i, Hop& hop, const Start& start, const FieldValue& field,
                                const Landing& landing, InlineFormulas formulas) const {
        if (hop.terms.askedHopsLeft > 0) --hop.terms.askedHopsLeft;
        if (hop.kind == Hop::Kind::Substep) {
            laggards.lags[i] = hop.lag -= std::fabs(hop.h);
            --hop.substepsLeft;
        } else if (!landing.isAllowed) {
            const bool asks = formulas.count > 0 && !isSureToLag(hop, start, field);
            if (asks) putField(i, field);
            if (!asks || !admits(i, intervalOf(hop.step, false), hop.h, start, landing.end, formulas)) {
                hop.kind = Hop::Kind::Substep;
                laggards.lags[i] = hop.lag = std::fabs(hop.h);
                return start;
            }
        }
        if (hop.lag == 0) {
            hop.kind = Hop::Kind::Step;
            hop.h = lengths[++hop.step];
        }
        return {landing.end.x, landing.keptU};
    }

    GYRO_HOST_DEVICE bool isSureToLag(const Hop& hop, const Start& start, const FieldValue& field) const {
        return control.isAdaptive && turnsTooFar(start.u, field.magnetic, dynamics().forceIn(field), hop.h);
    }

    /// Ends a hop that set out from `start`, and leaves the particle in its columns.
    GYRO_HOST_DEVICE void settle(std::size_t i, Hop& hop, const Start& start, const FieldValue& field,
                                 const Landing& landing, InlineFormulas formulas) const {
        putField(i, field);
        const bool isSubstep = hop.kind == Hop::Kind::Substep;
        const bool isAllowed = landing.isAllowed && !isSubstep;
        if (isAllowed && landing.staysIn) {
            put(i, {landing.end.x, landing.keptU});
            ++hop.step;
            return;
        }
        const Interval interval = intervalOf(hop.step, isSubstep);
        if (isAllowed || admits(i, interval, hop.h, start, landing.end, formulas))
            put(i, {landing.end.x, landing.keptU});
        if (hasLimits) AgeParticle{particles, only(i), source, rules, absorbers, absorberCount, interval}(0);
        if (hasEnded(particles.status[i])) laggards.lags[i] = 0;
        if (laggards.lags[i] == 0) hop.step = passTo(i, hop.step, hop.step + 1);
        if (isSubstep) --hop.substepsLeft;
    }

    /// Asks the step control, and leaves the particle at `start`.
    GYRO_HOST_DEVICE bool admits(std::size_t i, const Interval& interval, double h, const Start& start,
                                 const Start& end, InlineFormulas formulas) const {
        put(i, start);
        const bool needsPace =
            interval.isFirstRound() && !turnsTooFar(start.u, particles.b[i], force.at(i), h);
        const double pace = needsPace ? paceOf(i, interval, formulas) : 0;
        const bool hasFormulas = formulas.count > 0;
        const StepJudge judge{interval,
                              control,
                              true,
                              {laggards.lags, laggards.lengths},
                              hasFormulas ? &pace : nullptr,
                              hasFormulas ? stopped : nullptr};
        const StageScratch none{};
        return judge.admits({particles, none, 0, i, force.at(i), h}, end);
    }

    /// Whether a step is so clearly too long for its turn that StepJudge will not ask the formulas.
    GYRO_HOST_DEVICE bool turnsTooFar(Vec3d u, Vec3d b, const Force& local, double h) const {
        return local.turnRate2(b) * square(h) > square(control.maxTurn) * (1 + 1e-9) * (1 + dot(u, u));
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

    /// The hop after one that is settled. It has no haven yet.
    GYRO_HOST_DEVICE Hop nextHop(std::size_t i, const Hop& last) const {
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
        Hop hop{lags ? Hop::Kind::Substep : Hop::Kind::Step,
                step,
                0,
                substepsLeft,
                lags ? lengths[step] : direction * intervalOf(step, false).flightOf(particles, i),
                {},
                last.terms,
                hasEnded(status) ? 0 : laggards.lags[i]};
        if (status != Status::Flying) return hop;
        hop.plainUntil = stepReaching((particles.birth[i].time + rules.lifetime) * (1 - 1e-12), step);
        if (i < footprints.particles && hop.plainUntil > steps - footprints.length)
            hop.plainUntil = steps - footprints.length;
        return hop;
    }
};

class CpuDevice;
class InlinedField;

/// In cpu_flight.cpp.
void flyInVectors(CpuDevice& cpu, Integrator integrator, const Flight& flight, const InlinedField& field);
/// In flight_loops.cu. `taken` is a counter for the launch's own use.
void flyOnGpu(Device& device, Integrator integrator, const Flight& flight, const InlinedField& field,
              std::uint64_t* taken);

}  // namespace gyro
