// Carries a primary through one step of the run, a substep at a time.
//
// The integrator has already moved it through the field. As long as nothing changes that, the substeps follow
// the chord from the step's start to its end. Once matter slows or deflects it in earnest, it leaves the
// chord, and the Tracker takes it through the rest of the step, in the field that the step last evaluated.

#pragma once

#include "sim/matter/secondary.hpp"
#include "sim/matter/tracker.hpp"
#include "sim/particles/source.hpp"

namespace gyro {

/// A primary between two substeps. All that follows depends on this alone.
struct Track {
    Particle particle;           ///< On the chord, only its place and its time are kept up.
    Vec3d u;                     ///< On the chord.
    double timeLeftAtDeath = 0;  ///< Positive if it ends within this step.

    bool hasMetMatter = false;
    bool isNudged = false, isOffChord = false;

    GYRO_HOST_DEVICE bool isMoving() const { return particle.timeLeft > 0 && !particle.hasEnded; }
};

/// A substep on the chord outside matter, or else its legs.
struct SubstepResult {
    static constexpr int kMaxLegs = 3;

    Substep substep;
    int region = -1;
    double path = 0;  ///< Along the orbit, which is a little longer than its chord.
    int legCount = 0;
    Leg legs[kMaxLegs];  // NOLINT(modernize-avoid-c-arrays): std::array has no device functions.
    Aftermath after;
};

struct Transport {
    /// Limits below which a whole step in one material is a small correction to the integrator's: on the
    /// share of the energy that is lost, and on the mean 1 - cos θ.
    static constexpr float kGentleLoss = 0.01F, kGentleDrop = 0.005F;

    Tracker tracker;
    ParticleKind kind = ParticleKind::Electron;
    double restEnergy = 1;  ///< In that of the electron.
    double stepEnd = 0, stepLength = 0;
    double lifetime = kInfinity;

    /// One substep towards `end`, where the integrator left the primary. False, with nothing done, where
    /// matter takes it off the chord. `hasMatter` repeats that of the MatterView, as a constant where the
    /// caller knows it.
    GYRO_HOST_DEVICE bool followChord(Track& track, const Start& end, EventRng& rng, SubstepResult& result,
                                      bool hasMatter) const {
        Particle& particle = track.particle;
        const double chord = length(end.x - particle.x);
        const Vec3d direction = chord > 0 ? (end.x - particle.x) * over(1, chord) : Vec3d{1, 0, 0};
        const double life = lifeAhead(track, over(chord, particle.timeLeft));
        Stretch stretch = life > 0 ? stretchAhead(particle.x, direction, hasMatter) : Stretch{};
        // In matter, the end of a life only cuts what happens anyway, so that a detector sees the same track.
        const bool isInMatter = hasMatter && tracker.matter.isMatter(stretch.region);
        if (!isInMatter && life > 0) stretch.length = std::fmin(stretch.length, life);

        const double share = stretch.length < chord ? over(stretch.length, chord) : 1;
        result.substep = {particle.x, direction, chord * share, stepEnd - particle.timeLeft,
                          particle.timeLeft * share};
        result.region = stretch.region;
        result.path = 0;
        result.legCount = result.after.productCount = 0;
        Start next = end;
        if (share < 1 || stretch.region >= 0) {
            const double before = length(track.u);
            const double after = before + (length(end.u) - before) * share;
            if (share < 1) {
                // On a GPU, unit() is slow for the zeros of a beam along an axis.
                const Vec3d u = track.u + (end.u - track.u) * share;
                const double size = length(u);
                next = {particle.x + direction * result.substep.length,
                        (size > 0 ? Vec3d{over(u.x, size), over(u.y, size), over(u.z, size)} : direction) *
                            after};
            }
            if (stretch.region >= 0) {
                result.substep.kinetic = kineticOf({(before + after) / 2, 0, 0});
                result.path = std::fmax(
                    result.substep.length,
                    kLightSpeed * std::sqrt(betaSquared(result.substep.kinetic)) * result.substep.duration);
            }
        }
        if (isInMatter && !nudge(track, next, stretch.length, life, rng, result)) return false;
        particle.x = next.x;
        track.u = next.u;
        particle.timeLeft = share < 1 ? particle.timeLeft - result.substep.duration : 0;
        return true;
    }

    /// One step off the chord.
    GYRO_OUT_OF_LINE void fly(Track& track, const LocalField& field, SubstepResult& result) const {
        Particle particle = track.particle;
        result.legCount = 0;
        result.path = 0;
        const bool endsTime = tracker.step(particle, field, static_cast<float>(particle.timeLeft),
                                           track.timeLeftAtDeath, result.after, [&](const Leg& leg) {
                                               result.legs[result.legCount++] = leg;
                                               result.region = leg.region;
                                               result.path += leg.length;
                                           });
        if (endsTime) particle.timeLeft = 0;
        track.particle = particle;
    }

