#pragma once

#include "sim/particles/particle_view.hpp"

namespace gyro {

/// When particles set out and when they end. A limit that is absent is infinite.
struct LifeRules {
    Vec3d center;
    double bounds = INFINITY, lifetime = INFINITY;
    double release = 0;
    bool recycle = false;
    Vec3d absorberCenter{};
    double absorberRadius = 0;

    /// Whether any particle can start late or end.
    bool apply() const {
        return release > 0 || absorberRadius > 0 || std::isfinite(bounds) || std::isfinite(lifetime);
    }
};

GYRO_HOST_DEVICE void beginLife(const ParticleView& particles, const Source& source, std::size_t i,
                                std::uint32_t life, double birthTime, double now) {
    const Start start = source.draw(source.firstId + i, life);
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
            release > 0 ? release * RandomStream(source.seed, Purpose::Release, source.firstId + i).uniform()
                        : 0;
        beginLife(particles, source, i, 0, birthTime, 0);
    }
};

/// After a step: releases the particles whose time has come, and ends or recycles those past a limit.
struct AgeParticle {
    ParticleView particles;
    Source source;
    LifeRules rules;
    Interval step;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        const Birth& birth = particles.birth[i];
        Status& status = particles.status[i];
        if (status == Status::Waiting && birth.time <= step.end) status = Status::Flying;
        if (status == Status::Stopped && rules.recycle) {
            // Matter has stopped it. The delay keeps the beam from bunching into steps.
            const double delay =
                RandomStream(source.seed, Purpose::Release, source.firstId + i, birth.life + 1).uniform();
            return beginLife(particles, source, i, birth.life + 1, step.end + step.length * delay, step.end);
        }
        if (status != Status::Flying) return;

        const Vec3d offset = particles.x[i] - rules.center;
        double overdue = step.end - birth.time - rules.lifetime;
        if (length(offset) > rules.bounds) {
            status = Status::Escaped;
            overdue =
                (length(offset) - rules.bounds) / std::fabs(dot(velocityOf(particles.u[i]), unit(offset)));
        } else if (overdue >= 0) {
            status = Status::Expired;
        } else if (length(particles.x[i] - rules.absorberCenter) < rules.absorberRadius) {
            status = Status::Stopped;
            overdue = 0;
        }
        if (status == Status::Flying || !rules.recycle) return;

        // It starts again one step after the moment when it passed the limit, so an even beam stays even.
        beginLife(particles, source, i, birth.life + 1,
                  step.end + step.length - std::fmin(overdue, step.length), step.end);
    }
};

}  // namespace gyro
