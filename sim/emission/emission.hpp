#pragma once

#include "sim/base/stopwatch.hpp"
#include "sim/emission/pulse_heights.hpp"
#include "sim/emission/recorder.hpp"
#include "sim/emission/tallies.hpp"
#include "sim/push/stepper.hpp"

namespace gyro {

/// What the passes through the regions have cost since the tallies began.
struct EmissionCost {
    double seconds = 0;
    std::uint64_t launches = 0;
    std::size_t bytes = 0;
};

/// All of a scene that emission depends on, besides its particles.
struct EmissionInputs {
    std::vector<RegionSettings> regions;
    EmissionSettings settings;
    std::vector<DoseSettings> doses;
    LaunchSettings launch;
    std::uint64_t seed = 0;
    bool canBeAbsorbed = false;  ///< Whether an earlier action fills the column kTimesLeftColumn.
};

/// The column of WalkContext::timesLeftAtStop.
inline constexpr const char* kTimesLeftColumn = "emission.time_left_at_stop";

/// Hears of every batch of secondaries, for as long as its owner holds it.
using SecondaryListener = std::shared_ptr<const BatchSink>;

/// A step was given up halfway, so the simulation is in no state to be saved or continued.
class StepLost : public std::exception {};

/// Takes the particles through the regions, and keeps the tallies of what they emit.
class Emission final : public StepAction {
public:
    static constexpr std::size_t kBytesEach = sizeof(Start) + sizeof(TrackCounters) + sizeof(ResumePoint) +
                                              sizeof(std::uint64_t) + Recorder::kBytesEach;

    /// It takes the listeners of `earlier`, which may be null. Unless `startsAfresh` is set, it also shares
    /// all that the edit leaves as it is, so the tallies go on if the physics is the same. `step` is the
    /// usual time step.
    Emission(Device& device, EmissionInputs inputs, const Sources& sources, double step,
             const Emission* earlier, bool startsAfresh);

    Phase phase() const override { return Phase::Interact; }
    void beginRound(Stepper& stepper) override;
    /// If the device interrupts a long step, it ends without the rest of its records, and the tallies begin
    /// again.
    void apply(Stepper& stepper, Interval step) override;
    void restart() override { restartCountingFrom(0); }
    void serialize(Archive& archive) override;
    bool endsParticles(const Stepper& /*stepper*/) const override { return matter_->view().hasMatter; }

    /// Restarts with all counters and indices at `origin`. Only a test of their width needs one that is not
    /// zero.
    void restartCountingFrom(std::uint64_t origin);
    void addListener(const SecondaryListener& listener);
    /// Writes what was left to the program into the settings.
    void fillIn(std::vector<RegionSettings>& regions, EmissionSettings& settings) const;

    /// If it is off, records are written and not tallied. That is for timing the strategies alone.
    void setTallying(bool tallying) { tallying_ = tallying; }
    /// From now on, a step that gives way to the device's interrupt throws StepLost, and does not start the
    /// tallies again.
    void throwIfStepIsLost() { throwsIfStepIsLost_ = true; }

    /// Shows `change` all that has been counted, and keeps what it leaves.
    void exchangeCounts(const CountsVisitor& change);
    /// The spectrum is read as far as `channels`.
    EmissionTotals totals(std::size_t channels = kChannels);
    /// After an edit, this also clears the pulses that the primaries had begun.
    const Doses& currentDoses();
    WalkContext walkContextOf(const Stepper& stepper, std::size_t source, Interval step) const;

    // These three serve the cascade.
    /// How many of a source's primaries this round has handed over. The list then counts as empty.
    std::uint64_t takeHandedOver(std::size_t source) const;
    /// Makes and tallies the records of a list of bursts, for a step that began with `watch`. False if the
    /// step is given up.
    bool addBursts(const SecondaryMaker& maker, std::size_t source, const Buffer<Burst>& bursts,
                   const Buffer<std::uint64_t>& sizes, std::size_t count, const Stopwatch& watch);
    void endCascade(bool wasGivenUp, double seconds, std::uint64_t launches);

    const EmissionInputs& inputs() const { return inputs_; }
    const Tallies& tallies() const { return *tallies_; }
    const PulseHeights& pulseHeights() const { return *pulses_; }
    const Matter& matter() const { return *matter_; }
    EmissionCost cost() const { return cost_; }
    std::size_t capacity() const { return recorder_->capacity(); }

private:
    /// One source, with the columns that its walks need.
    struct Primaries {
        std::shared_ptr<const Particles> source;
        Column<Vec3d> startX, startU;
        Column<TrackCounters> trackCounters;
        Column<ResumePoint> resumePoints;
        Column<double> timesLeftAtStop;
        Column<std::uint64_t> handedOver;
    };

    BatchSink drainFor(std::size_t source, const Stopwatch& watch);
    void checkRates(double step) const;
    void beginTallies(bool isNewRun);

    Device* device_;
    EmissionInputs inputs_;
    Recorder::Plan plan_;
    std::shared_ptr<const Matter> matter_;
    std::shared_ptr<Tallies> tallies_;
    std::shared_ptr<Recorder> recorder_;
    std::unique_ptr<PulseHeights> pulses_;
    Buffer<std::uint64_t> handedOverCounts_;  ///< By source.
    std::vector<Primaries> primaries_;
    std::shared_ptr<const Buffer<std::uint64_t>> yields_;  ///< The histogram of the lives that have ended.
    Buffer<std::uint64_t> openYields_;
    std::vector<std::weak_ptr<const BatchSink>> listeners_;
    /// The tallies were replaced, so the per-primary counters must be reset before they are next used.
    bool hasNewTallies_ = false;
    bool tallying_ = true;
    bool throwsIfStepIsLost_ = false;
    EmissionCost cost_;
};

/// Null where the scene has no regions.
inline Emission* emissionOf(const Stepper& stepper) {
    return stepper.find<Emission>();
}

/// Empty where the scene has no regions.
inline EmissionTotals emissionTotalsOf(const Stepper& stepper, std::size_t channels = kChannels) {
    return emissionOf(stepper) != nullptr ? emissionOf(stepper)->totals(channels) : EmissionTotals{};
}

/// Lets `sink` hear of the secondaries of a scene with regions, until the result is destroyed.
[[nodiscard]] inline SecondaryListener watchSecondaries(const Stepper& stepper, BatchSink sink) {
    auto listener = std::make_shared<const BatchSink>(std::move(sink));
    if (Emission* emission = emissionOf(stepper)) emission->addListener(listener);
    return listener;
}

}  // namespace gyro