    GYRO_HOST_DEVICE Vec3d momentumOf(const Particle& particle) const {
        return unit(vecCast<double>(particle.direction)) * momentumFor(particle.energy / restEnergy);
    }

private:
    /// Past its bounds or its lifetime a primary meets nothing more, although it only ends with the step.
    GYRO_HOST_DEVICE double lifeAhead(const Track& track, double speed) const {
        if (!(track.timeLeftAtDeath > 0)) return kInfinity;
        if (track.particle.timeLeft <= track.timeLeftAtDeath + 1e-12 * stepLength) return 0;
        return speed > 0 ? speed * (track.particle.timeLeft - track.timeLeftAtDeath) : kInfinity;
    }

    GYRO_HOST_DEVICE Stretch stretchAhead(Vec3d x, Vec3d direction, bool hasMatter) const {
        Span inside{0x1p-48 * (tracker.bounds.radius + length(tracker.bounds.center))};
        if (tracker.bounds.radius < kInfinity) {
            inside.keepBall(x - tracker.bounds.center, direction, tracker.bounds.radius);
            if (inside.isEmpty() || inside.leave <= inside.slack) return {};
        }
        const Stretch stretch = hasMatter ? tracker.matter.stretchFrom(x, direction)
                                          : tracker.matter.convexStretchFrom(x, direction);
        return {stretch.region, std::fmin(stretch.length, inside.leave)};
    }

    /// Applies a thin medium's loss and deflection to the integrator's result `next`, if they are small and
    /// no hard collision comes first. Otherwise the track is made ready to leave the chord.
    GYRO_OUT_OF_LINE bool nudge(Track& track, Start& next, double room, double life, EventRng& rng,
                                SubstepResult& result) const {
        Particle& particle = track.particle;
        const Substep& substep = result.substep;
        if (!track.hasMetMatter) {
            particle.random = {rng.bits()};
            particle.freePaths = particle.random.exponential();
            particle.kind = kind;
            track.hasMetMatter = true;
        }
        particle.region = static_cast<std::int16_t>(result.region);
        particle.chord = static_cast<float>(room);
        particle.energy = substep.kinetic * restEnergy;
        // The plan is for a little more than the substep, so that the rounding of its length does not matter.
        const auto path = static_cast<float>(result.path);
        const StepPlan plan =
            tracker.planInMatter(particle, 1.001F * static_cast<float>(substep.duration), 0);
        const double energy = kineticOf(next.u) * restEnergy;
        const auto [draw, along] = particle.random.pair();
        const float loss =
            plan.stopping > 0 ? straggled(plan.stopping * path, plan.straggling * path, draw) : 0;
        const float drop = plan.scattering * path;
        const bool losesEnergy = tracker.rules.losesEnergy;
        const bool isGentle = !losesEnergy || (plan.stopping * path < kGentleLoss * energy && loss < energy);
        const bool isWhole = room >= substep.length * (1 + 1e-9) || kind == ParticleKind::Photon;
        if (!(plan.endsTime && isWhole && isGentle && drop < kGentleDrop) || tracker.isCutOff(particle)) {
            particle.energy = kineticOf(track.u) * restEnergy;
            particle.direction = vecCast<float>(unit(track.u, {1, 0, 0}));
            particle.region = Particle::kUnlocated;
            track.isOffChord = true;
            return false;
        }

        particle.freePaths = atLeast(particle.freePaths - plan.rate * path, 0);
        const double kept = life < substep.length ? life / substep.length : 1;
        const double radiated = tracker.rules.follows ? 0 : loss * plan.radiativeShare * kept;
        result.legs[result.legCount++] = {substep.from,
                                          vecCast<float>(substep.direction),
                                          static_cast<float>(substep.duration * kept),
                                          substep.length * kept,
                                          particle.timeLeft,
                                          particle.energy,
                                          particle.energy,
                                          loss * kept - radiated,
                                          radiated,
                                          0,
                                          result.region};
        result.path *= kept;
        if (kind == ParticleKind::Photon) return true;

        const Vec3d before = unit(next.u);
        const auto [spread, turns] = particle.random.pair();
        const double deflection = -drop * quickLog(spread);
        const Vec3d after = onCone(before, 1 - std::fmax(deflection, 0.0), Azimuth::of(turns));
        next = {next.x + (after - before) * (substep.length * along),
                after * momentumFor((energy - (losesEnergy ? loss : 0)) / restEnergy)};
        particle.lost += losesEnergy ? loss : 0;
        track.isNudged = true;
        return true;
    }
};

}  // namespace gyro
