#pragma once

#include "sim/diagnostics/measurement.hpp"
#include "sim/live/commands.hpp"
#include "sim/live/flow_pace.hpp"
#include "sim/live/timeline.hpp"
#include "sim/push/stride_pace.hpp"

namespace gyro {

/// A simulation with no end, steered by commands. It is all that the simulation thread does, without the
/// thread.
class LiveRun {
public:
    static constexpr std::size_t kMaxFollowed = 8;

    LiveRun(Device& device, const Scene& scene);

    /// A command that fails is reported, and throws nothing.
    void execute(const Command& order);

    /// Pauses, and reports why.
    void fail(const std::exception& failure);

    /// Until the next step is due; infinite while paused.
    double secondsToNextStep() const;
    /// While strategies are being compared, it tries the next one instead.
    void step();

    bool hasTallies() const { return simulation_.scene().hasEmission(); }
    /// Whether a snapshot taken now would differ from the last. The way to a step is shown only if it is
    /// long.
    bool hasNews() const { return hasNews_ && (!target_ || sinceDescribed_.seconds() > 0.5); }
    bool hasUnseenStart() const { return hasNews_ && describedRun_ != run_; }
    /// Whether measurements are still coming in, even if nothing moves.
    bool isMeasuring() { return !failed_ && instruments_.hasWorkLeft(); }
    void describe(Snapshot& snapshot);

    Reports takeReports() { return std::exchange(reports_, {}); }

private:
    void handle(const command::Edit& edit);
    void handle(const command::SaveCheckpoint& save);
    void handle(command::Pause pause);
    void handle(command::Step step);
    void handle(command::Reset reset);
    void handle(command::RunToEnd request);
    void handle(command::Seek seek);
    void handle(command::Keep keep) { painter_.keep(keep.keeps); }
    void handle(const command::Probe& probe) { probe_ = probe.point; }
    void handle(command::SetSpeed speed) { stepsPerSecond_ = speed.stepsPerSecond; }
    void handle(const command::Pick& pick);
    void handle(command::Unfollow unfollow) { std::erase(followed_, unfollow.id); }
    void handle(command::Compare compare);
    void handle(const command::Stir& stir);
    void handle(command::TimePaths /*request*/) { instruments_.timePaths(); }
    void handle(CpuOptions options);
    void handle(SliceRequest request) { instruments_.setSlice(request); }
    void restore(Checkpoint& checkpoint);
    void beginRun();
    /// Replays towards the target for about `seconds`.
    void seekFor(double seconds);
    /// The most steps that the next stride may have.
    std::int64_t longestStride() const;
    /// Returns how many it took.
    std::int64_t takeSteps(std::int64_t most);
    void takeNextTrial();
    /// Tells whether it has measured. That takes much double precision, so for a million particles in motion
    /// it skips frames.
    bool measureIfDue();
    /// Returns the ends of the steps that it took.
    std::vector<double> advance(std::int64_t most);

    Simulation simulation_;
    Painter painter_;
    Instruments instruments_;
    Timeline timeline_;
    MomentsMeter meter_;
    std::vector<Moments> moments_;
    /// The particles of the last measurement that later frames have yet to pay for.
    std::size_t momentsOwed_ = 0;
    Reduction<Nearest> nearest_;

    std::uint64_t revision_ = 0, run_ = 1, describedRun_ = 0;
    bool owesRestart_ = false;  ///< An edit that asked for one gave way to a later edit.
    bool paused_ = false, hasNews_ = true, failed_ = false;
    bool stopsAtEnd_ = false, hasEnded_ = false;
    int singleSteps_ = 0;
    double stepsPerSecond_ = command::SetSpeed{}.stepsPerSecond;
    Stopwatch clock_;
    double nextStepAt_ = 0;
    RateMeter stepRate_;
    FlowPace flowPace_;
    StridePace stridePace_;
    double emissionSeconds_ = 0;
    std::vector<StrategyTrial> trials_;
    bool comparing_ = false;
    std::vector<std::int64_t> followed_;
    std::optional<Vec3d> probe_;
    std::optional<std::int64_t> target_;  ///< The step that is being sought.
    bool isInStep_ = false;               ///< A step was given up halfway.
    bool isOffTheLog_ = false;  ///< The run was changed in such a step, which no replay could repeat.
    Stopwatch sinceDescribed_;
    Reports reports_;
};

}  // namespace gyro
