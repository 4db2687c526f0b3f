#pragma once

#include "sim/particles/particle_view.hpp"

namespace gyro {

/// A particle at the end of a step that nothing else has seen.
struct Footprint {
    Vec3d x, u, b;
    std::uint32_t life = 0;
    Status status = Status::Flying;
    bool isKnown = false;  ///< Otherwise the particle was as it is now.

    GYRO_HOST_DEVICE static Footprint of(const ParticleView& particles, std::size_t i) {
        return {particles.x[i],          particles.u[i],      particles.b[i],
                particles.birth[i].life, particles.status[i], true};
    }
};

/// The last `length` steps of a stride, for a source's first few particles.
struct FootprintsView {
    Footprint* points = nullptr;
    std::size_t particles = 0;
    int length = 0;

    /// `age` counts the steps back from the stride's last.
    GYRO_HOST_DEVICE void put(const ParticleView& from, std::size_t i, int age) const {
        if (age < length) points[static_cast<std::size_t>(age) * particles + i] = Footprint::of(from, i);
    }
    GYRO_HOST_DEVICE Footprint at(const ParticleView& now, std::size_t i, int age) const {
        const std::size_t place = static_cast<std::size_t>(age) * particles + i;
        return i < particles && age > 0 && age < length && points[place].isKnown ? points[place]
                                                                                 : Footprint::of(now, i);
    }
};

}  // namespace gyro
