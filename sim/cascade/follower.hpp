// The state of a cascade in a device's memory.
//
// Each lane follows one particle at a time, and keeps those that wait on a stack of its own. It always goes
// on with the particle that has the least energy, so the stack is never deeper than the number of times that
// the primary's energy can be halved. A particle's fate depends on its own state alone, so any lane may take
// it.

#pragma once

#include "sim/emission/walk_context.hpp"

namespace gyro {

/// A particle, with all that it needs to be followed by any lane.
struct alignas(16) Follower {
    Particle particle;
    RunningSums sums;
    std::uint64_t primary = 0;  ///< In its source's arrays.
    LocalField field;
    float fieldReach = 0;  ///< The path that is left before the field has to be evaluated again.
    std::uint16_t generation = 0;
    std::uint16_t stepsInVacuum = 0;  ///< In a row.

    GYRO_HOST_DEVICE bool needsField() const {
        return !(fieldReach > 0) && particle.kind != ParticleKind::Photon;
    }
};

struct Lane {
    Follower follower;
    int depth = 0;  ///< Of its stack.
    bool isBusy = false;
};

/// The words that come back after each launch. All but the last two are counters from which lanes take
/// tickets.
struct CascadeProgress {
    std::uint64_t primaries = 0, spares = 0;
    std::uint64_t bursts = 0, hits = 0;
    std::uint64_t busy = 0, stacked = 0;  ///< Lanes with work left, and the particles on their stacks.
};

/// A piece of a track, for the picture.
struct TrackSegment {
    Vec3d from;
    double time;
    Vec3f chord;
    float duration;
    ParticleKind kind;
};

struct TrackCounts {
    std::uint64_t segments;
    std::uint64_t byKind[4];  // NOLINT(modernize-avoid-c-arrays): std::array has no device functions.
};

/// The ring that the tracks of a source's first few primaries go into, from the place `next` on. One step
/// fills it once at most.
struct TrackSink {
    TrackSegment* segments = nullptr;
    TrackCounts* counts = nullptr;
    std::size_t next = 0, room = 0, primaries = 0;
    float shortest = 0;  ///< Shorter legs are thinned out, and drawn at this length.

    GYRO_HOST_DEVICE void add(const Leg& leg, const Particle& particle, double stepEnd) const {
        constexpr std::uint64_t kPurpose = 0x7AC4;
        const auto length = static_cast<float>(leg.length);
        if (length <= shortest * particle.random.aside(kPurpose).uniform()) return;
        const std::uint64_t place = fetchAdd(counts->segments, 1);
        fetchAdd(counts->byKind[static_cast<int>(particle.kind)], 1);
        if (place < room)
            segments[(next + place) % room] = {leg.from, stepEnd - leg.timeLeft,
                                               leg.heading * atLeast(length, shortest), leg.duration,
                                               particle.kind};
    }
};

}  // namespace gyro
