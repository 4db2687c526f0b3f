#pragma once

#include "sim/push/stepper.hpp"

namespace gyro {

/// Applies each source's LifeRules, and stops the particles that are inside a body that absorbs.
class Boundaries final : public StepAction {
public:
    Boundaries(Device& device, const Field& field);

    Phase phase() const override { return Phase::Boundaries; }
    void apply(Stepper& stepper, Interval step) override;
    bool endsParticles(const Stepper& stepper) const override;

    const Buffer<FieldBody>& absorbers() const { return absorbers_; }

private:
    Buffer<FieldBody> absorbers_;
};

GYRO_SELDOM void beginNextLife(ParticleView particles, Source source, std::size_t i, double birthTime,
                               double now) {
    beginLife(particles, source, i, particles.birth[i].life + 1, birthTime, now);
}

/// After a round: releases the particles whose time has come, and ends or recycles those past a limit.
struct AgeParticle {
    ParticleView particles;
    ActiveList active;
    Source source;
    LifeRules rules;
    const FieldBody* absorbers;
    std::size_t absorberCount;
    Interval step;

    GYRO_HOST_DEVICE void operator()(std::size_t slot) const {
        const std::size_t i = active[slot];
        const Birth& birth = particles.birth[i];
        Status& status = particles.status[i];
        // One that was recycled as it lagged is still listed for the next round, and has no part in it.
        if (!step.isFirstRound() && step.lengths[i] == 0 && !hasEnded(status)) return;
        if (status == Status::Waiting && birth.time <= step.end) status = Status::Flying;
        if (status == Status::Stopped && rules.recycle) {
            // Matter has stopped it. The delay keeps the beam from bunching into steps.
            const double delay =
                RandomStream(source.seed, Purpose::Release, source.firstStream + i, birth.life + 1).uniform();
            return recycle(i, step.end + step.length * delay);
        }
        if (status != Status::Flying) return;

        const Vec3d offset = particles.x[i] - rules.center;
        const double now = step.end - step.lagOf(i);
        double overdue = now - birth.time - rules.lifetime;
        if (length(offset) > rules.bounds) {
            status = Status::Escaped;
            overdue =
                (length(offset) - rules.bounds) / std::fabs(dot(velocityOf(particles.u[i]), unit(offset)));
        } else if (overdue >= 0) {
            status = Status::Expired;
        } else if (isAbsorbedAt(particles.x[i])) {
            status = Status::Stopped;
            overdue = 0;
        }
        if (status == Status::Flying) return;
        particles.endTime[i] = now;
        if (!rules.recycle) return;

        // It starts again one step after the moment when it passed the limit, so an even beam stays even.
        recycle(i, step.end + step.length - std::fmin(overdue + step.lagOf(i), step.length));
    }

    GYRO_HOST_DEVICE void recycle(std::size_t i, double birthTime) const {
        beginNextLife(particles, source, i, birthTime, step.end);
        if (step.lags != nullptr) step.lags[i] = 0;
    }

    GYRO_HOST_DEVICE bool isAbsorbedAt(Vec3d x) const {
        for (std::size_t body = 0; body < absorberCount; ++body) {
            if (length(x - absorbers[body].center) < absorbers[body].radius) return true;
        }
        return false;
    }
};

}  // namespace gyro
