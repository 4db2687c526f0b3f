// How a walk's records get their places in the buffer. Each loop runs one round: it takes up some primaries,
// and suspends those that find no room. recorder.cpp drains the buffer between rounds.

#pragma once

#include "sim/compute/launch_settings.hpp"
#include "sim/compute/scan.hpp"
#include "sim/emission/walk.hpp"
#include "sim/particles/particle_store.hpp"

namespace gyro {

/// The primaries of one launch: in the first round all active ones, and later some of those that were
/// suspended.
struct Round {
    WalkContext context;
    ActiveList primaries;
    bool resumes;               ///< False in the first round.
    std::uint64_t* unfinished;  ///< For each of them: 1 if it was suspended, else 0.
    std::uint64_t* anyUnfinished;

    /// False if the primary has nothing to do.
    GYRO_HOST_DEVICE bool begin(std::size_t slot) const {
        unfinished[slot] = 0;
        return resumes || context.mayMeetRegion(primaries[slot]);
    }

    template <bool kIsLean = false>
    GYRO_HOST_DEVICE Walk<kIsLean> walkAt(std::size_t slot) const {
        return {context, primaries[slot], resumes};
    }

    GYRO_HOST_DEVICE void suspend(std::size_t slot, const auto& walk, std::uint64_t next) const {
        walk.suspend(next);
        unfinished[slot] = 1;
        raiseFlag(*anyUnfinished);
    }
};

/// Flags the primaries that need a walk, and does all that a walk would do for the others. Listed apart, the
/// few that meet a thin foil fill whole warps, and do not each keep a warp waiting.
struct FlagWalkers {
    WalkContext context;
    ActiveList primaries;
    std::uint64_t* flags;

    GYRO_HOST_DEVICE void operator()(std::size_t slot) const {
        const std::size_t i = primaries[slot];
        flags[slot] = 0;
        if (!context.mayMeetRegion(i)) return;
        const Vec3d from = context.startX[i];
        const Vec3d to = context.particles.x[i];
        const Tracker::Ball& bounds = context.transport.tracker.bounds;
        const auto isWellInside = [&](Vec3d x) {
            return dot(x - bounds.center, x - bounds.center) < 0.999 * square(bounds.radius);
        };
        const bool livesOn = !(context.trackOf(i).timeLeftAtDeath > 0) &&
                             (bounds.radius == kInfinity || (isWellInside(from) && isWellInside(to)));
        if (livesOn && !context.matter().isNearAnyRegion(from, to)) {
            ++context.trackCounters[i].substeps;
        } else {
            flags[slot] = 1;
        }
    }
};

/// `atomic`, and with more than one tape, `tapes`: each record takes a ticket from its tape's counter.
struct WriteToTapes {
    Round round;
    Secondary* records;
    std::uint64_t* counters;
    std::uint64_t firstTicket;
    std::size_t tapes, tapeLength;
    std::uint64_t largestBurst;  ///< A larger one is left for a later round.

    template <bool kIsLean = false>
    GYRO_HOST_DEVICE void operator()(std::size_t slot) const {
        if (!round.begin(slot)) return;
        const std::size_t tape = slot % tapes;
        Walk<kIsLean> walk = round.walkAt<kIsLean>(slot);
        while (walk.findBurst()) {
            const std::uint64_t place =
                walk.leftInBurst() <= largestBurst ? fetchAdd(counters[tape], 1) - firstTicket : tapeLength;
            if (place >= tapeLength) return round.suspend(slot, walk, walk.next());
            records[tape * tapeLength + place] = walk.takeRecord();
        }
        walk.commit();
    }
};

/// Turns the tapes' counters into the numbers of records on them.
struct MeasureTape {
    std::uint64_t* counters;
    std::uint64_t firstTicket, tapeLength;

    GYRO_HOST_DEVICE void operator()(std::size_t tape) const {
        counters[tape] = lesser(counters[tape] - firstTicket, tapeLength);
    }
};

/// Writes at most `room` records, and tells whether the walk has ended.
GYRO_HOST_DEVICE bool fillSlot(auto& walk, Secondary* slot, std::uint64_t room, std::uint64_t& written) {
    for (written = 0; walk.findBurst(); ++written) {
        if (written == room) return false;
        slot[written] = walk.takeRecord();
    }
    return true;
}

/// `suspend`: each primary has a slot of its own, and there is no counter to share.
struct WriteToSlots {
    Round round;
    Secondary* records;
    std::uint64_t* filled;
    std::size_t slotLength;

    template <bool kIsLean = false>
    GYRO_HOST_DEVICE void operator()(std::size_t slot) const {
        filled[slot] = 0;
        if (!round.begin(slot)) return;
        Walk<kIsLean> walk = round.walkAt<kIsLean>(slot);
        if (fillSlot(walk, records + slot * slotLength, slotLength, filled[slot])) return walk.commit();
        round.suspend(slot, walk, walk.next());
    }
};

/// `cache`: each thread collects a few records, and a warp takes one ticket for all of its threads'. The two
/// back ends have a loop each, as only a GPU has warps; this is what they share.
struct WriteThroughCaches {
    static constexpr unsigned kCached = 3;

    Round round;
    Secondary* records;
    std::uint64_t* counter;
    std::uint64_t firstTicket;
    std::size_t capacity;

    /// How many of the `cached` records that are due at `place` fit.
    GYRO_HOST_DEVICE std::uint64_t roomAt(std::uint64_t place, std::uint64_t cached) const {
        return place < capacity ? lesser(cached, capacity - place) : 0;
    }

