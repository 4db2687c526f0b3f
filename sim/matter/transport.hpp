// Carries a primary through one step, a substep at a time.
//
// The integrator has already moved it through the field. As long as nothing changes that, the substeps follow
// the chord from the step's start to its end. Once matter slows or deflects it in earnest, it leaves the
// chord, and flies the rest of the step in substeps of its own, in the field that the step last evaluated.

#pragma once

#include "sim/matter/secondary.hpp"
#include "sim/particles/source.hpp"
#include "sim/push/integrators.hpp"

namespace gyro {

/// A primary between two substeps. All that follows depends on this alone.
struct Track {
    Vec3d x, u;
    double timeLeft = 0;
    double timeLeftAtDeath = 0;  ///< Positive if its lifetime ends within this step.
    double traversed = 0;        ///< Radiation lengths in its present life.
    double afterHinge = 0;       ///< The length of the substep that completes a deflection; 0 if none is due.
    double lost = 0;             ///< To matter in this step, in rest energies.
    std::uint64_t offChord = 0;
};

/// A substep, and what matter took on it.
struct SubstepResult {
    Substep substep;
    int region = -1;
    double path = 0;  ///< Along the orbit, which is a little longer than its chord.
    double deposited = 0, radiated = 0;
};

/// What acts on one primary in this step.
struct LocalField {
    Vec3d b;
    Force force;
};

struct Transport {
    /// A deflection stands for a path that takes at most this much of the energy, and that has at most this
    /// variance of the angle. No substep turns by more than this many radians in the field.
    static constexpr double kMaxLoss = 0.15, kMaxVariance = 0.08, kMaxBend = 0.02;
    /// Limits below which a whole step in one material is a small correction to the integrator's.
    static constexpr double kGentleLoss = 0.01, kGentleVariance = 0.005;
    /// Bending and scattering cut a step into no more substeps than this.
    static constexpr double kMaxSubsteps = 4096;

    MatterView matter;
    Force forces;
    double stepEnd = 0, stepLength = 0;
    Vec3d boundsCenter;
    double bounds = kInfinity, lifetime = kInfinity;
    bool losesEnergy = true, scatters = true, positron = false;

    /// `end` is where the integrator left the primary.
    GYRO_HOST_DEVICE SubstepResult advance(Track& track, const Start& end, const LocalField& field,
                                           EventRng& rng) const {
        SubstepResult result;
        if ((!matter.hasMatter || track.offChord == 0) && followChord(track, end, rng, result)) return result;
        track.offChord = 1;
        return fly(track, field, rng);
    }

    /// Past its bounds or its lifetime a primary meets nothing more, although it only ends with the step.
    GYRO_HOST_DEVICE Stretch stretchAhead(const Track& track, Vec3d direction, double speed) const {
        double life = kInfinity;
        if (track.timeLeftAtDeath > 0) {
            if (track.timeLeft <= track.timeLeftAtDeath + 1e-12 * stepLength) return {};
            life = speed * (track.timeLeft - track.timeLeftAtDeath);
        }
        if (bounds < kInfinity) {
            Span inside{0x1p-48 * (bounds + length(boundsCenter))};
            inside.keepBall(track.x - boundsCenter, direction, bounds);
            if (inside.isEmpty() || inside.leave <= inside.slack) return {};
            life = std::fmin(life, inside.leave);
        }
        const Stretch stretch = matter.stretchFrom(track.x, direction);
        return {stretch.region, life > 0 ? std::fmin(stretch.length, life) : stretch.length};
    }

    /// False, with nothing done, where matter takes the primary off the chord.
    GYRO_HOST_DEVICE bool followChord(Track& track, const Start& end, EventRng& rng,
                                      SubstepResult& result) const {
        const double chord = length(end.x - track.x);
        const Vec3d direction = chord > 0 ? (end.x - track.x) * (1 / chord) : Vec3d{1, 0, 0};
        const Stretch stretch = stretchAhead(track, direction, chord / track.timeLeft);
        const double share = stretch.length < chord ? stretch.length / chord : 1;
        const Substep substep{track.x, direction, chord * share, stepEnd - track.timeLeft,
                              track.timeLeft * share};
        Track next = track;
        next.x = end.x;
        next.u = end.u;
        next.timeLeft = 0;
        result = {substep, stretch.region};
        if (share < 1 || stretch.region >= 0) {
            const double before = length(track.u);
            const double after = before + (length(end.u) - before) * share;
            if (share < 1) {
                next.x = track.x + direction * substep.length;
                next.u = unit(track.u + (end.u - track.u) * share, direction) * after;
                next.timeLeft = track.timeLeft - substep.duration;
            }
            if (stretch.region >= 0) {
                result.substep.kinetic = kineticOf({(before + after) / 2, 0, 0});
                result.path =
                    std::fmax(substep.length, kLightSpeed * std::sqrt(betaSquared(result.substep.kinetic)) *
                                                  substep.duration);
            }
        }
        if (isMatter(stretch.region)) {
            const Medium& medium = matter.regions[stretch.region].medium;
            const Losses losses = matter.lossesIn(medium, result.substep.kinetic, positron);
            result.deposited = losses.collision * result.path;
            result.radiated = losses.radiative * result.path;
            if ((losesEnergy || scatters) && !(share == 1 && nudge(next, medium, result, rng))) return false;
        }
        track = next;
        return true;
    }

