#pragma once

#include "sim/particles/source.hpp"

namespace gyro {

/// The numbers are those of `status` in particles.npy.
enum class Status : std::uint8_t {
    Flying = 0,
    Escaped = 1,  ///< Left the bounds.
    Expired = 2,  ///< Outlived its lifetime.
    Waiting = 3,  ///< Not yet released.
    Stopped = 4,  ///< In matter, or in a body that absorbs.
};

/// What a particle remembers of the start of its present life.
struct Birth {
    Vec3d x;
    double time;
    double kinetic;      ///< In rest energies, less what matter has taken since.
    std::uint32_t life;  ///< How many times it has been recycled.
    float lost = 0;      ///< What matter has taken. It only sets the scale of the drift.
};

/// The particles' arrays, in a device's memory. They are in the order of the ids.
struct ParticleView {
    Vec3d* x;
    Vec3d* u;
    Vec3d* b;  ///< The field where it was last evaluated.
    Birth* birth;
    Status* status;
};

/// The stretch of time that a step covers.
struct Interval {
    double end = 0, length = 0;

    /// How long a particle flies in it. One that is released partway flies only the rest.
    GYRO_HOST_DEVICE double flightOf(const ParticleView& particles, std::size_t i) const {
        if (particles.status[i] == Status::Flying) return length;
        return particles.status[i] == Status::Waiting ? std::fmax(0.0, end - particles.birth[i].time) : 0;
    }
};

}  // namespace gyro
