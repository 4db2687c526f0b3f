#pragma once

#include "sim/particles/particle_view.hpp"

namespace gyro {

/// When particles set out and when they end. A limit that is absent is infinite.
struct LifeRules {
    Vec3d center;
    double bounds = INFINITY, lifetime = INFINITY;
    double release = 0;
    bool recycle = false;
    bool canBeAbsorbed = false;  ///< Whether the field has a body that absorbs.

    /// Whether any particle can start late or end, matter apart.
    bool hasLimits() const {
        return release > 0 || canBeAbsorbed || std::isfinite(bounds) || std::isfinite(lifetime);
    }
};

GYRO_HOST_DEVICE void beginLife(const ParticleView& particles, const Source& source, std::size_t i,
                                std::uint32_t life, double birthTime, double now) {
    const Start start = source.draw(i, life);
    particles.x[i] = start.x;
    particles.u[i] = start.u;
    particles.birth[i] = {start.x, birthTime, kineticOf(start.u), life};
    particles.status[i] = birthTime <= now ? Status::Flying : Status::Waiting;
}

/// Puts every particle at its first start.
struct EmitParticle {
    ParticleView particles;
    Source source;
    double release;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        const double birthTime =
            release > 0
                ? release * RandomStream(source.seed, Purpose::Release, source.firstStream + i).uniform()
                : 0;
        beginLife(particles, source, i, 0, birthTime, 0);
    }
};

}  // namespace gyro
