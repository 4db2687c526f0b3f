#pragma once

#include "sim/push/stepper.hpp"

namespace gyro {

/// Turns the particles of each source that has a pitch angle to that angle, in the field where they start.
class Aiming final : public StepAction {
public:
    Aiming(Device& device, Sources sources, Field field, bool isBackward);

    Phase phase() const override { return Phase::AdvanceFields; }
    /// Aims the particles that were recycled in the last step.
    void apply(Stepper& stepper, Interval step) override;
    void restart() override;

    /// The u with which each of a source's particles first set out. It is empty if the source has no pitch.
    const Column<Vec3d>& firstMomenta(std::size_t source) const { return firstMomenta_.at(source); }

private:
    /// Aims those that set out at `from` or later, in the life `firstLife` or a later one.
    void aim(std::size_t source, double from, std::uint32_t firstLife);

    Device& device_;
    Sources sources_;
    Field field_;
    double direction_;
    std::vector<Column<Vec3d>> firstMomenta_;
    Buffer<std::uint64_t> count_, listed_;
    Buffer<Vec3d> points_, magnetic_;
    Buffer<double> times_;
};

struct ListNewborn {
    ParticleView particles;
    std::size_t first;
    double from, direction;
    std::uint32_t firstLife;
    std::uint64_t *count, *listed;
    Vec3d* points;
    double* times;

    GYRO_HOST_DEVICE void operator()(std::size_t offset) const {
        const Birth& birth = particles.birth[first + offset];
        if (birth.time < from || birth.life < firstLife) return;
        const std::uint64_t slot = fetchAdd(*count, 1);
        listed[slot] = first + offset;
        points[slot] = birth.x;
        times[slot] = direction * birth.time;
    }
};

/// Doing this twice gives what doing it once does. Where there is no B, the pitch is to the z axis.
struct AimParticle {
    ParticleView particles;
    Source source;
    double pitch;
    const std::uint64_t* listed;
    const Vec3d* magnetic;
    Vec3d* firstMomenta;

    GYRO_HOST_DEVICE void operator()(std::size_t slot) const {
        const std::size_t i = listed[slot];
        const Birth& birth = particles.birth[i];
        const Vec3d along = unit(magnetic[slot], {0, 0, 1});
        const double phase =
            RandomStream(source.seed, Purpose::GyroPhase, source.firstStream + i, birth.life).angle();
        particles.u[i] = (along * std::cos(pitch) + perpendicular(along, phase) * std::sin(pitch)) *
                         momentumFor(birth.kinetic);
        if (birth.life == 0) firstMomenta[i] = particles.u[i];
    }
};

}  // namespace gyro
