#pragma once

#include "sim/base/constants.hpp"
#include "sim/base/vec3.hpp"

// A particle's momentum is held as u = γv/c, which has no unit and no upper limit.

namespace gyro {

GYRO_HOST_DEVICE double lorentzFactor(Vec3d u) {
    return std::sqrt(1 + dot(u, u));
}

/// In m/s.
GYRO_HOST_DEVICE Vec3d velocityOf(Vec3d u) {
    return u * overRoot(kLightSpeed, 1 + dot(u, u));
}

/// γ - 1, without the cancellation that would lose it at low energy.
GYRO_HOST_DEVICE double kineticOf(Vec3d u) {
    return dot(u, u) / (lorentzFactor(u) + 1);
}

GYRO_HOST_DEVICE double betaSquared(double kinetic) {
    return kinetic * (kinetic + 2) / square(kinetic + 1);
}

/// |u| for a kinetic energy of `kinetic` rest energies.
GYRO_HOST_DEVICE double momentumFor(double kinetic) {
    return std::sqrt(kinetic * (kinetic + 2));
}

/// The Lorentz force on one kind of particle.
struct Force {
    double chargeOverMass = 0;  ///< C/kg.
    Vec3d electric;             ///< qE/(mc), in 1/s.

    const Vec3d* local =
        nullptr;  ///< The part of E that is not uniform, at each particle, in V/m. It may be null.

    GYRO_HOST_DEVICE Force at(std::size_t particle) const {
        return {chargeOverMass,
                local != nullptr ? electric + local[particle] * (chargeOverMass / kLightSpeed) : electric};
    }

    /// The E×B drift, in m/s.
    GYRO_HOST_DEVICE Vec3d driftIn(Vec3d b) const {
        return cross(electric, b) * (kLightSpeed / (chargeOverMass * dot(b, b)));
    }

    /// du/dt = qE/(mc) + (q/m) (u/γ) × B.
    GYRO_HOST_DEVICE Vec3d on(Vec3d u, Vec3d b) const {
        return electric + cross(u, b) * overRoot(chargeOverMass, 1 + dot(u, u));
    }

    /// The square of the rate at which it turns or boosts a particle of γ = 1, in 1/s².
    GYRO_HOST_DEVICE double turnRate2(Vec3d b) const {
        return square(chargeOverMass) * dot(b, b) + dot(electric, electric);
    }
};

/// dv/dt, in m/s², for a given du/dt.
GYRO_HOST_DEVICE Vec3d accelerationOf(Vec3d u, Vec3d du) {
    const double gamma = lorentzFactor(u);
    return (du - u * (dot(u, du) / (gamma * gamma))) * (kLightSpeed / gamma);
}

}  // namespace gyro
