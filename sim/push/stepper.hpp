#pragma once

#include "sim/base/stopwatch.hpp"
#include "sim/field/field.hpp"
#include "sim/particles/particles.hpp"
#include "sim/push/footprints.hpp"
#include "sim/push/laggards.hpp"
#include "sim/push/scales.hpp"
#include "sim/push/step_action.hpp"

namespace gyro {

class FusedSteps;

/// All that takes part in a step. sim/run/assemble.cpp builds one from a scene.
struct Assembly {
    Sources sources;
    Field field;
    Scales scales;
    std::vector<std::unique_ptr<StepAction>> actions;
    std::shared_ptr<FusedSteps> fused;  ///< If it is set, it takes the steps in place of the actions.
    bool hasSubsteps = false;
    bool isBackward = false;
    bool isNewField = false;  ///< Whether it differs from the field of the assembly that it replaces.
    bool restarts = false;
};

/// Advances sources of particles through a field by a list of actions, and keeps the clock.
/// It knows no particular field, process or output.
class Stepper {
public:
    /// What it allocates for each particle, at most, to sample the field and for substeps.
    static constexpr std::size_t kBytesEach = 2 * sizeof(Vec3d) + Laggards::kBytesEach;

    /// A stride is a row of steps that are taken in one go, with no look at the particles between them.
    static constexpr std::int64_t kLongestStride = 4096;

    Stepper(const Stepper&) = delete;
    Stepper& operator=(const Stepper&) = delete;

    /// One step, to `time`. If the device interrupts it, either no particle has changed, or the step is left
    /// open with some of them lagging. The next call then finishes it, and a checkpoint can hold it
    /// meanwhile.
    void advanceTo(double time) { advanceThrough(std::span(&time, 1)); }
    /// Step `index`, from 1, of the scene's own run.
    void takeStep(std::int64_t index) { advanceTo(timeOfStep(index)); }
    /// The same as those for a stride. Its length changes no result.
    void advanceThrough(std::span<const double> ends);
    void takeSteps(std::int64_t first, std::int64_t count);
    /// Whether a stride is quicker than single steps.
    bool fusesSteps() const { return parts_.fused != nullptr; }
    /// Whether a step or a stride was left open. After an edit, its end need not be that of a step of the
    /// run.
    bool isOpen() const { return openStep_[1] > 0 || openSteps() > 0; }
    void finishWhatIsOpen();
    /// Of a stride that was left open; 0 if none was.
    std::int64_t openSteps() const { return std::max<std::int64_t>(0, std::ssize(openStride_) - 1); }
    /// Makes the next stride keep its last `length` steps for the first `counts` particles of the sources.
    void keepFootprints(std::span<const std::size_t> counts, std::size_t length);
    FootprintsView footprints(std::size_t source) const { return samples_[source].kept; }
    double timeOfStep(std::int64_t index) const;
    /// How many of those steps end by the present time.
    std::int64_t stepsOfRunDone() const { return std::min(stepsReached(), scales().steps); }
    /// The same, where steps of that length go on past the run's end.
    std::int64_t stepsReached() const;

    /// Whether ended particles leave the active list in the `steps` that follow the first `taken`. Counting
    /// them makes the host wait for a GPU, so it is done only in every eighth step.
    static bool compactsWithin(std::int64_t taken, std::int64_t steps) {
        return (taken + 7) % 8 + steps >= 8;
    }
    /// Whether further steps would change nothing on this rank but the clock. It becomes true a few steps
    /// late.
    bool isIdle() const;
    /// Sets the clock to the end of step `index`, as if the steps up to there had been taken. It must be
    /// idle.
    void skipTo(std::int64_t index);

    /// Saves all that the scene does not tell, or restores it into a stepper that has taken no step.
    void serialize(Archive& archive);
    /// Those that were known at the start, and then those that follow from each source's present `moments`.
    Words warnings(std::span<const Moments> moments) const;

    // These four tell an action about the round that it is called for.
    bool isFirstRound() const { return round_ != Round::Later; }
    ActiveList moving(std::size_t source) const {
        return isFirstRound() ? sources()[source]->active() : laggards_.present(source);
    }
    /// `step`, with the clocks of the source's particles.
    Interval roundOf(std::size_t source, Interval step) const;
    Laggards& laggards() { return laggards_; }

