#pragma once

#include "sim/detect/hit.hpp"
#include "sim/detect/path_piece.hpp"
#include "sim/emission/walk_context.hpp"
#include "sim/field/electrodes/conductors.hpp"
#include "sim/particles/life_cycle.hpp"

namespace gyro {

struct DetectorView : Screen {
    Int3 pixels;
    std::size_t firstCount = 0;  ///< Where its counts begin among those of all detectors.

    GYRO_HOST_DEVICE Surface surface() const {
        return {solid.center, solid.rotation.z, solid.shape == Shape::Sphere ? solid.half.x : 0};
    }
};

/// Where and when a particle is absorbed in this round.
struct Stop {
    Start place;
    double time;
};

/// Finds where the particles' paths in one round cross detectors and enter electrodes. It changes no
/// particle, so it can be run again if the hits do not fit.
///
/// With `kThroughMatter`, it takes the same substeps that Emission is about to take, with the same random
/// numbers.
template <bool kThroughMatter>
struct FindCrossings {
    ParticleView particles;
    ActiveList active;
    const Vec3d *startX, *startU;
    Force force;
    Interval step;
    LifeRules life;
    bool isGuided;
    const DetectorView* detectors;
    int detectorCount;
    ConductorsView conductors;
    std::int64_t firstId;
    std::int32_t source, pdg;
    double restEnergy;  ///< In eV.
    WalkContext walk;   ///< Used only through matter.

    Hit* hits;
    std::size_t room;
    std::uint64_t* hitCount;
    std::uint64_t* startsInside;  ///< A flag for a particle that starts inside an electrode.
    double*
        timesLeft;  ///< By particle: how much of its flight is left when it stops; negative if it does not.
    Stop* stops;

    /// A piece with its clock.
    struct TimedPiece {
        PathPiece piece;
        double start, duration;
        bool isStraight;
    };

    GYRO_HOST_DEVICE void operator()(std::size_t slot) const {
        const std::size_t i = active[slot];
        timesLeft[i] = -1;
        const double flight = step.flightOf(particles, i);
        if (flight == 0) return;
        const double end = step.end - step.lagOf(i);
        const Start last{particles.x[i], particles.u[i]};
        TimedPiece leg{isGuided ? PathPiece::straight({startX[i], startU[i]}, last)
                                : PathPiece::curved({startX[i], startU[i]}, last, step.direction * flight),
                       end - flight, flight, isGuided};
        if constexpr (kThroughMatter) {
            if (walk.mayMeetRegion(i) && followTransport(i, last, end)) return;
        }
        scan(i, leg, end);
    }

    /// False, with nothing done, if no matter changes the integrator's path.
    GYRO_HOST_DEVICE bool followTransport(std::size_t i, const Start& last, double end) const {
        const Transport& transport = walk.transport;
        SubstepResult result;
        GYRO_KEEP_ROLLED
        for (int pass = 0; pass < 2; ++pass) {
            Track track = walk.trackOf(i);
            for (std::uint64_t substep = walk.trackCounters[i].substeps; track.isMoving(); ++substep) {
                const Start before{track.particle.x, track.u};
                const double start = end - track.particle.timeLeft;
                EventRng rng(walk.maker.seed, Purpose::Substep, walk.firstStream + i, substep);
                const bool isOnChord =
                    !track.isOffChord && transport.followChord(track, last, rng, result, kThroughMatter);
                if (pass == 0 && (track.isOffChord || track.isNudged)) break;
                if (pass == 0) continue;
                if (!isOnChord) transport.fly(track, walk.fieldAt(i), result);
                if (isOnChord ? scanStraight(i, before, {track.particle.x, track.u}, start,
                                             result.substep.duration, end)
                              : scanLegs(i, result, end))
                    return true;
            }
            if (!track.isOffChord && !track.isNudged) return false;
        }
        return true;
    }

    GYRO_HOST_DEVICE bool scanLegs(std::size_t i, const SubstepResult& result, double end) const {
        for (int index = 0; index < result.legCount; ++index) {
            const Leg& leg = result.legs[index];
            const auto momentumAt = [&](double energy) {
                return Vec3d{momentumFor(energy / walk.transport.restEnergy), 0, 0};
            };
            if (leg.length > 0 && scanStraight(i, {leg.from, momentumAt(leg.before)},
                                               {leg.at(leg.length), momentumAt(leg.after)},
                                               end - leg.timeLeft, leg.duration, end))
                return true;
        }
        return false;
    }

    /// Only the sizes of the two momenta count, as a deflection comes at the end of a piece.
    GYRO_OUT_OF_LINE bool scanStraight(std::size_t i, const Start& from, const Start& to, double start,
                                       double duration, double end) const {
        const Vec3d heading = unit(to.x - from.x);
        return scan(i,
                    {PathPiece::straight({from.x, heading * length(from.u)}, {to.x, heading * length(to.u)}),
                     start, duration, true},
                    end);
    }

