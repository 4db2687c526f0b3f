#pragma once

#include "sim/compute/flags.hpp"
#include "sim/push/stepper.hpp"

namespace gyro {

/// Synchrotron loss, and that in an electric field.
class Radiation final : public StepAction {
public:
    /// A guiding centre's u leaves out its drift, so it feels no loss in E.
    Radiation(Device& device, bool isGuided) : isGuided_(isGuided), isQuantum_(device, 1) {}

    Phase phase() const override { return Phase::Interact; }
    void apply(Stepper& stepper, Interval step) override;
    void restart() override { isQuantum_.clear(); }
    void serialize(Archive& archive) override { isQuantum_.serialize(archive, "radiation.is_quantum"); }
    Words warnings(const Stepper& stepper, std::span<const Moments> moments) const override;

private:
    bool isGuided_;
    Flags isQuantum_;
};

/// The reaction force of Landau and Lifshitz (The Classical Theory of Fields, §76), without its small term in
/// the derivatives of the field. With e = qE/(mc), w = qB/m and f = e + β × w:
///
///     du/dt = τ [f × w + (β·e) e − γ² (f² − (β·e)²) β],  where τ = q²/(6πε₀mc³).
struct Radiate {
    ParticleView particles;
    ActiveList active;
    Force force;
    Interval step;
    double tau;
    double comptonTime;  ///< ħ/(mc²).
    std::uint64_t* isQuantum;

    /// The square of the force in the particle's rest frame, in 1/s².
    GYRO_HOST_DEVICE static double properForce2(Vec3d u, Vec3d e, Vec3d w) {
        const Vec3d f = e * lorentzFactor(u) + cross(u, w);
        // Along u, the two terms of γ²(f² − (β·e)²) nearly cancel, and leave just e².
        const Vec3d heading = unit(u);
        const Vec3d across = f - heading * dot(f, heading);
        return dot(across, across) + square(dot(e, heading));
    }

    GYRO_HOST_DEVICE Vec3d slopeAt(Vec3d u, Vec3d e, Vec3d w) const {
        const Vec3d beta = u / lorentzFactor(u);
        return (cross(e + cross(beta, w), w) + e * dot(beta, e) - beta * properForce2(u, e, w)) * tau;
    }

    GYRO_HOST_DEVICE void operator()(std::size_t slot) const {
        const std::size_t i = active[slot];
        double left = step.flightOf(particles, i);
        if (left == 0) return;
        const Vec3d e = force.at(i).electric;
        const Vec3d w = particles.b[i] * force.chargeOverMass;
        Vec3d u = particles.u[i];
        if (square(comptonTime) * properForce2(u, e, w) > square(0.01)) raiseFlag(*isQuantum);

        // The midpoint rule, in parts that each take at most 2% of u. One part is the usual case.
        for (int parts = 0; left > 0; ++parts) {
            const Vec3d slope = slopeAt(u, e, w);
            const double pace =
                std::fmax(length(slope) / (length(u) + 1e-30), tau * dot(w, w) / lorentzFactor(u));
            const double h = parts < 4096 ? std::fmin(left, 0.02 / pace) : 0;
            u += slopeAt(u + slope * (h / 2), e, w) * h;
            left = h > 0 ? left - h : 0;
        }
        const double loss = kineticOf(particles.u[i]) - kineticOf(u);
        particles.u[i] = u;
        particles.birth[i].kinetic -= loss;
        particles.birth[i].lost += static_cast<float>(loss);
    }
};

}  // namespace gyro
