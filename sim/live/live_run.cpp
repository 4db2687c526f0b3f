#include "sim/live/live_run.hpp"

#include <algorithm>

#include "sim/base/error.hpp"
#include "sim/base/platform.hpp"
#include "sim/flow/flow_action.hpp"
#include "sim/live/inspection.hpp"
#include "sim/scene/compare.hpp"

namespace gyro {

LiveRun::LiveRun(Device& device, const Scene& scene)
    // Three snapshots are in rotation, and OpenGL holds a fourth.
    : simulation_(device, scene, 4 * sizeof(Vertex)),
      painter_(simulation_, device.backend() == Backend::Cuda
                                ? 1'500'000
                                : 20'000 * static_cast<std::size_t>(std::min(platform::usableCores(), 16))),
      instruments_(simulation_),
      timeline_(simulation_, painter_) {
    timeline_.begin(true);
}

void LiveRun::execute(const Command& order) {
    hasNews_ = true;
    failed_ = false;
    if (!std::holds_alternative<command::Probe>(order)) momentsOwed_ = 0;
    try {
        std::visit([this](const auto& what) { handle(what); }, order);
    } catch (const std::exception& failure) {
        fail(failure);
    }
}

void LiveRun::handle(const command::Edit& edit) {
    const std::uint64_t shown = std::exchange(revision_, edit.revision);
    const bool restart = std::exchange(owesRestart_, false) || edit.restart;
    if (restart) stopsAtEnd_ = false;
    try {
        if (!edit.isOfView) target_.reset();
        const Scene before = simulation_.scene();
        const Scene after = edit.isOfView ? withViewOf(before, edit.scene) : edit.scene;
        // An edit that may need much memory gets that of the saved states. The log stays, in case it is
        // refused.
        if (restart || hasEffect(before, after, {Effect::Restart, Effect::Reload}) ||
            (after.field.isBaked() && !edit.isOfView))
            timeline_.shedStates();
        const bool restarted = simulation_.apply(after, restart);
        painter_.followEdit();
        if (!edit.isOfView) stridePace_ = {};  // A step may now take a thousand times as long.
        if (comparing_ || restarted || before.regions != after.regions) trials_.clear();
        comparing_ = false;
        if (restarted) {
            followed_.clear();
            beginRun();
            if (edit.resumed) restore(*edit.resumed);
        } else {
            timeline_.noteEdit(before);
            isOffTheLog_ = isOffTheLog_ || (isInStep_ && !edit.isOfView);
            if (!timeline_.isInPast()) instruments_.forgetFuture();
        }
    } catch (const InputError& error) {
        reports_.refusals.push_back({error.what(), revision_, simulation_.scene(), false});
    } catch (const Interrupted&) {
        revision_ = shown;
        owesRestart_ = restart;
    }
}

void LiveRun::restore(Checkpoint& checkpoint) {
    try {
        checkpoint.restore(simulation_);
        timeline_.begin(false);
    } catch (const InputError&) {
        simulation_.reset();  // A partial restore is unusable.
        throw;
    }
}

void LiveRun::handle(const command::SaveCheckpoint& save) {
    Scene scene = simulation_.scene();
    scene.view = save.view;
    CheckpointWriter(save.file, SceneBundle(scene), simulation_).commit();
    reports_.news.push_back(fmt::format("Saved {}.", save.file.string()));
}

void LiveRun::handle(command::Pause pause) {
    paused_ = pause.paused;
    singleSteps_ = 0;
    stepRate_ = {};
}

void LiveRun::handle(command::Step /*step*/) {
    paused_ = true;
    ++singleSteps_;
}

void LiveRun::handle(command::Reset /*reset*/) {
    simulation_.reset();
    beginRun();
}

void LiveRun::handle(command::RunToEnd /*request*/) {
    handle(command::Pause{false});
    stopsAtEnd_ = true;
}

void LiveRun::handle(command::Seek seek) {
    handle(command::Pause{});
    hasEnded_ = false;
    target_ = timeline_.approach(seek.step, isInStep_);
    isInStep_ = isOffTheLog_ = false;
}

void LiveRun::seekFor(double seconds) {
    for (const Stopwatch watch; target_ && simulation_.stepsTaken() < *target_;) {
        if (watch.seconds() > seconds) return;
        takeSteps(std::min(longestStride(), *target_ - simulation_.stepsTaken()));
    }
    hasNews_ = hasNews_ || target_;
    target_.reset();
}

void LiveRun::beginRun() {
    hasEnded_ = isInStep_ = isOffTheLog_ = false;
    target_.reset();
    ++run_;
    stepRate_ = {};
    flowPace_ = {};
    stridePace_ = {};
    painter_.forgetRun();
    instruments_.forgetRun();
    timeline_.begin(true);
    recordOrbits(simulation_, followed_, reports_.orbitPoints);
}

void LiveRun::handle(const command::Pick& pick) {
    Nearest found;
    for (const std::shared_ptr<const Particles>& source : simulation_.sources())
        found.merge(
            nearest_(simulation_.device(), source->count(),
                     CompareToRay{source->view(), source->population().firstId, pick.eye, pick.direction}));
    if (found.angle > pick.tolerance || followed_.size() == kMaxFollowed ||
        std::ranges::count(followed_, found.id) > 0)
        return;
    followed_.push_back(found.id);
    recordOrbits(simulation_, std::span(&found.id, 1), reports_.orbitPoints);
}

void LiveRun::handle(command::Compare /*compare*/) {
    trials_.clear();
    comparing_ = true;
}

void LiveRun::handle(const command::Stir& stir) {
    Flow* flow = flowOf(simulation_);
    if (flow == nullptr || target_) return;
    const Timeline::Stir own{flow->setup().box.fromWorld(stir.point), stir.velocity};
    flow->stir(own.point, own.velocity);
    timeline_.noteStir(own);
    instruments_.forgetFuture();
    isOffTheLog_ = isOffTheLog_ || isInStep_;
}

void LiveRun::takeNextTrial() {
    // The last strategy is the quickest at its worst, so it goes first and decides how many steps all take.
    const Strategy strategy = kSixStrategies.at(kSixStrategies.size() - 1 - trials_.size());
    const std::optional<std::int64_t> steps =
        trials_.empty() ? std::nullopt : std::optional(trials_.front().steps);
    trials_.insert(trials_.begin(), tryStrategy(simulation_.device(), simulation_.scene(), strategy, steps));
    comparing_ = trials_.size() < kSixStrategies.size();
    hasNews_ = true;
}

void LiveRun::handle(CpuOptions options) {
    if (auto* cpu = dynamic_cast<CpuDevice*>(&simulation_.device())) cpu->configure(options);
    instruments_.forgetCost();
}

void LiveRun::fail(const std::exception& failure) {
    handle(command::Pause{});
    hasNews_ = comparing_ = false;
    target_.reset();
    failed_ = true;
    reports_.refusals.push_back({failure.what(), revision_, simulation_.scene(), true, isOfGpu(failure)});
}

double LiveRun::secondsToNextStep() const {
    if (comparing_ || target_) return 0;
    if (paused_) return singleSteps_ > 0 ? 0 : INFINITY;
    return std::clamp(nextStepAt_ - clock_.seconds(), 0.0,
                      std::max(1 / stepsPerSecond_, 1 / kFramesPerSecond));
}

std::vector<double> LiveRun::advance(std::int64_t most) {
    const Flow* flow = simulation_.scene().isFlowAlone() ? flowOf(simulation_) : nullptr;
    const std::int64_t flowSteps = flow != nullptr ? flowPace_.steps(flow->setup()) : 0;
    const double seconds = flow != nullptr ? static_cast<double>(flowSteps) * flow->secondsPerStep()
                                           : simulation_.scales().openStep;
    const double duration = simulation_.scales().duration;
    std::vector<double> ends;
    bool reachesEnd = false;
    for (double time = simulation_.time(); std::ssize(ends) < most && !reachesEnd; ends.push_back(time)) {
        reachesEnd = stopsAtEnd_ && time + 1.001 * seconds >= duration;
        time = reachesEnd ? std::max(duration, time) : time + seconds;
    }
    const Stopwatch watch;
    painter_.expectSteps(std::ssize(ends));
    simulation_.advanceThrough(ends);
    simulation_.device().finish();
    if (flow != nullptr) flowPace_.measure(flow->setup(), flowSteps, watch.seconds());
    hasEnded_ = reachesEnd;
    stopsAtEnd_ = stopsAtEnd_ && !hasEnded_;
    paused_ = paused_ || hasEnded_;
    return ends;
}

std::int64_t LiveRun::longestStride() const {
    // The orbit of a particle that is followed gets a point in each step.
    return simulation_.fusesSteps() && followed_.empty() ? stridePace_.steps() : 1;
}

std::int64_t LiveRun::takeSteps(std::int64_t most) {
    isInStep_ = true;
    const bool replays = timeline_.isInPast();
    const std::int64_t before = simulation_.stepsTaken();
    const Stopwatch watch;
    if (replays) {
        timeline_.replaySteps(stopsAtEnd_ ? 1 : most);
        isInStep_ = false;
        hasEnded_ = stopsAtEnd_ && simulation_.time() >= simulation_.scales().duration;
        if (hasEnded_) handle(command::Pause{});
        stopsAtEnd_ = stopsAtEnd_ && !hasEnded_;
    } else {
        const std::vector<double> ends = advance(most);
        const Device::Uninterrupted whole(simulation_.device());
        isInStep_ = false;
        painter_.recordSteps(simulation_.stepsTaken() - before);
        simulation_.device().finish();
        timeline_.noteSteps(ends, watch.seconds());
        if (std::exchange(isOffTheLog_, false)) timeline_.begin(false);
    }
    const std::int64_t steps = simulation_.stepsTaken() - before;
    stridePace_.note(steps, watch.seconds() > 1 / kFramesPerSecond);
    recordOrbits(simulation_, followed_, replays ? reports_.replayedPoints : reports_.orbitPoints);
    return steps;
}

void LiveRun::step() {
    if (comparing_) return takeNextTrial();
    if (target_) return seekFor(0.1);
    const auto emissionTime = [this] {
        return emissionOf(simulation_) != nullptr ? emissionOf(simulation_)->cost().seconds : 0;
    };
    const double emissionBefore = emissionTime();
    const double now = clock_.seconds();
    simulation_.timeNextPass();
    const double inAFrame = paused_ ? 1 : std::clamp(stepsPerSecond_ / kFramesPerSecond, 1.0, 1e9);
    const std::int64_t steps = takeSteps(std::min(longestStride(), static_cast<std::int64_t>(inAFrame)));
    emissionSeconds_ = std::lerp(emissionSeconds_, std::max(0.0, emissionTime() - emissionBefore), 0.2);
    simulation_.device().finish();

    // A late step is made up for, but by no more than a twentieth of a second.
    nextStepAt_ = std::clamp(nextStepAt_, now - 0.05, now) + static_cast<double>(steps) / stepsPerSecond_;
    singleSteps_ = std::max(0, singleSteps_ - 1);
    stepRate_.tick(steps);
    hasNews_ = true;
}

bool LiveRun::measureIfDue() {
    constexpr std::size_t kParticlesAFrame = 500'000;
    momentsOwed_ -= std::min(momentsOwed_, kParticlesAFrame);
    if (momentsOwed_ > 0 && !paused_) return false;
    moments_ = meter_.measure(simulation_);
    momentsOwed_ = simulation_.particleCount();
    return true;
}

void LiveRun::describe(Snapshot& snapshot) {
    const bool areFresh = measureIfDue();
    snapshot.moments = pooled(simulation_.sources(), moments_);
    painter_.paint(snapshot.moments, snapshot.picture, !paused_);
    instruments_.read(moments_, areFresh, snapshot);
    snapshot.revision = revision_;
    snapshot.run = run_;
    snapshot.hasEnded = hasEnded_;
    snapshot.time = simulation_.time();
    snapshot.steps = simulation_.stepsTaken();
    snapshot.stepsPerSecond = paused_ ? 0 : stepRate_.rate();
    snapshot.fusesSteps = simulation_.fusesSteps();
    snapshot.scales = simulation_.scales();
    snapshot.warnings = simulation_.warnings(moments_);
    snapshot.followed = followed_;
    snapshot.inspections = inspect(simulation_, followed_);
    const Scene& scene = simulation_.scene();
    snapshot.fieldAtSource = simulation_.field().meanAt(
        scene.hasParticles() ? scene.source(0).position : snapshot.picture.encoding.origin);
    snapshot.probe.reset();
    if (probe_)
        snapshot.probe = {
            *probe_, simulation_.field().probeBoth(std::array{*probe_}, simulation_.fieldTime()).front()};
    snapshot.timeline = timeline_.view();
    snapshot.isSeeking = target_.has_value();
    sinceDescribed_.lap();
    snapshot.emission = emissionTotalsOf(simulation_, channelOf(200e3));
    snapshot.emissionSeconds = emissionSeconds_;
    snapshot.cellUpdatesPerSecond = flowPace_.updatesPerSecond();
    snapshot.trials = trials_;
    snapshot.isComparing = comparing_;
    if (const auto* cpu = dynamic_cast<CpuDevice*>(&simulation_.device())) snapshot.cpu = cpu->options();
    describedRun_ = run_;
    hasNews_ = painter_.isBehind();
}

}  // namespace gyro
