#pragma once

#include <array>

#include "sim/particles/particle_view.hpp"

// An integrator is a few cheap stages with a field pass before each. prepare() leaves in `scratch.x` where
// the next pass should evaluate the field, and finish() returns where the particle ends up. Neither changes
// the particle, so a step can be abandoned at any pass.

namespace gyro {

/// Indexed by the slots of the active list.
struct StageScratch {
    Vec3d* x;
    Vec3d* u;
    Vec3d* xSum;  ///< The weighted slopes so far.
    Vec3d* uSum;
    double* powerSum;  ///< The weighted rates of dγ/dt so far.
    bool sumsPower;    ///< Whether the work of a local E is wanted.
};

/// One particle in one stage.
struct StageInput {
    const ParticleView& particles;
    const StageScratch& scratch;
    std::size_t slot, i;
    Force force;
    double h;

    GYRO_HOST_DEVICE void addPower(bool isFirst, double weight, Vec3d u) const {
        if (!scratch.sumsPower) return;
        scratch.powerSum[slot] =
            (isFirst ? 0 : scratch.powerSum[slot]) + weight * dot(force.electric, u) / lorentzFactor(u);
    }
};

/// Classical fourth-order Runge-Kutta. The first pass is at the particles' own positions.
struct Rk4Push {
    static constexpr int kStages = 4;
    static constexpr std::array kPassTimes{0.0, 0.5, 0.5, 1.0};  ///< As shares of the step.
    static constexpr bool kKeepsEnergy = false;

    GYRO_HOST_DEVICE static void prepare(const StageInput& input, int stage) {
        const auto& [particles, scratch, slot, i, force, h] = input;
        const Vec3d u = stage == 0 ? particles.u[i] : scratch.u[slot];
        const Vec3d dx = velocityOf(u);
        const Vec3d du = force.on(u, particles.b[i]);
        scratch.xSum[slot] = stage == 0 ? dx : scratch.xSum[slot] + dx * 2;
        scratch.uSum[slot] = stage == 0 ? du : scratch.uSum[slot] + du * 2;
        const double reach = stage == 2 ? h : h / 2;
        scratch.x[slot] = particles.x[i] + dx * reach;
        scratch.u[slot] = particles.u[i] + du * reach;
        input.addPower(stage == 0, stage == 0 ? 1 : 2, u);
    }

    GYRO_HOST_DEVICE static Start finish(const StageInput& input) {
        const auto& [particles, scratch, slot, i, force, h] = input;
        const Vec3d u = scratch.u[slot];
        const Start end{particles.x[i] + (scratch.xSum[slot] + velocityOf(u)) * (h / 6),
                        particles.u[i] + (scratch.uSum[slot] + force.on(u, particles.b[i])) * (h / 6)};
        input.addPower(false, 1, u);
        return end;
    }
};

/// Runge-Kutta-Nyström. It places the midpoint with the acceleration, well enough for both middle slopes to
/// share it, and so reaches fourth order in three passes.
struct NystromPush {
    static constexpr int kStages = 3;
    static constexpr std::array kPassTimes{0.0, 0.5, 1.0};
    static constexpr bool kKeepsEnergy = false;

    GYRO_HOST_DEVICE static void prepare(const StageInput& input, int stage) {
        const auto& [particles, scratch, slot, i, force, h] = input;
        const Vec3d x = particles.x[i];
        const Vec3d u = particles.u[i];
        const Vec3d b = particles.b[i];
        const Vec3d v = velocityOf(u);
        if (stage == 0) {
            scratch.uSum[slot] = force.on(u, b);
            scratch.xSum[slot] = accelerationOf(u, scratch.uSum[slot]);
            scratch.x[slot] = x + v * (h / 2) + scratch.xSum[slot] * (h * h / 8);
            return input.addPower(true, 1, u);
        }
        const Vec3d u2 = u + scratch.uSum[slot] * (h / 2);
        const Vec3d du2 = force.on(u2, b);
        const Vec3d u3 = u + du2 * (h / 2);
        const Vec3d du3 = force.on(u3, b);
        const Vec3d a3 = accelerationOf(u3, du3);
        scratch.uSum[slot] += (du2 + du3) * 2;
        scratch.xSum[slot] += accelerationOf(u2, du2) + a3;
        scratch.x[slot] = x + v * h + a3 * (h * h / 2);
        scratch.u[slot] = u + du3 * h;
        input.addPower(false, 2, u2);
        input.addPower(false, 2, u3);
    }

