#pragma once

#include "sim/push/stepper.hpp"

namespace gyro {

/// Moves the particles through the field with the scene's integrator.
class Pusher final : public StepAction {
public:
    /// What it asks of the store for each particle, at most.
    static constexpr std::size_t kBytesEach = 4 * sizeof(Vec3d);

    Pusher(Integrator integrator, const Sources& sources);

    Phase phase() const override { return Phase::Push; }
    void apply(Stepper& stepper, Interval step) override;
    /// Warns if the integrator has not kept the energy.
    Words warnings(const Stepper& stepper, std::span<const Moments> moments) const override;

private:
    struct Scratch {
        Column<Vec3d> x, u, xSum, uSum;
    };

    template <typename Stage>
    void runStages(Stepper& stepper, Interval step) const;

    Integrator integrator_;
    std::vector<Scratch> scratch_;  ///< For each source.
    std::vector<const Vec3d*> stagePoints_;
};

}  // namespace gyro
