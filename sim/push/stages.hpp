#pragma once

#include "sim/push/integrators.hpp"
#include "sim/push/laggards.hpp"
#include "sim/push/step_control.hpp"

namespace gyro {

/// Whether a method's first pass is at the particle's own position.
template <typename Method>
inline constexpr bool kStartsWithPass = Method::kStages == Method::kPassTimes.size();

/// Calls `use.operator()<Method>()`. The integrator must not be the guiding centre's.
template <typename Use>
void withMethod(Integrator integrator, const Use& use) {
    if (integrator == Integrator::Rk4) return use.template operator()<Rk4Push>();
    if (integrator == Integrator::Nystrom) return use.template operator()<NystromPush>();
    if (integrator == Integrator::Boris) return use.template operator()<BorisPush>();
    use.template operator()<HigueraCaryPush>();
}

struct StageContext {
    ParticleView particles;
    ActiveList active;
    StageScratch scratch;
    Force force;
    Interval step;

    GYRO_HOST_DEVICE StageInput inputFor(std::size_t slot) const {
        const std::size_t i = active[slot];
        return {particles, scratch, slot, i, force.at(i), step.direction * step.flightOf(particles, i)};
    }
};

template <typename Method>
struct EarlyStage {
    StageContext context;
    int stage;

    GYRO_HOST_DEVICE void operator()(std::size_t slot) const {
        Method::prepare(context.inputFor(slot), stage);
    }
};

/// Brings u to the energy that the electric field's work leaves. A Runge-Kutta method alone loses θ⁶/72 of
/// u⊥² in a turn by θ. That goes back to u⊥, so that the pitch angle is kept too, and any rest to all of u.
GYRO_HOST_DEVICE Vec3d keepingEnergy(const StageInput& input, const Start& end) {
    const Vec3d u = input.particles.u[input.i];
    const double work =
        input.scratch.sumsPower
            ? input.scratch.powerSum[input.slot] * (input.h / 6)
            : dot(input.force.electric, end.x - input.particles.x[input.i]) * (1 / kLightSpeed);
    const double wanted2 = work == 0 ? dot(u, u) : dot(u, u) + work * (2 * lorentzFactor(u) + work);

    Vec3d reached = end.u;
    const Vec3d b = input.particles.b[input.i];
    if (const double b2 = dot(b, b); b2 > 0) {
        const Vec3d across = reached - b * (dot(reached, b) / b2);
        const double turn2 = square(input.force.chargeOverMass * input.h) * b2 / (1 + wanted2);
        const double most =
            turn2 * square(turn2) / 18;  // It leaves room for a field that changes within the step.
        const double missing = (wanted2 - dot(reached, reached)) / dot(across, across);
        if (missing > 0) reached += across * ((missing < most ? missing : most) / 2);
    }
    const double reached2 = dot(reached, reached);
    if (reached2 == 0) return reached;
    const double excess = (wanted2 - reached2) / reached2;
    if (std::fabs(excess) < 1e-6)
        return reached * (1 + excess * (0.5 - excess / 8));  // As exact as a root, and quicker.
    // Near a turning point the energy says little about u, and there is none to lose.
    return work == 0 || std::fabs(excess) < 0.1 ? reached * std::sqrt(1 + excess) : reached;
}

/// Decides whether a particle's step or substep stands.
struct StepJudge {
    Interval step;
    StepControl control;
    bool checksStep;  ///< False where the step is known to suit every particle.
    LaggardsView laggards;
    const double* paces = nullptr;  ///< As in StepLimits. It may be null.
    /// A flag for a particle that meets a field that is not finite. Null if none can.
    std::uint64_t* stopped = nullptr;
    bool fieldVaries = false;

    /// Tells whether the particle may move to `end`. One for which the step is too long is left to substeps.
    GYRO_HOST_DEVICE bool admits(const StageInput& input, const Start& end) const {
        const ParticleView& particles = input.particles;
        const std::size_t i = input.i;
        const double h = std::fabs(input.h);
        if (stopped != nullptr && !isFinite(end.x + end.u)) {
            giveUp(particles, i, h);
            return false;
        }
        if (!step.isFirstRound()) {
            laggards.setLag(i, laggards.lags[i] - h);
        } else if (const double excess2 = checksStep ? excess2Of(input, end) : 0; excess2 > 1) {
            if (control.isAdaptive) {
                laggards.setLag(i, h);
                return false;
            }
            particles.stepExcess[i] =
                std::fmax(particles.stepExcess[i], static_cast<float>(std::fmin(std::sqrt(excess2), 1e30)));
        }
        return true;
    }

    /// Leaves a particle whose step met no finite field where it was. It tries substeps, or else it stops.
    GYRO_HOST_DEVICE void giveUp(const ParticleView& particles, std::size_t i, double h) const {
        const bool isFirstRound = step.isFirstRound();
        particles.b[i] = {};
        if (h == 0) return;
        if (isFirstRound && control.isAdaptive) return laggards.setLag(i, h);
        particles.status[i] = Status::Stopped;
        particles.endTime[i] = step.end - (isFirstRound ? h : laggards.lags[i]);
        raiseFlag(*stopped);
        if (!isFirstRound) laggards.lags[i] = laggards.lengths[i] = 0;
    }

    /// The square of the factor by which the step is too long.
    GYRO_HOST_DEVICE double excess2Of(const StageInput& input, const Start& end) const {
        const Vec3d u = input.particles.u[input.i];
        // The first round samples the field at times that are wrong for a particle that is released partway.
        if (fieldVaries && control.isAdaptive && input.h != 0 && std::fabs(input.h) < step.length)
            return kInfinity;
        Resolved resolved{{}, input.particles.b[input.i], input.force};
        if (control.isGuided) resolved = Resolved::of(u, resolved.b, resolved.force, true);
        double ofTurn = control.turnExcess2(u, resolved.b, resolved.force, input.h);
        // A step that turns too far is known to be too long, so a stride need not find its pace.
        if (paces != nullptr && ofTurn == 0) ofTurn = square(input.h * paces[input.slot]);
        const double path = control.featureCount > 0 ? control.safePathFrom(input.particles.x[input.i])
                                                     : control.maxPathAnywhere;
        const double u2 = dot(u, u) > dot(end.u, end.u) ? dot(u, u) : dot(end.u, end.u);
        const double drift2 =
            control.isGuided ? dot(resolved.v, resolved.v) * (1 + u2) / square(kLightSpeed) : 0;
        const double flown2 = square(kLightSpeed * input.h) * (drift2 > u2 ? drift2 : u2);
        const double limit2 = path * path * (1 + u2);
        return flown2 > limit2 ? std::fmax(ofTurn, flown2 / limit2) : ofTurn;
    }
};

template <typename Method>
struct LastStage {
    StageContext context;
    StepJudge judge;

    GYRO_HOST_DEVICE void operator()(std::size_t slot) const {
        const StageInput input = context.inputFor(slot);
        Start end = Method::finish(input);
        if (!judge.admits(input, end)) return;
        if (!Method::kKeepsEnergy && judge.control.isAdaptive) end.u = keepingEnergy(input, end);
        context.particles.x[input.i] = end.x;
        context.particles.u[input.i] = end.u;
    }
};

}  // namespace gyro
