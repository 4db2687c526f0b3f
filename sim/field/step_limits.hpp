#pragma once

#include "sim/particles/particle_view.hpp"

namespace gyro {

/// The time to cover `distance` from a speed that may be negative, under a constant acceleration.
GYRO_HOST_DEVICE double timeToCover(double distance, double speed, double acceleration) {
    if (distance == kInfinity) return kInfinity;
    const double arrival = std::sqrt(speed * speed + 2 * acceleration * distance);
    if (speed > 0) return 2 * distance / (speed + arrival);
    return acceleration > 0 ? (arrival - speed) / acceleration : kInfinity;
}

/// The motion that a step has to resolve: a particle's own, or that of its guiding centre.
struct Resolved {
    Vec3d v, b;
    Force force;

    /// A guiding centre is taken to move along the field at the particle's full speed, which it may reach
    /// within a step. It does not turn, and feels only the part of E that lies along B.
    GYRO_HOST_DEVICE static Resolved of(Vec3d u, Vec3d b, const Force& force, bool isGuided) {
        if (!isGuided || b == Vec3d{}) return {velocityOf(u), b, force};
        const Vec3d along = b * (1 / length(b));
        return {along * std::copysign(kLightSpeed * std::sqrt(dot(u, u) / (1 + dot(u, u))), dot(u, b)) +
                    force.driftIn(b),
                {},
                {force.chargeOverMass, along * dot(force.electric, along)}};
    }
};

/// A particle at the start of a step or a substep. Its path is x + v τ + a τ²/2, for τ up to `span`.
struct Motion {
    Vec3d x, v, a;
    double time = 0, direction = 1;  ///< The field's time is `time` + `direction` τ.
    double span = 0;
    double chargeOverMass = 0;  ///< q/(γm).
};

/// Lets a field that has no simple features say how long each moving particle's next step may be.
struct StepLimits {
    ParticleView particles;
    ActiveList active;
    Force force;
    Interval step;
    double maxTurn = 0, skinShare = 0;  ///< As in StepControl.
    bool isAdaptive = false, isGuided = false;
    double* paces = nullptr;  ///< By slot: one over the longest step so far allowed.
    double gain = 1;          ///< The size of the factor by which the field is scaled.

    GYRO_HOST_DEVICE Motion motionOf(std::size_t slot) const {
        const std::size_t i = active[slot];
        const Vec3d u = particles.u[i];
        const Resolved resolved = Resolved::of(u, particles.b[i], force.at(i), isGuided);
        const double span = step.isFirstRound() ? step.flightOf(particles, i) : step.lags[i];
        return {particles.x[i],
                resolved.v * step.direction,
                accelerationOf(u, resolved.force.on(u, resolved.b)),
                step.direction * (step.end - span),
                step.direction,
                span,
                force.chargeOverMass / lorentzFactor(u)};
    }

    /// The length of the substep that crosses an edge. A limit below half of it gets a warning.
    GYRO_HOST_DEVICE double shortest() const { return 2e-7 * step.length; }

    /// A time that is no number is ignored.
    GYRO_HOST_DEVICE void limit(std::size_t slot, double time) const {
        paces[slot] = std::fmax(paces[slot], 1 / time);
    }

    StepLimits slice(std::size_t first, std::size_t count) const {
        StepLimits part = *this;
        part.active = active.slice(first, count);
        part.paces += first;
        return part;
    }
};

}  // namespace gyro
