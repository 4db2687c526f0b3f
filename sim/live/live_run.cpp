#include "sim/live/live_run.hpp"

#include <algorithm>

#include "sim/core/error.hpp"

namespace gyro {

LiveRun::LiveRun(Device& device, const Scene& scene)
    // Three snapshots are in rotation, and OpenGL holds a fourth.
    : simulation_(device, scene, 4 * sizeof(Vertex)), painter_(simulation_), instruments_(simulation_) {}

void LiveRun::obey(const Command& order) {
    hasNews_ = true;
    failed_ = false;
    try {
        std::visit([this](const auto& what) { handle(what); }, order);
    } catch (const std::exception& failure) {
        fail(failure.what());
    }
}

void LiveRun::handle(const command::Edit& edit) {
    revision_ = edit.revision;
    try {
        const bool restarted = simulation_.apply(edit.scene, edit.restart);
        if (restarted) {
            followed_.clear();
            beginRun();
        }
    } catch (const InputError& error) {
        reports_.refusals.push_back({error.what(), revision_, simulation_.scene(), false});
    }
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

void LiveRun::beginRun() {
    ++run_;
    stepRate_ = {};
    painter_.forgetRun();
    instruments_.forgetRun();
    recordOrbits(simulation_, followed_, reports_.orbitPoints);
}

void LiveRun::handle(const command::Pick& pick) {
    const Particles& particles = simulation_.particles();
    const Nearest found = nearest_(simulation_.device(), particles.count(),
                                   CompareToRay{particles.view(), pick.eye, pick.direction});
    if (found.angle > pick.tolerance || followed_.size() == kMostFollowed ||
        std::ranges::count(followed_, found.id) > 0)
        return;
    followed_.push_back(found.id);
    recordOrbits(simulation_, std::span(&found.id, 1), reports_.orbitPoints);
}

void LiveRun::handle(CpuOptions options) {
    if (auto* cpu = dynamic_cast<CpuDevice*>(&simulation_.device())) cpu->configure(options);
    instruments_.forgetCost();
}

void LiveRun::fail(std::string message) {
    handle(command::Pause{});
    hasNews_ = false;
    failed_ = true;
    reports_.refusals.push_back({std::move(message), revision_, simulation_.scene(), true});
}

double LiveRun::secondsToNextStep() const {
    if (paused_) return singleSteps_ > 0 ? 0 : INFINITY;
    return std::clamp(nextStepAt_ - clock_.seconds(), 0.0, 1 / stepsPerSecond_);
}

void LiveRun::step() {
    const double now = clock_.seconds();
    simulation_.timeNextPass();
    simulation_.advanceTo(simulation_.time() + simulation_.scales().openStep);
    painter_.recordStep();
    recordOrbits(simulation_, followed_, reports_.orbitPoints);
    simulation_.device().finish();

    // A late step is made up for, but by no more than a twentieth of a second.
    nextStepAt_ = std::clamp(nextStepAt_, now - 0.05, now) + 1 / stepsPerSecond_;
    singleSteps_ = std::max(0, singleSteps_ - 1);
    stepRate_.tick();
    hasNews_ = true;
}

void LiveRun::describe(Snapshot& snapshot) {
    const Moments moments = simulation_.measure();
    painter_.paint(moments, snapshot.picture);
    instruments_.read(moments, snapshot);
    snapshot.revision = revision_;
    snapshot.run = run_;
    snapshot.time = simulation_.time();
    snapshot.steps = simulation_.stepsTaken();
    snapshot.stepsPerSecond = paused_ ? 0 : stepRate_.rate();
    snapshot.scales = simulation_.scales();
    snapshot.warnings = simulation_.warnings(moments);
    snapshot.followed = followed_;
    if (const auto* cpu = dynamic_cast<CpuDevice*>(&simulation_.device())) snapshot.cpu = cpu->options();
    describedRun_ = run_;
    hasNews_ = false;
}

}  // namespace gyro