    /// After a flush. Tells whether the thread goes on.
    GYRO_HOST_DEVICE bool settle(std::size_t slot, auto& walk, bool ended, std::uint64_t leftOver) const {
        if (leftOver > 0) {
            round.suspend(slot, walk, walk.next() - leftOver);
        } else if (ended) {
            walk.commit();
        }
        return leftOver == 0 && !ended;
    }
};

/// The first pass of `count`. A primary that emits is suspended before its first record.
struct CountRecords {
    Round round;
    std::uint64_t* counts;

    template <bool kIsLean = false>
    GYRO_HOST_DEVICE void operator()(std::size_t slot) const {
        if (!round.begin(slot)) return;
        Walk<kIsLean> walk = round.walkAt<kIsLean>(slot);
        const std::uint64_t first = walk.next();
        while (walk.findBurst()) walk.takeBurst();
        counts[round.primaries[slot]] = walk.next() - first;
        if (walk.next() == first) return walk.commit();
        round.suspend(slot, walk, first);
    }
};

/// The records [first, end) of a sequence whose owners begin at `offsets`.
struct RecordWindow {
    const std::uint64_t* offsets;
    std::size_t owners;
    std::uint64_t first, end;
};

/// The second pass of `count`: each primary replays its walk, into the places that the scan gave it.
struct ReplayRecords {
    WalkContext context;
    const std::uint64_t* listed;
    RecordWindow window;
    Secondary* records;

    template <bool kIsLean = false>
    GYRO_HOST_DEVICE void operator()(std::size_t offset) const {
        const std::size_t owner = ownerOf(window.first, window.offsets, 0, window.owners) + offset;
        if (owner >= window.owners || window.offsets[owner] >= window.end) return;
        const std::uint64_t start = offset == 0 ? window.first : window.offsets[owner];
        Walk<kIsLean> walk(context, listed[owner], true);
        std::uint64_t written = 0;
        if (fillSlot(walk, records + (start - window.first), window.end - start, written))
            return walk.commit();
        walk.suspend(walk.next());
    }
};

/// The first pass of `balanced`: notes each burst and its size, however large.
///
/// The list grows both ways from `middle`: down with large bursts while there is room, and up with all
/// others. Mixed, the reads of the small ones would be strewn among the writes of the large ones, which costs
/// a GPU's memory 7% of its speed.
struct NoteBursts {
    static constexpr std::uint64_t kLarge = 256;

    Round round;
    Burst* bursts;
    std::uint64_t* sizes;
    std::uint64_t *upwards, *downwards;  ///< The counters.
    std::uint64_t firstTicket;           ///< Of the one upwards.
    std::size_t middle, capacity;

    GYRO_HOST_DEVICE std::uint64_t takePlace(std::uint64_t size) const {
        const std::uint64_t below = size >= kLarge ? fetchAdd(*downwards, 1) : middle;
        return below < middle ? middle - 1 - below : middle + (fetchAdd(*upwards, 1) - firstTicket);
    }

    template <bool kIsLean = false>
    GYRO_HOST_DEVICE void operator()(std::size_t slot) const {
        if (!round.begin(slot)) return;
        Walk<kIsLean> walk = round.walkAt<kIsLean>(slot);
        // With findBurst(), a lane that has found one would wait for the others to end their steps.
        while (walk.proceed()) {
            if (!walk.hasBurst()) continue;
            const std::uint64_t place = takePlace(walk.leftInBurst());
            if (place >= capacity) return round.suspend(slot, walk, walk.next());
            sizes[place] = walk.leftInBurst();
            bursts[place] = walk.takeBurst();
        }
        walk.commit();
    }
};

/// The second pass of `balanced`: one thread a secondary.
struct ExpandBursts {
    SecondaryMaker maker;
    const Burst* bursts;
    RecordWindow window;
    Secondary* records;

    GYRO_HOST_DEVICE Secondary make(std::size_t burst, std::uint64_t position) const {
        return maker(bursts[burst], bursts[burst].first + (position - window.offsets[burst]));
    }
};

/// Takes suspended primaries to the end of a step that was given up.
struct DiscardRecords {
    WalkContext context;
    const std::uint64_t* listed;

    template <bool kIsLean = false>
    GYRO_HOST_DEVICE void operator()(std::size_t slot) const {
        // `count` keeps primaries on its list after they have finished.
        if (context.trackCounters[listed[slot]].emitted > context.resumePoints[listed[slot]].next) return;
        Walk<kIsLean> walk(context, listed[slot], true);
        while (walk.findBurst()) walk.takeBurst();
        walk.commit();
    }
};

struct GatherCounts {
    const std::uint64_t* from;
    const std::uint64_t* places;
    std::uint64_t* to;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const { to[i] = from[places[i]]; }
};

struct SetCounters {
    std::uint64_t* counters;
    std::uint64_t value;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const { counters[i] = value; }
};

// The GPU's own loops, in cuda_walks.cu and cuda_expansion.cu. The walks take the scene's launch shape.
template <typename Body>
void launchWalks(Device& device, const LaunchSettings& shape, std::size_t count, const Body& body);
void launchCachedWalks(Device& device, const LaunchSettings& shape, std::size_t count,
                       const WriteThroughCaches& body);
void launchExpansion(Device& device, const ExpandBursts& body);

}  // namespace gyro