    /// Tells whether the particle stops on this leg.
    GYRO_HOST_DEVICE bool scan(std::size_t i, const TimedPiece& leg, double end) const {
        const PathPiece& piece = leg.piece;
        const bool isNewborn = piece.from.x == particles.birth[i].x;
        double stop = conductors.count > 0 ? entryIntoElectrode(piece, isNewborn) : kInfinity;
        if (!isAlive(i, leg, stop)) stop = kInfinity;
        // The first pass finds where it stops, and the second what it has crossed until then.
        GYRO_KEEP_ROLLED
        for (int pass = 0, crossed = 0; pass < 2 && (pass == 0 || crossed > 0); ++pass) {
            for (int d = 0; d < detectorCount; ++d) {
                const DetectorView& detector = detectors[d];
                const double slack =
                    isNewborn ? 1e-12 * (taxicabLength(detector.solid.half) + taxicabLength(piece.from.x))
                              : 0;
                detector.surface().forEachCrossing(piece, slack, [&](double s) {
                    if (s > stop + Screen::kTie || !isAlive(i, leg, s)) return false;
                    if (!detector.covers(piece.positionAt(s))) return true;
                    ++crossed;
                    if (pass == 0 && detector.absorbs) stop = std::fmin(stop, s);
                    if (pass == 1) record(i, d, leg, s);
                    return !detector.absorbs;
                });
            }
        }
        if (stop > 1) return false;
        stops[i] = {stateAt(i, leg, stop), leg.start + stop * leg.duration};
        timesLeft[i] = std::fmax(0.0, end - stops[i].time);
        return true;
    }

    /// Past its lifetime or its bounds a particle meets nothing more, although it only ends with the round.
    GYRO_HOST_DEVICE bool isAlive(std::size_t i, const TimedPiece& leg, double s) const {
        return s <= 1 && leg.start + s * leg.duration - particles.birth[i].time <= life.lifetime &&
               length(leg.piece.positionAt(s) - life.center) <= life.bounds * (1 + 1e-12);
    }

    /// The parameter at which the piece's chord enters an electrode that stops particles; infinite if it does
    /// not.
    GYRO_HOST_DEVICE double entryIntoElectrode(const PathPiece& piece, bool isNewborn) const {
        const Vec3d from = piece.from.x;
        const Vec3d direction = unit(piece.to.x - from, {1, 0, 0});
        const double chord = length(piece.to.x - from);
        if (!isNewborn && !conductors.mayMeet(from, direction, chord)) return kInfinity;
        // A particle may start on a surface, as on a cathode, and rounding may put it just inside.
        const double head = isNewborn ? 1e-9 * (taxicabLength(from) + chord) : 0;
        if (chord <= head) return kInfinity;
        const double distance =
            conductors.distanceToElectrode(from + direction * head, direction, chord - head, true);
        if (distance == 0 && isNewborn) raiseFlag(*startsInside);
        if (distance == 0 || distance == kInfinity) return distance;
        return bisect(0, 1, 52, [&](double s) {
            return dot(piece.positionAt(s) - from, direction) >= head + distance;
        });
    }

    /// The energy follows the work of E, so it is exact in a uniform field.
    GYRO_HOST_DEVICE Start stateAt(std::size_t i, const TimedPiece& leg, double s) const {
        const auto& [from, to, firstSlope, lastSlope] = leg.piece;
        const Vec3d x = leg.piece.positionAt(s);
        const double work = dot(force.at(i).electric, x - from.x - (to.x - from.x) * s) / kLightSpeed;
        const double kinetic = kineticOf(from.u) * (1 - s) + kineticOf(to.u) * s + work;
        const Vec3d heading =
            leg.isStraight ? from.u * (1 - s) + to.u * s : leg.piece.slopeAt(s) * step.direction;
        return {x, unit(heading, unit(from.u)) * momentumFor(std::fmax(kinetic, 0.0))};
    }

    GYRO_HOST_DEVICE void record(std::size_t i, int detector, const TimedPiece& leg, double s) const {
        const std::uint64_t place = fetchAdd(*hitCount, 1);
        if (place >= room) return;
        const Start state = stateAt(i, leg, s);
        const double time = leg.start + s * leg.duration;
        hits[place] = {firstId + static_cast<std::int64_t>(i),
                       source,
                       detector,
                       time,
                       time - particles.birth[i].time,
                       state.x,
                       unit(state.u),
                       kineticOf(state.u) * restEnergy,
                       1,
                       0,
                       pdg};
    }
};

struct KeepPathStart {
    ParticleView particles;
    ActiveList active;
    Vec3d *startX, *startU;

    GYRO_HOST_DEVICE void operator()(std::size_t slot) const {
        startX[active[slot]] = particles.x[active[slot]];
        startU[active[slot]] = particles.u[active[slot]];
    }
};

struct StopParticle {
    ParticleView particles;
    ActiveList active;
    const double* timesLeft;
    const Stop* stops;
    double* lags;  ///< It may be null.

    GYRO_HOST_DEVICE void operator()(std::size_t slot) const {
        const std::size_t i = active[slot];
        if (timesLeft[i] < 0) return;
        particles.x[i] = stops[i].place.x;
        particles.u[i] = stops[i].place.u;
        particles.status[i] = Status::Stopped;
        particles.endTime[i] = stops[i].time;
        if (lags != nullptr) lags[i] = 0;
    }
};

}  // namespace gyro