    GYRO_HOST_DEVICE static Start finish(const StageInput& input) {
        const auto& [particles, scratch, slot, i, force, h] = input;
        const Vec3d u = particles.u[i];
        const Start end{particles.x[i] + velocityOf(u) * h + scratch.xSum[slot] * (h * h / 6),
                        u + (scratch.uSum[slot] + force.on(scratch.u[slot], particles.b[i])) * (h / 6)};
        input.addPower(false, 1, scratch.u[slot]);
        return end;
    }
};

/// Rotates u about B by one Boris step. |u| is kept to rounding. `halfAngle` is qBΔt/(2γm), in radians.
GYRO_HOST_DEVICE Vec3d borisRotate(Vec3d u, Vec3d halfAngle) {
    const Vec3d midway = u + cross(u, halfAngle);
    return u + cross(midway, halfAngle) * over(2, 1 + dot(halfAngle, halfAngle));
}

/// Drift, kick, drift, so that x and u belong to the same time after every step. The first stage needs no
/// field; the one pass is at the midpoint that it leaves. The two methods differ only in the γ by which they
/// rotate.
template <bool kHigueraCary, bool kKicks = true>
struct Leapfrog {
    static constexpr int kStages = 2;
    static constexpr std::array kPassTimes{0.5};
    static constexpr bool kKeepsEnergy = true;

    GYRO_HOST_DEVICE static void prepare(const StageInput& input, int /*stage*/) {
        const auto& [particles, scratch, slot, i, force, h] = input;
        scratch.x[slot] = particles.x[i] + velocityOf(particles.u[i]) * (h / 2);
    }

    /// γ². Boris takes that of `kicked`. Higuera and Cary take that of the mean of the old and the new u.
    GYRO_HOST_DEVICE static double gamma2Of(Vec3d kicked, Vec3d tau) {
        if constexpr (!kHigueraCary) return 1 + dot(kicked, kicked);
        const double sigma = 1 + dot(kicked, kicked) - dot(tau, tau);
        const double rest = dot(tau, tau) + square(dot(kicked, tau));
        const double root = std::sqrt(sigma * sigma + 4 * rest);
        return sigma > 0 ? (sigma + root) / 2 : 2 * rest / (root - sigma);
    }

    GYRO_HOST_DEVICE static Start finish(const StageInput& input) {
        const auto& [particles, scratch, slot, i, force, h] = input;
        const double half = h / 2;
        const Vec3d kicked = kKicks ? particles.u[i] + force.electric * half : particles.u[i];
        const double gamma2 = gamma2Of(kicked, particles.b[i] * (force.chargeOverMass * half));
        const Vec3d turned =
            borisRotate(kicked, particles.b[i] * overRoot(force.chargeOverMass * half, gamma2));
        const Vec3d u = kKicks ? turned + force.electric * half : turned;
        return {scratch.x[slot] + velocityOf(u) * half, u};
    }
};

using BorisPush = Leapfrog<false>;       ///< Boris (1970).
using HigueraCaryPush = Leapfrog<true>;  ///< Higuera and Cary (2017).
/// Where there is no E, the first drift and the rotation have the same γ, whose root is then taken only once.
using MagneticBorisPush = Leapfrog<false, false>;

/// The last stage of Boris where there is no field at all, as around most targets of matter.
struct CoastingPush {
    static constexpr bool kKeepsEnergy = true;

    GYRO_HOST_DEVICE static Start finish(const StageInput& input) {
        const Vec3d u = input.particles.u[input.i];
        return {input.scratch.x[input.slot] + velocityOf(u) * (input.h / 2), u};
    }
};

}  // namespace gyro