    /// Applies a thin medium's loss and deflection to the integrator's result, if they are small.
    GYRO_HOST_DEVICE bool nudge(Track& track, const Medium& medium, const SubstepResult& result,
                                EventRng& rng) const {
        const double loss = losesEnergy ? result.deposited + result.radiated : 0;
        const double thickness = result.path * medium.perRadiationLength;
        const double variance = scatters ? varianceOver(track, thickness, result.substep.kinetic) : 0;
        const double tau = kineticOf(track.u);
        if (!(loss < kGentleLoss * tau && variance < kGentleVariance) || (losesEnergy && tau <= kSlowest))
            return false;
        const Vec3d before = unit(track.u);
        const Vec3d after = scatters ? deflected(before, variance, rng) : before;
        track.x += (after - before) * (result.substep.length * rng.uniform());
        track.u = after * momentumFor(tau - loss);
        track.lost += loss;
        track.traversed += thickness;
        return true;
    }

    GYRO_HOST_DEVICE SubstepResult fly(Track& track, const LocalField& field, EventRng& rng) const {
        const Vec3d direction = unit(track.u, {1, 0, 0});
        const double momentum = length(track.u);
        const double speed = length(velocityOf(track.u));
        const Stretch stretch = stretchAhead(track, direction, speed);
        const double turning =
            std::fabs(field.force.chargeOverMass) * length(field.b) / lorentzFactor(track.u) +
            length(field.force.electric) / std::fmax(momentum, 1e-30);
        const double longest =
            std::fmin(track.timeLeft, std::fmax(kMaxBend / turning, stepLength / kMaxSubsteps));
        const bool reaches = stretch.length < speed * longest;
        SubstepResult result{
            {track.x, direction, reaches ? stretch.length : speed * longest, stepEnd - track.timeLeft,
             reaches ? stretch.length / speed : longest, kineticOf(track.u)},
            stretch.region};

        double variance = 0;
        if (isMatter(stretch.region)) {
            variance = shortenInMatter(track, result, rng);
        } else {
            track.afterHinge = 0;
        }
        result.path = result.substep.length;
        finishSubstep(track, result, field);
        if (variance > 0) track.u = deflected(unit(track.u, direction), variance, rng) * length(track.u);
        return result;
    }

    /// Cuts a substep down to what the matter allows, and works out its losses. Returns the variance of the
    /// deflection at its end.
    ///
    /// A deflection comes at a random point of the path that it stands for (the random hinge), which gives
    /// the right mean sideways shift and the right excess of path over depth.
    GYRO_HOST_DEVICE double shortenInMatter(Track& track, SubstepResult& result, EventRng& rng) const {
        const Medium& medium = matter.regions[result.region].medium;
        Substep& substep = result.substep;
        const double tau = substep.kinetic;
        const double room = substep.length;
        if (room == 0) return 0;
        Losses losses = matter.lossesIn(medium, tau, positron);
        const bool isSpent = losesEnergy && tau <= kSlowest;
        if (isSpent) losses.collision *= 2;  // Loss falls as 1/T, which halves the range that is left.
        const double loss = losses.collision + losses.radiative;

        double thickness = 0;
        if (isSpent) {
            substep.length = std::fmin(room, tau / loss);
        } else if (track.afterHinge > 0) {
            // It goes a little farther to reach a surface, or ever shorter substeps would creep up on that.
            substep.length = room < 1.1 * track.afterHinge ? room : track.afterHinge;
            track.afterHinge = 0;
        } else {
            if (losesEnergy) substep.length = std::fmin(room, maxLossIn(medium, tau) / loss);
            if (scatters) {
                const double wide =
                    kMaxVariance / (scatteringStrength(tau) * medium.perRadiationLength * 0.7);
                // The end of a long track is not worth following closely.
                const double shortest =
                    losesEnergy
                        ? std::fmax(0.01 * tau / loss, 0.004 * track.traversed / medium.perRadiationLength)
                        : room / substep.duration * stepLength / kMaxSubsteps;
                const double whole = std::fmin(substep.length, std::fmax(wide, shortest));
                thickness = whole * medium.perRadiationLength;
                substep.length = whole * rng.uniform();
                track.afterHinge = whole - substep.length;
            }
        }
        substep.duration *= substep.length / room;

        if (losesEnergy) substep.kinetic = tau - loss * substep.length / 2;
        if (losesEnergy && !isSpent) losses = matter.lossesIn(medium, substep.kinetic, positron);
        if (losesEnergy && substep.length < room)
            substep.duration *= std::sqrt(betaSquared(tau) / betaSquared(substep.kinetic));
        result.deposited = isSpent && substep.length < room ? tau : losses.collision * substep.length;
        result.radiated = losses.radiative * substep.length;
        if (thickness == 0) return 0;
        const double middle = losesEnergy ? tau - loss * (substep.length + track.afterHinge) / 2 : tau;
        const double variance = varianceOver(track, thickness, middle);
        track.traversed += thickness;
        return variance;
    }

