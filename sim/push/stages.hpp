#pragma once

#include "sim/push/integrators.hpp"
#include "sim/push/laggards.hpp"
#include "sim/push/step_control.hpp"

namespace gyro {

struct StageContext {
    ParticleView particles;
    ActiveList active;
    StageScratch scratch;
    Force force;
    Interval step;

    GYRO_HOST_DEVICE StageInput inputFor(std::size_t slot) const {
        const std::size_t i = active[slot];
        return {particles, scratch, slot, i, force.at(i), step.flightOf(particles, i)};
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

/// Moves each particle, or leaves it to substeps if the step turns out to be too long for it.
template <typename Method>
struct LastStage {
    StageContext context;
    StepControl control;
    bool checksStep;  ///< False where the step is known to suit every particle.
    LaggardsView laggards;

    GYRO_HOST_DEVICE void operator()(std::size_t slot) const {
        const StageInput input = context.inputFor(slot);
        const ParticleView& particles = context.particles;
        const std::size_t i = input.i;
        Start end = Method::finish(input);
        if (!context.step.isFirstRound()) {
            laggards.setLag(i, laggards.lags[i] - input.h);
        } else if (const double excess2 = checksStep ? excess2Of(input, end) : 0; excess2 > 1) {
            if (control.isAdaptive) return laggards.setLag(i, input.h);
            particles.stepExcess[i] =
                std::fmax(particles.stepExcess[i], static_cast<float>(std::fmin(std::sqrt(excess2), 1e30)));
        }
        if constexpr (!Method::kKeepsEnergy) {
            if (control.isAdaptive) end.u = end.u * factorThatKeepsEnergy(input, end);
        }
        particles.x[i] = end.x;
        particles.u[i] = end.u;
    }

    /// The square of the factor by which the step is too long.
    GYRO_HOST_DEVICE double excess2Of(const StageInput& input, const Start& end) const {
        const Vec3d u = input.particles.u[input.i];
        const double ofTurn = control.turnExcess2(u, input.particles.b[input.i], input.force, input.h);
        const double path = control.featureCount > 0 ? control.safePathFrom(input.particles.x[input.i])
                                                     : control.maxPathAnywhere;
        const double u2 = dot(u, u) > dot(end.u, end.u) ? dot(u, u) : dot(end.u, end.u);
        const double flown2 = square(kLightSpeed * input.h) * u2;
        const double limit2 = path * path * (1 + u2);
        return flown2 > limit2 ? std::fmax(ofTurn, flown2 / limit2) : ofTurn;
    }

    /// Scales u to the energy that the electric field's work leaves. A Runge-Kutta method alone loses a
    /// little in each turn.
    GYRO_HOST_DEVICE static double factorThatKeepsEnergy(const StageInput& input, const Start& end) {
        const Vec3d u = input.particles.u[input.i];
        const double reached2 = dot(end.u, end.u);
        if (reached2 == 0) return 1;
        const double work =
            input.scratch.powerSum != nullptr
                ? input.scratch.powerSum[input.slot] * (input.h / 6)
                : dot(input.force.electric, end.x - input.particles.x[input.i]) * (1 / kLightSpeed);

        const double wanted2 = work == 0 ? dot(u, u) : dot(u, u) + work * (2 * lorentzFactor(u) + work);
        const double excess = (wanted2 - reached2) / reached2;
        if (std::fabs(excess) < 1e-6)
            return 1 + excess * (0.5 - excess / 8);  // As exact as a root, and quicker.
        // Near a turning point the energy says little about u, and there is none to lose.
        return work == 0 || std::fabs(excess) < 0.1 ? std::sqrt(1 + excess) : 1;
    }
};

}  // namespace gyro
