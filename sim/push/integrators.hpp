#pragma once

#include <array>

#include "sim/particles/particle_view.hpp"

// An integrator is a few cheap stages with a field pass before each. A stage reads B from `particles.b` and
// leaves in `scratch.x` where the next pass should evaluate it. Only the last stage changes a particle, so a
// step can be abandoned at any pass.

namespace gyro {

/// Indexed by the slots of the active list.
struct StageScratch {
    Vec3d* x;
    Vec3d* u;
    Vec3d* xSum;  ///< The weighted slopes so far.
    Vec3d* uSum;
};

struct StageContext {
    ParticleView particles;
    ActiveList active;
    StageScratch scratch;
    Force force;
    Interval step;
};

/// Classical fourth-order Runge-Kutta. The first pass is at the particles' own positions.
struct Rk4Stage {
    static constexpr int kStages = 4;
    static constexpr std::array kPassTimes{0.0, 0.5, 0.5, 1.0};  ///< As shares of the step.

    StageContext context;
    int stage;

    GYRO_HOST_DEVICE void operator()(std::size_t slot) const {
        const auto& [particles, active, scratch, forces, step] = context;
        const std::size_t i = active[slot];
        const Force force = forces.at(i);
        const double h = step.flightOf(particles, i);
        const Vec3d u = stage == 0 ? particles.u[i] : scratch.u[slot];
        const Vec3d dx = velocityOf(u);
        const Vec3d du = force.on(u, particles.b[i]);
        if (stage == 3) {
            particles.x[i] += (scratch.xSum[slot] + dx) * (h / 6);
            particles.u[i] += (scratch.uSum[slot] + du) * (h / 6);
            return;
        }
        scratch.xSum[slot] = stage == 0 ? dx : scratch.xSum[slot] + dx * 2;
        scratch.uSum[slot] = stage == 0 ? du : scratch.uSum[slot] + du * 2;
        const double reach = stage == 2 ? h : h / 2;
        scratch.x[slot] = particles.x[i] + dx * reach;
        scratch.u[slot] = particles.u[i] + du * reach;
    }
};

/// Runge-Kutta-Nyström. It places the midpoint with the acceleration, well enough for both middle slopes to
/// share it, and so reaches fourth order in three passes.
struct NystromStage {
    static constexpr int kStages = 3;
    static constexpr std::array kPassTimes{0.0, 0.5, 1.0};

    StageContext context;
    int stage;

    GYRO_HOST_DEVICE void operator()(std::size_t slot) const {
        const auto& [particles, active, scratch, forces, step] = context;
        const std::size_t i = active[slot];
        const Force force = forces.at(i);
        const double h = step.flightOf(particles, i);
        const Vec3d x = particles.x[i];
        const Vec3d u = particles.u[i];
        const Vec3d b = particles.b[i];
        const Vec3d v = velocityOf(u);
        if (stage == 0) {
            scratch.uSum[slot] = force.on(u, b);
            scratch.xSum[slot] = accelerationOf(u, scratch.uSum[slot]);
            scratch.x[slot] = x + v * (h / 2) + scratch.xSum[slot] * (h * h / 8);
        } else if (stage == 1) {
            const Vec3d u2 = u + scratch.uSum[slot] * (h / 2);
            const Vec3d du2 = force.on(u2, b);
            const Vec3d u3 = u + du2 * (h / 2);
            const Vec3d du3 = force.on(u3, b);
            const Vec3d a3 = accelerationOf(u3, du3);
            scratch.uSum[slot] += (du2 + du3) * 2;
            scratch.xSum[slot] += accelerationOf(u2, du2) + a3;
            scratch.x[slot] = x + v * h + a3 * (h * h / 2);
            scratch.u[slot] = u + du3 * h;
        } else {
            particles.x[i] = x + v * h + scratch.xSum[slot] * (h * h / 6);
            particles.u[i] = u + (scratch.uSum[slot] + force.on(scratch.u[slot], b)) * (h / 6);
        }
    }
};

/// Rotates u about B by one Boris step. |u| is kept to rounding. `halfAngle` is qBΔt/(2γm), in radians.
GYRO_HOST_DEVICE Vec3d borisRotate(Vec3d u, Vec3d halfAngle) {
    const Vec3d midway = u + cross(u, halfAngle);
    return u + cross(midway, halfAngle) * (2 / (1 + dot(halfAngle, halfAngle)));
}

/// Boris (1970) as drift, kick, drift, so that x and u belong to the same time after every step.
/// Stage 0 needs no field; the one pass is at the midpoint that it leaves.
struct BorisStage {
    static constexpr int kStages = 2;
    static constexpr std::array kPassTimes{0.5};

    StageContext context;
    int stage;

    GYRO_HOST_DEVICE void operator()(std::size_t slot) const {
        const auto& [particles, active, scratch, forces, step] = context;
        const std::size_t i = active[slot];
        const Force force = forces.at(i);
        const double half = step.flightOf(particles, i) / 2;
        if (stage == 0) {
            scratch.x[slot] = particles.x[i] + velocityOf(particles.u[i]) * half;
            return;
        }
        const Vec3d kicked = particles.u[i] + force.electric * half;
        const Vec3d halfAngle = particles.b[i] * (force.chargeOverMass * half / lorentzFactor(kicked));
        particles.u[i] = borisRotate(kicked, halfAngle) + force.electric * half;
        particles.x[i] = scratch.x[slot] + velocityOf(particles.u[i]) * half;
    }
};

}  // namespace gyro