    /// Cherenkov light fades to nothing at its threshold, so substeps shorten as they near that.
    GYRO_HOST_DEVICE static double maxLossIn(const Medium& medium, double tau) {
        if (!medium.emits(static_cast<int>(Process::Cherenkov))) return kMaxLoss * tau;
        const double excess = tau - (1 / std::sqrt(1 - 1 / square(medium.refractiveIndex)) - 1);
        return excess > 0 ? std::fmin(kMaxLoss * tau, std::fmax(excess / 2, 1e-3 * tau)) : kMaxLoss * tau;
    }

    /// Moves to the substep's end, turns in the field, and pays the losses.
    GYRO_HOST_DEVICE void finishSubstep(Track& track, SubstepResult& result, const LocalField& field) const {
        const Substep& substep = result.substep;
        const double tau = kineticOf(track.u);
        const Vec3d kick = field.force.electric * (substep.duration / 2);
        const double halfTurn =
            field.force.chargeOverMass * substep.duration / 2 / lorentzFactor(track.u + kick);
        track.u = borisRotate(track.u + kick, field.b * halfTurn) + kick;
        track.x += substep.direction * substep.length;
        track.timeLeft = std::fmax(0.0, track.timeLeft - substep.duration);
        if (!losesEnergy || !isMatter(result.region)) return;

        const double available =
            tau + dot(field.force.electric, substep.direction) * substep.length / kLightSpeed;
        const double loss = result.deposited + result.radiated;
        const CollisionLoss& collisions = matter.regions[result.region].medium.collisions;
        if (loss < std::fmin(tau, available)) {
            track.u = unit(track.u, substep.direction) * momentumFor(available - loss);
        } else if (length(field.force.electric) / kLightSpeed <= 2 * collisions.at(kSlowest, positron)) {
            result.deposited = std::fmax(0.0, available - result.radiated);
            track.u = {};
            track.timeLeft = 0;
        } else {
            // The electric field is stronger than the drag, so this is a turning point and no stop.
            result.deposited = result.radiated = 0;
        }
        track.lost += result.deposited + result.radiated;
    }

    GYRO_HOST_DEVICE bool isMatter(int region) const {
        return matter.hasMatter && region >= 0 && matter.regions[region].medium.isMatter();
    }

    GYRO_HOST_DEVICE static double varianceOver(const Track& track, double thickness, double tau) {
        return scatteringStrength(tau) *
               (highlandPath(track.traversed + thickness) - highlandPath(track.traversed));
    }

    /// Fisher's distribution, which is Gaussian for a small variance and even over the sphere for a large
    /// one.
    GYRO_HOST_DEVICE static Vec3d deflected(Vec3d direction, double variance, EventRng& rng) {
        if (!(variance > 0)) return direction;
        const double drop = std::fmin(2.0, -variance * std::log1p(rng.uniform() * std::expm1(-2 / variance)));
        return direction * (1 - drop) +
               across(direction, Azimuth::of(rng.uniform())) * std::sqrt(drop * (2 - drop));
    }

    /// The mean number of secondaries that one process emits on a passage.
    GYRO_HOST_DEVICE double meanOf(Process process, const SubstepResult& result) const {
        const Region& region = matter.regions[result.region];
        const Medium& medium = region.medium;
        const Substep& substep = result.substep;
        switch (process) {
            case Process::Xray: return matter.xrayRate(medium, substep.kinetic) * result.path;
            case Process::Bremsstrahlung:
                return result.radiated > 0 ? result.radiated / meanBremsstrahlungPhoton(substep.kinetic) : 0;
            case Process::Air: return medium.airYield * result.deposited;
            case Process::Scintillation: return medium.lightYield * result.deposited;
            case Process::Cherenkov:
                return cherenkovRate(substep.kinetic, medium.refractiveIndex) * result.path;
            default: break;
        }
        if (region.voxels.rates == nullptr) return medium.rate * result.path;
        const Vec3d middle = region.solid.toBody(substep.from + substep.direction * (substep.length / 2));
        return region.voxels.at(middle, region.solid.half) * result.path;
    }
};

}  // namespace gyro