    /// Evaluates the field for every moving particle, `share` of the way through its step, into the column
    /// `b` and into forceOn().local. `points` holds an array for each source, indexed by slot. If it is
    /// empty, the particles' own positions are used.
    void sampleField(Interval step, double share, std::span<const Vec3d* const> points = {});
    /// Makes the column `b` valid, which it is not after a start or an edit of the field.
    void ensureFieldAtParticles();
    Force forceOn(std::size_t source) const;
    Vec3d* electricColumn(std::size_t source) const { return samples_[source].electric.data(); }
    /// Whether E changed while the particles flew, so that its work on them is not known.
    bool wasElectricFieldEdited() const { return wasElectricFieldEdited_; }

    /// Makes the next sampleField() time itself, for passSeconds().
    void timeNextPass() { timesNextPass_ = true; }
    double passSeconds() const { return passSeconds_; }

    Device& device() const { return device_; }
    Partition partition() const { return partition_; }
    const Sources& sources() const { return parts_.sources; }
    const Field& field() const { return parts_.field; }
    const Scales& scales() const { return parts_.scales; }
    double time() const { return time_; }
    /// The time as the field has it, which is negative where particles are traced backward.
    double fieldTime() const { return direction() * time_; }
    double direction() const { return parts_.isBackward ? -1 : 1; }
    std::int64_t stepsTaken() const { return steps_; }
    /// Of all sources, on all ranks.
    std::size_t particleCount() const;

    /// The first action of this type; null if there is none.
    template <typename Action>
    Action* find() const {
        for (const std::unique_ptr<StepAction>& action : parts_.actions) {
            if (auto* found = dynamic_cast<Action*>(action.get())) return found;
        }
        return nullptr;
    }

protected:
    Stepper(Device& device, Partition partition) : device_(device), partition_(partition) {}
    ~Stepper() = default;

    /// Replaces the assembly. If there is no memory for that, it throws and nothing has changed.
    void adopt(Assembly next);
    /// Goes back to time zero.
    void restart(Scales scales);

private:
    /// One source's arrays for sampleField(), and its footprints.
    struct Samples {
        Column<Vec3d> electric;
        Buffer<Vec3d> slotPoints, slotMagnetic, slotElectric;  ///< Needed once the active list is compacted.
        Buffer<Footprint> footprints;
        FootprintsView kept;
    };

    enum class Round : std::uint8_t { First, FirstWithLaggards, Later };

    void sampleFieldFor(std::size_t source, Interval step, double share, const Vec3d* points);
    bool runRound(Interval step);
    void runLaterRounds(Interval step, bool hasLaggards);
    void finishStep(bool hasLaggards);
    /// Takes one step off an open stride, for a scene that has changed to one that takes no strides.
    void stageFirstOpenStep();
    void finishStride(bool isResumed);

    void countSteps(std::int64_t steps);
    void serializeStride(Archive& archive);

    Device& device_;
    Partition partition_;
    Assembly parts_;
    std::vector<Samples> samples_;

    Laggards laggards_;
    Round round_ = Round::First;
    /// The end and the length of a step whose first round is done. The length is zero if there is none.
    std::array<double, 2> openStep_{};
    std::vector<double> openStride_;  ///< The start of each of its steps, and its end. It may be empty.
    double time_ = 0;
    std::int64_t steps_ = 0;
    bool isFieldAtParticlesKnown_ = false, wasElectricFieldEdited_ = false;
    bool timesNextPass_ = false;
    double passSeconds_ = 0;
    Stopwatch sinceTimedPass_;
};

struct GatherPoints {
    ActiveList active;
    const Vec3d* x;
    Vec3d* points;

    GYRO_HOST_DEVICE void operator()(std::size_t slot) const { points[slot] = x[active[slot]]; }
};

/// Moves the results of a pass over the slots to the particles' columns.
struct ScatterField {
    ActiveList active;
    FieldPass pass;
    Vec3d *magnetic, *electric;

    GYRO_HOST_DEVICE void operator()(std::size_t slot) const {
        magnetic[active[slot]] = pass.magnetic[slot];
        if (electric != nullptr) electric[active[slot]] = pass.electric[slot];
    }
};

}  // namespace gyro
