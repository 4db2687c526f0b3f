// What the walks of all primaries in one step share, and where they keep their results.

#pragma once

#include "sim/compute/exact_sum.hpp"
#include "sim/emission/bursts.hpp"
#include "sim/emission/dose.hpp"
#include "sim/particles/particle_view.hpp"

namespace gyro {

/// What a primary keeps from step to step.
struct TrackCounters {
    std::uint64_t emitted = 0;  ///< Over all of its lives.
    std::uint64_t atBirth = 0;  ///< What `emitted` was when its present life began.
    std::uint64_t substeps = 0;
    std::uint64_t unused = 0;  ///< It has a place in checkpoints of format 1.
    std::uint64_t life = 0;
};

struct RegionSums {
    ExactSum path, deposited, radiated;  ///< Metres, and the electron's rest energies.
};

/// Where followed secondaries have taken energy, in the electron's rest energies.
struct CascadeSums {
    ExactSum escaped;  ///< What secondaries have carried away, or into detectors and electrodes.
    ExactSum
        trapped;  ///< The part of that of secondaries that were given up while they circled in the field.
    ExactSum crowded;  ///< Deposited on the spot, because a stack was full.
};

/// What a track has left in one region, until it leaves that.
struct RunningSums {
    std::int64_t region = -1;
    double path = 0, deposited = 0, radiated = 0;
};

/// A walk at the start of a substep.
struct Waypoint {
    Track track;
    std::uint64_t substep = 0;  ///< Numbers the substep's random stream.
    std::uint64_t index = 0;    ///< Of the substep's first secondary.
    RunningSums sums{};
};

/// A suspended walk. It goes on from `waypoint`, and passes over what it has already given.
struct ResumePoint {
    Waypoint waypoint;
    std::uint64_t next = 0;     ///< The first secondary that has not been written.
    std::uint64_t tallied = 0;  ///< The first substep that has not been tallied.
};

/// Where secondaries are followed, a walk ends as its primary leaves the chord, and the cascade takes over.
/// The primary's track is then in its resume point.
struct HandOver {
    std::uint64_t* primaries = nullptr;  ///< Null where secondaries are not followed.
    std::uint64_t* count = nullptr;
};

struct WalkContext {
    Transport transport;
    SecondaryMaker maker;
    ParticleView particles;
    const Vec3d *startX, *startU;  ///< As the step began.
    TrackCounters* trackCounters;
    ResumePoint* resumePoints;
    RegionSums* sums;  ///< `sumCopies` sets of them, so that threads seldom meet.
    std::size_t sumCopies;
    // These two belong to the first particle in the arrays.
    std::size_t firstId;
    std::uint64_t firstStream;
    /// `transport` keeps time as if no primary lagged, so a time that leaves the walk is corrected by this.
    Interval round;
    /// By primary: how much of its flight is left when something absorbs it. It may be null.
    const double* timesLeftAtStop = nullptr;
    Vec3d uniformElectric;
    const Vec3d* localElectric = nullptr;
    DoseView doses;
    std::uint64_t* const* pulses = nullptr;  ///< As in PulseHeights.
    HandOver handOver;

    GYRO_HOST_DEVICE const MatterView& matter() const { return transport.tracker.matter; }
    GYRO_HOST_DEVICE double flightOf(std::size_t i) const { return round.flightOf(particles, i); }

    GYRO_HOST_DEVICE LocalField fieldAt(std::size_t i) const {
        return LocalField::of(
            particles.b[i], localElectric != nullptr ? uniformElectric + localElectric[i] : uniformElectric);
    }

    /// A primary as its walk begins.
    GYRO_HOST_DEVICE Track trackOf(std::size_t i) const {
        Track track;
        track.particle.x = startX[i];
        track.particle.timeLeft = flightOf(i);
        track.u = startU[i];
        track.timeLeftAtDeath =
            transport.lifetime < kInfinity
                ? transport.stepEnd - round.lagOf(i) - particles.birth[i].time - transport.lifetime
                : -kInfinity;
        if (timesLeftAtStop != nullptr)
            track.timeLeftAtDeath = std::fmax(track.timeLeftAtDeath, timesLeftAtStop[i]);
        return track;
    }

    /// False for most primaries of most steps, which then need no walk.
    GYRO_HOST_DEVICE bool mayMeetRegion(std::size_t i) const {
        // Everything is loaded before anything is tested, which saves a GPU a trip to its memory.
        const Vec3d from = startX[i];
        const Vec3d to = particles.x[i];
        const bool touches = matter().bounds.mayTouch(from, to);
        return flightOf(i) > 0 && touches;
    }

    GYRO_HOST_DEVICE BurstMaker burstsOf(std::size_t i, const Particle& particle) const {
        Burst origin;
        origin.primary = firstId + i;
        origin.life = particles.birth[i].life;
        origin.isForced = particle.isForced;
        return {transport, transport.tracker.projectileOf(particle.kind), origin,
                transport.stepEnd - round.lagOf(i)};
    }

    GYRO_HOST_DEVICE void addSums(std::size_t i, const RunningSums& own, double weight,
                                  std::size_t thread) const {
        if (own.region < 0) return;
        const auto region = static_cast<std::size_t>(own.region);
        RegionSums& all = sums[region * sumCopies + thread % sumCopies];
        all.path.add(own.path);
        all.deposited.add(own.deposited * weight);
        all.radiated.add(own.radiated * weight);
        if (!matter().hasMatter) return;
        if (const int slot = matter().regions[region].pulseSlot; slot >= 0)
            fetchAdd(pulses[slot][i], quantaOf(own.deposited));
    }

    /// Gives a primary what matter has made of it.
    GYRO_HOST_DEVICE void settle(std::size_t i, const Particle& particle, Vec3d u) const {
        particles.x[i] = particle.x;
        particles.u[i] = u;
        const double lost = particle.lost / transport.restEnergy;
        particles.birth[i].kinetic -= lost;
        particles.birth[i].lost += static_cast<float>(lost);
        if (!particle.hasEnded) return;
        particles.status[i] = Status::Stopped;
        particles.endTime[i] = transport.stepEnd - std::fmax(particle.timeLeft, 0.0) - round.lagOf(i);
    }
};

}  // namespace gyro
