#include "sim/emission/recorder.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <optional>

#include "sim/compute/for_each.hpp"

namespace gyro {
namespace {

constexpr std::size_t kMaxBursts = std::size_t{1} << 21;
constexpr std::uint64_t kAnyBurst = std::numeric_limits<std::uint64_t>::max();
/// Up to this size, `auto` lets the thread that walks write a burst itself.
constexpr std::uint64_t kSmallBurst = 12;
/// One counter serves this many records in the time that `balanced` needs for its further launches.
constexpr std::uint64_t kFewRecords = 50'000;
constexpr std::size_t kWalksPerChunk = 32;

/// The CPU's `cache`: the walks of one warp take turns, and flush together.
void walkAsWarp(const WriteThroughCaches& body, std::size_t firstSlot, std::size_t lanes) {
    struct Lane {
        std::optional<Walk<>> walk;
        std::array<Secondary, WriteThroughCaches::kCached> cache;
        std::uint64_t cached = 0;
        bool ended = false;
    };
    thread_local std::array<Lane, kWarp> warp;
    for (std::size_t i = 0; i < lanes; ++i) {
        if (body.round.begin(firstSlot + i)) warp[i].walk.emplace(body.round.walkAt(firstSlot + i));
    }
    while (std::ranges::any_of(warp, [](const Lane& lane) { return lane.walk.has_value(); })) {
        std::uint64_t all = 0;
        for (Lane& lane : warp) {
            if (!lane.walk) continue;
            lane.ended = fillSlot(*lane.walk, lane.cache.data(), lane.cache.size(), lane.cached);
            all += lane.cached;
        }
        std::uint64_t place = fetchAdd(*body.counter, all) - body.firstTicket;
        for (std::size_t slot = firstSlot; Lane& lane : warp) {
            if (lane.walk) {
                const std::uint64_t fits = body.roomAt(place, lane.cached);
                if (fits > 0) std::copy_n(lane.cache.begin(), fits, body.records + place);
                place += lane.cached;
                if (!body.settle(slot, *lane.walk, lane.ended, lane.cached - fits)) lane.walk.reset();
            }
            ++slot;
        }
    }
}

void expand(Device& device, const ExpandBursts& body) {
    if constexpr (kCudaBuild) {
        if (device.backend() == Backend::Cuda) return launchExpansion(device, body);
    }
    const RecordWindow& window = body.window;
    dynamic_cast<CpuDevice&>(device).pool().run(
        window.end - window.first, 1024, [&](std::size_t begin, std::size_t end) {
            std::size_t burst = ownerOf(window.first + begin, window.offsets, 0, window.owners);
            for (std::size_t i = begin; i < end; ++i) {
                if (window.offsets[burst + 1] <= window.first + i) ++burst;
                body.records[i] = body.make(burst, window.first + i);
            }
        });
}

}  // namespace

std::size_t Recorder::bytesFor(std::size_t capacity) {
    return capacity * sizeof(Secondary) +
           std::min(capacity, kMaxBursts) * (sizeof(Burst) + sizeof(std::uint64_t));
}

Recorder::Recorder(Device& device, std::size_t primaries, std::size_t capacity)
    : device_(&device),
      primaries_(primaries),
      records_(device, capacity),
      bursts_(device, std::min(capacity, kMaxBursts)),
      burstSizes_(device, bursts_.size() + 1),
      flags_(device, primaries + 1),
      counts_(device, primaries + 1),
      spare_(device, primaries + 1),
      walkers_(device, primaries),
      suspended_(device, primaries),
      outcome_(device, 1) {}

std::size_t Recorder::bytesUsedBy(const Plan& plan) const {
    const std::size_t shared = records_.bytes() + flags_.bytes() + spare_.bytes() + walkers_.bytes() +
                               suspended_.bytes() + primaries_ * sizeof(ResumePoint);
    switch (plan.strategy) {
        case Strategy::Atomic:
        case Strategy::Cache: return shared;
        case Strategy::Tapes: return shared + std::min(plan.tapes, primaries_) * sizeof(std::uint64_t);
        case Strategy::Suspend:
        case Strategy::Count: return shared + counts_.bytes();
        default: return shared + bursts_.bytes() + burstSizes_.bytes();
    }
}

template <typename Body>
void Recorder::launch(std::size_t count, const Body& body) {
    ++launches_;
    forEach(*device_, count, body, 1 << 15);
}

template <typename Body>
void Recorder::walk(std::size_t count, const Body& body) {
    ++launches_;
    if constexpr (kCudaBuild) {
        if (device_->backend() == Backend::Cuda) return launchWalks(*device_, plan_.shape, count, body);
    }
    ThreadPool& pool = dynamic_cast<CpuDevice&>(*device_).pool();
    pool.run(count, std::max(count / 256, std::min(kWalksPerChunk, count / 8)),
             [&](std::size_t begin, std::size_t end) {
                 for (std::size_t i = begin; i < end; ++i) body(i);
             });
}

std::uint64_t Recorder::scanned(const Buffer<std::uint64_t>& values, std::size_t count, std::size_t first) {
    ++launches_;
    return scan(*device_, values, count, first, scanScratch_);
}

Round Recorder::beginRound(const WalkContext& context, ActiveList primaries, bool resumes) {
    outcome_.zero();
    if (plan_.firstTicket != 0) launch(1, SetCounters{&outcome_.data()->counter, plan_.firstTicket});
    return {context, primaries, resumes, flags_.data(), &outcome_.data()->anyUnfinished};
}

/// Puts the primaries that the round suspended back on the stack. This comes before any draining, so that the
/// stack is whole if that throws.
Recorder::Outcome Recorder::endRound(const Round& round, std::size_t slots) {
    Outcome outcome = outcome_.read().front();
    outcome.counter -= plan_.firstTicket;
    if (outcome.anyUnfinished == 0) return outcome;
    const std::size_t unfinished = scanned(flags_, slots);
    std::uint64_t* top = suspended_.data() + suspendedCount_;
    launch(slots, ListFlagged{round.primaries, flags_.data(), round.resumes ? spare_.data() : top});
    if (round.resumes) device_->copy(top, spare_.data(), unfinished * sizeof *top);
    suspendedCount_ += unfinished;
    return outcome;
}

ActiveList Recorder::walkersAmong(const WalkContext& context, ActiveList active) {
    constexpr std::size_t kFewestToSift = 1024;
    if (!context.matter().hasMatter || active.count < kFewestToSift) return active;
    launch(active.count, FlagWalkers{context, active, flags_.data()});
    const std::size_t count = scanned(flags_, active.count);
    if (count == active.count) return active;
    if (count > 0) launch(active.count, ListFlagged{active, flags_.data(), walkers_.data()});
    return {walkers_.data(), count};
}

void Recorder::step(const WalkContext& context, ActiveList active, const Plan& plan, const BatchSink& drain) {
    if (active.count == 0) return;
    plan_ = plan;
    suspendedCount_ = 0;
    const std::uint64_t before = ticketed_ + expanded_;
    runRound(plan.strategy, beginRound(context, active, false), active.count, drain);
    // Each suspended primary has a record waiting, so more of them than the buffer holds would be wasted.
    while (suspendedCount_ > 0) {
        const std::size_t slots = std::min(suspendedCount_, capacity());
        suspendedCount_ -= slots;
        runRound(plan.strategy, beginRound(context, {suspended_.data() + suspendedCount_, slots}, true),
                 slots, drain);
    }
    wasSparse_ = wasSparse_ && ticketed_ + expanded_ - before < kFewRecords;
}

void Recorder::abandonStep(const WalkContext& context) {
    const std::size_t slots = std::exchange(suspendedCount_, 0);
    if (slots > 0) walk(slots, DiscardRecords{context, suspended_.data()});
}

void Recorder::runRound(Strategy strategy, const Round& round, std::size_t slots, const BatchSink& drain) {
    switch (strategy) {
        case Strategy::Atomic: return writeToTapes(round, slots, 1, kAnyBurst, drain);
        case Strategy::Suspend: return writeToSlots(round, slots, drain);
        case Strategy::Cache: return writeThroughCaches(round, slots, drain);
        case Strategy::Tapes:
            return writeToTapes(round, slots, std::min({plan_.tapes, slots, capacity()}), kAnyBurst, drain);
        case Strategy::Count: return countAndReplay(round, slots, drain);
        case Strategy::Balanced: return noteAndExpand(round, slots, drain);
        case Strategy::Auto: break;
    }
    // A few small bursts are written fastest by `atomic`, in one launch, and all others by `balanced`. A step
    // begins with the one that suited the last step, and `balanced` takes over whatever `atomic` leaves.
    if (round.resumes || !wasSparse_) return noteAndExpand(round, slots, drain);
    writeToTapes(round, slots, 1, kSmallBurst, drain);
}

void Recorder::drainTapes(std::size_t tapes, std::size_t tapeLength, const BatchSink& drain) {
    const std::size_t count = scanned(counts_, tapes);
    if (count > 0) drain({records_.data(), count, tapes, tapeLength, counts_.data()});
}

void Recorder::writeToTapes(const Round& round, std::size_t slots, std::size_t tapes,
                            std::uint64_t largestBurst, const BatchSink& drain) {
    const std::size_t length = capacity() / tapes;
    std::uint64_t* counters = tapes > 1 ? counts_.data() : &outcome_.data()->counter;
    if (tapes > 1) launch(tapes, SetCounters{counters, plan_.firstTicket});
    walk(slots,
         WriteToTapes{round, records_.data(), counters, plan_.firstTicket, tapes, length, largestBurst});
    const std::size_t tickets = endRound(round, slots).counter;
    if (tapes > 1) {
        launch(tapes, MeasureTape{counters, plan_.firstTicket, length});
        drainTapes(tapes, length, drain);
    } else if (tickets > 0) {
        ticketed_ += std::min(tickets, length);
        drain({records_.data(), std::min(tickets, length)});
    }
}

void Recorder::writeToSlots(const Round& round, std::size_t slots, const BatchSink& drain) {
    // With more primaries than records the slots are empty, and the round only finds those that emit.
    const std::size_t length = capacity() / slots;
    walk(slots, WriteToSlots{round, records_.data(), counts_.data(), length});
    endRound(round, slots);
    if (length > 0) drainTapes(slots, length, drain);
}

void Recorder::writeThroughCaches(const Round& round, std::size_t slots, const BatchSink& drain) {
    const WriteThroughCaches body{round, records_.data(), &outcome_.data()->counter, plan_.firstTicket,
                                  capacity()};
    ++launches_;
    if (auto* cpu = dynamic_cast<CpuDevice*>(device_)) {
        cpu->pool().run(
            (slots + kWarp - 1) / kWarp, slots / kWarp / 256, [&](std::size_t begin, std::size_t end) {
                for (std::size_t warp = begin; warp < end; ++warp)
                    walkAsWarp(body, warp * kWarp, std::min<std::size_t>(kWarp, slots - warp * kWarp));
            });
    } else if constexpr (kCudaBuild) {
        launchCachedWalks(*device_, plan_.shape, slots, body);
    }
    const std::size_t tickets = endRound(round, slots).counter;
    if (tickets > 0) drain({records_.data(), std::min(tickets, capacity())});
}

void Recorder::countAndReplay(const Round& round, std::size_t slots, const BatchSink& drain) {
    walk(slots, CountRecords{round, counts_.data()});
    endRound(round, slots);
    const std::size_t emitters = suspendedCount_;
    if (emitters == 0) return;
    launch(emitters, GatherCounts{counts_.data(), suspended_.data(), spare_.data()});
    const std::uint64_t total = scanned(spare_, emitters);
    for (std::uint64_t first = 0; first < total; first += capacity()) {
        const RecordWindow window{spare_.data(), emitters, first, std::min(total, first + capacity())};
        walk(std::min(emitters, capacity()),
             ReplayRecords{round.context, suspended_.data(), window, records_.data()});
        drain({records_.data(), window.end - first});
    }
    suspendedCount_ = 0;
}

void Recorder::noteAndExpand(const Round& round, std::size_t slots, const BatchSink& drain) {
    const std::size_t middle = bursts_.size() / 32;
    walk(slots, NoteBursts{round, bursts_.data(), burstSizes_.data(), &outcome_.data()->counter,
                           &outcome_.data()->largeBursts, plan_.firstTicket, middle, bursts_.size()});
    const Outcome outcome = endRound(round, slots);
    const std::size_t lowest = middle - lesser(outcome.largeBursts, middle);
    const std::size_t bursts = lesser(middle + outcome.counter, bursts_.size()) - lowest;
    const std::uint64_t total =
        expandAll(round.context.maker, bursts_.data(), burstSizes_, lowest, bursts, drain);
    expanded_ += total;
    wasSparse_ = total <= 3 * bursts;
}

std::uint64_t Recorder::expandAll(const SecondaryMaker& maker, const Burst* bursts,
                                  const Buffer<std::uint64_t>& sizes, std::size_t first, std::size_t count,
                                  const BatchSink& drain) {
    const std::uint64_t total = count > 0 ? scanned(sizes, count, first) : 0;
    for (std::uint64_t done = 0; done < total; done += capacity()) {
        const RecordWindow window{sizes.data() + first, count, done, std::min(total, done + capacity())};
        ++launches_;
        expand(*device_, {maker, bursts + first, window, records_.data()});
        drain({records_.data(), window.end - done});
    }
    return total;
}

}  // namespace gyro
