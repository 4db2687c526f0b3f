#pragma once

#include <algorithm>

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

GYRO_HOST_DEVICE bool hasEnded(Status status) {
    return status != Status::Flying && status != Status::Waiting;
}

/// What a particle remembers of the start of its present life.
struct Birth {
    Vec3d x;
    double time;
    double kinetic;      ///< In rest energies, less what matter or any other process has taken since.
    std::uint32_t life;  ///< How many times it has been recycled.
    float lost = 0;      ///< The energy so taken, by which the energy drift is scaled.
};

/// The columns that every particle has, in a device's memory and in the order of the ids.
struct ParticleView {
    Vec3d* x;
    Vec3d* u;
    Vec3d* b;  ///< The field where it was last evaluated.
    Birth* birth;
    Status* status;
    double* endTime;    ///< When a particle ended. It means nothing for one that has not.
    float* stepExcess;  ///< By what factor a step was too long for it, at worst. Zero if none was.
};

/// The particles that a step works on: all that had not ended when the list was last compacted, or those that
/// lag. A loop runs over its slots, and scratch arrays are indexed by slot.
struct ActiveList {
    const std::uint64_t* indices = nullptr;  ///< Null while the list holds every particle.
    std::size_t count = 0;
    std::size_t offset = 0;  ///< Of a slice of the list that holds every particle.

    GYRO_HOST_DEVICE std::size_t operator[](std::size_t slot) const {
        return indices != nullptr ? indices[slot] : offset + slot;
    }

    /// At most `length` slots from `first` on.
    ActiveList slice(std::size_t first, std::size_t length) const {
        return {indices != nullptr ? indices + first : nullptr, std::min(length, count - first),
                offset + first};
    }
};

/// The stretch of time that a step covers, or one round of its substeps.
///
/// The first round takes every particle through the whole step, except those for which it is too long. These
/// lag behind, and catch up in further rounds of one substep each.
struct Interval {
    double end = 0, length = 0;  ///< Of the whole step.
    double* lags =
        nullptr;  ///< How long before `end` each particle's own clock stands. Null while none lags.
    const double* lengths = nullptr;  ///< Of each particle's substep. Null in the first round.
    double direction = 1;  ///< -1 where the particles are traced into the past, as the clock runs on.

    GYRO_HOST_DEVICE bool isFirstRound() const { return lengths == nullptr; }
    GYRO_HOST_DEVICE double lagOf(std::size_t i) const { return lags != nullptr ? lags[i] : 0; }

    /// How long a particle flies in it. One that is released partway flies only the rest.
    GYRO_HOST_DEVICE double flightOf(const ParticleView& particles, std::size_t i) const {
        if (!isFirstRound()) return lengths[i];
        if (lagOf(i) > 0) return 0;
        if (particles.status[i] == Status::Flying) return length;
        return particles.status[i] == Status::Waiting ? std::fmax(0.0, end - particles.birth[i].time) : 0;
    }
};

}  // namespace gyro
