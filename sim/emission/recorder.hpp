#pragma once

#include "sim/compute/archive.hpp"
#include "sim/emission/emission_settings.hpp"
#include "sim/emission/record_batch.hpp"
#include "sim/emission/strategy_loops.hpp"

namespace gyro {

/// Takes one source's active primaries through one step, by any strategy, in a buffer of fixed size. Whenever
/// that is full it is drained, and the suspended primaries go on.
class Recorder {
public:
    /// The bookkeeping for each primary.
    static constexpr std::size_t kBytesEach = 5 * sizeof(std::uint64_t);

    struct Plan {
        Strategy strategy = Strategy::Auto;
        std::size_t tapes = 1;
        LaunchSettings shape;
        std::uint64_t firstTicket = 0;  ///< Where the counters start.
    };

    /// What the buffers for `capacity` records take.
    static std::size_t bytesFor(std::size_t capacity);

    Recorder(Device& device, std::size_t primaries, std::size_t capacity);

    /// Those of `active` that have to take step(). The others are through with this step.
    ActiveList walkersAmong(const WalkContext& context, ActiveList active);
    void step(const WalkContext& context, ActiveList active, const Plan& plan, const BatchSink& drain);

    /// Makes the records of a list of bursts, a buffer at a time. It overwrites their `sizes`, which need
    /// room for one more.
    std::uint64_t expandAll(const SecondaryMaker& maker, const Burst* bursts,
                            const Buffer<std::uint64_t>& sizes, std::size_t first, std::size_t count,
                            const BatchSink& drain);

    /// After step() has thrown: ends the step of the suspended primaries, without their records.
    void abandonStep(const WalkContext& context);

    std::size_t maxPrimaries() const { return primaries_; }
    std::size_t capacity() const { return records_.size(); }
    std::uint64_t launches() const { return launches_; }
    /// The strategy that has written most of the records, where the choice was left to `auto`.
    Strategy favourite() const { return expanded_ >= ticketed_ ? Strategy::Balanced : Strategy::Atomic; }
    /// What `auto` has learnt.
    void serialize(Archive& archive) {
        archive.value("emission.ticketed", ticketed_);
        archive.value("emission.expanded", expanded_);
        archive.flag("emission.sparse", wasSparse_);
    }

    /// The memory that a strategy works in.
    std::size_t bytesUsedBy(const Plan& plan) const;

private:
    /// The words that come back after a round.
    struct Outcome {
        std::uint64_t counter, largeBursts, anyUnfinished;
    };

    template <typename Body>
    void launch(std::size_t count, const Body& body);
    template <typename Body>
    void walk(std::size_t count, const Body& body);
    std::uint64_t scanned(const Buffer<std::uint64_t>& values, std::size_t count, std::size_t first = 0);

    Round beginRound(const WalkContext& context, ActiveList primaries, bool resumes);
    Outcome endRound(const Round& round, std::size_t slots);
    void runRound(Strategy strategy, const Round& round, std::size_t slots, const BatchSink& drain);

    void writeToTapes(const Round& round, std::size_t slots, std::size_t tapes, std::uint64_t largestBurst,
                      const BatchSink& drain);
    void writeToSlots(const Round& round, std::size_t slots, const BatchSink& drain);
    void writeThroughCaches(const Round& round, std::size_t slots, const BatchSink& drain);
    void countAndReplay(const Round& round, std::size_t slots, const BatchSink& drain);
    void noteAndExpand(const Round& round, std::size_t slots, const BatchSink& drain);
    void drainTapes(std::size_t tapes, std::size_t tapeLength, const BatchSink& drain);

    Device* device_;
    std::size_t primaries_;
    Plan plan_;
    Buffer<Secondary> records_;
    Buffer<Burst> bursts_;
    Buffer<std::uint64_t> burstSizes_;
    Buffer<std::uint64_t> flags_, counts_, spare_, walkers_;  ///< For each primary.
    Buffer<std::uint64_t> suspended_;                         ///< A stack of primaries.
    std::size_t suspendedCount_ = 0;
    Buffer<Outcome> outcome_;
    Buffer<std::byte> scanScratch_;
    std::uint64_t launches_ = 0, ticketed_ = 0, expanded_ = 0;
    bool wasSparse_ = true;  ///< Whether the last step's bursts were few and small.
};

}  // namespace gyro
