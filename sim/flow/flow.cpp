#include "sim/flow/flow.hpp"

#include <algorithm>

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/flow/flow_memory.hpp"

namespace gyro {

Flow::Plan::Plan(Device& device, const FlowInputs& inputs, const Flow* running, bool restart,
                 Communicator& sharers)
    : ranks(&sharers),
      setup(FlowSetup::of(inputs)),
      settings(inputs.flow),
      obstacleSettings(inputs.obstacle),
      seed(inputs.seed) {
    // Tracers go anywhere, so they need the whole flow.
    const Slab slab = Slab::of(setup.box.cells, setup.periodic(),
                               settings.tracers == 0 ? sharers.partition() : Partition{});
    if (!slab.isSplit) ranks = &Communicator::alone();
    format = {slab, vecCast<int>(inputs.flow.ghost), inputs.flow.storage, setup.magnetic};
    for (std::size_t i = 0; i < settings.probes.size(); ++i) {
        Vec3d place = (settings.probes[i].position - setup.box.low) / setup.box.cellSize;
        if (setup.box.isFlat()) place.z = 0.5;
        if (gapToBox(place, vecCast<double>(slab.whole) / 2, vecCast<double>(slab.whole) / 2) > 1e-9)
            throw InputError(
                "flow.probe.{}.position: it lies outside the flow's box, which is {:.4g} × {:.4g} × {:.4g} "
                "L.",
                i, setup.box.size().x, setup.box.size().y, setup.box.size().z);
    }
    needsOwnArrays = running == nullptr || running->solver_.format() != format;
    const bool hasNewTracers = needsOwnArrays || running->plan_.settings.tracers != settings.tracers;
    if (hasNewTracers) requireMemoryForTracers(device, settings.tracers);
    if (needsOwnArrays) requireMemoryForFlow(device, format, settings.tracers);
    if (hasNewTracers && !needsOwnArrays)
        newTracers = Buffer<Vec3d>(device, static_cast<std::size_t>(settings.tracers));
    if (device.backend() == Backend::Cuda && format.layout().stride >> 32 != 0)
        throw InputError("flow.cells: a GPU takes up to 2^32 cells, with their padding.");

    if (!needsOwnArrays && !restart && !running->hasBlownUp_ &&
        running->setup().box.cellSize == setup.box.cellSize) {
        FlowSetup continued = FlowSetup::of(inputs, running->setup().speed);
        restarts = continued.speed != running->setup().speed;
        if (!restarts) setup = std::move(continued);
    }
    const bool sameObstacle = !restarts && running->plan_.obstacleSettings == inputs.obstacle;
    obstacle = sameObstacle
                   ? running->plan_.obstacle
                   : Obstacle::of(inputs, running != nullptr && !restart ? running->obstacle() : nullptr);
}

Flow::Flow(Device& device, Plan plan)
    : device_(&device),
      plan_(std::move(plan)),
      solver_(device, plan_.format, *plan_.ranks),
      loads_(device, std::size_t{6} * kLoadSlots),
      tracers_(device, static_cast<std::size_t>(plan_.settings.tracers)) {
    makeRoomForSums();
    restart();
}

void Flow::restart() {
    solver_.start(plan_.setup);
    steps_ = observedStep_ = 0;
    tracerRounds_ = 0;
    loads_.zero();
    loadsMeasured_ = 0;
    isObserved_ = hasBlownUp_ = false;
    course_ = obstacle() != nullptr
                  ? Course(plan_.setup, *obstacle(), filledIn(plan_.obstacleSettings, plan_.settings))
                  : Course();
    placeObstacle(true);
}

void Flow::placeObstacle(bool anew) {
    const double step = course_.placingStepOf(steps_);
    if (std::exchange(placingStep_, step) != step || anew)
        solver_.obstacle().place(obstacle(), course_.poseAt(step));
}

Solid Flow::obstaclePose() const {
    const FlowBox& box = plan_.setup.box;
    Solid pose = course_.poseAt(static_cast<double>(steps_));
    for (int a = 0; a < 3; ++a)
        pose.center[a] -= obstacle()->wraps[a] * box.cells[a] * std::floor(pose.center[a] / box.cells[a]);
    return {box.low + pose.center * box.cellSize, obstacle()->solid.half, pose.rotation, pose.shape};
}

void Flow::apply(Plan plan) {
    if (plan.newTracers) {
        tracers_ = std::move(*plan.newTracers);
        tracerRounds_ = 0;
    }
    const bool hasMoved = plan.obstacle != plan_.obstacle;

    plan_ = std::move(plan);
    isObserved_ = false;
    if (plan_.restarts) return restart();
    if (!hasMoved) return;
    const Course earlier = course_;
    solver_.calmSolids(plan_.setup, earlier.motionAt(static_cast<double>(steps_), true));
    course_ = obstacle() != nullptr
                  ? Course(plan_.setup, *obstacle(), filledIn(plan_.obstacleSettings, plan_.settings))
                  : Course();
    if (steps_ > 0) course_.takeOverFrom(earlier, steps_);
    placeObstacle(true);
}

void Flow::advanceTo(std::int64_t step) {
    // Work is queued no further ahead than a few hundredths of a second, so that an edit can get in.
    const std::int64_t slice = std::clamp<std::int64_t>(
        (device_->backend() == Backend::Cuda ? 400'000'000 : 2'000'000) / volumeOf(slab().cells), 1, 1000);
    for (std::int64_t taken = 1; steps_ < step; ++taken) {
        const bool measures = obstacle() != nullptr && step - steps_ <= course_.stepsInAverage();
        std::uint64_t* loads = measures ? loads_.data() + 6 * (steps_ % kLoadSlots) : nullptr;
        if (measures) device_->zero(loads, 6 * sizeof *loads);
        loadsMeasured_ = measures ? std::min(loadsMeasured_ + 1, kLoadSlots) : 0;
        solver_.step(plan_.setup, course_.motionAt(static_cast<double>(steps_) + 0.5, true), loads);
        ++steps_;
        placeObstacle(false);
        isObserved_ = false;
        if (taken % slice != 0) continue;
        device_->finish();
        device_->throwIfInterrupted();
    }
}

void Flow::stir(Vec3d point, Vec3d velocity) {
    const FlowSetup& setup = plan_.setup;
    const Int3 cells = setup.box.cells;

    Vec3d center = (point - setup.box.low) / setup.box.cellSize;
    if (setup.box.isFlat()) {
        center.z = 0.5;
        velocity.z = 0;
    }
    const double fastest = std::clamp(2 * setup.speed, 0.0, 0.12);
    solver_.stir(center, unit(velocity) * std::min(length(velocity) * setup.speed, fastest),
                 std::max(3.0, std::min(cells.x, cells.y) / (setup.box.isFlat() ? 12.0 : 7.0)));
    isObserved_ = false;
}

double Flow::secondsPerStep() const {
    return plan_.setup.stepTime * plan_.settings.length / plan_.settings.speed / plan_.settings.timeScale;
}

/// Checkpoints of the first release have no course, since its flows started at once. They hold the force of
/// an even and an odd step, in units of 2^-36.
void Flow::restoreFirstReleasesLoads(Archive& archive) {
    course_.state = {};
    std::array<std::int64_t, 7> forces{};
    archive.value("flow.forces", forces);
    archive.value("flow.forces_measured", loadsMeasured_);
    std::vector<std::uint64_t> slots(loads_.size());
    for (std::size_t i = 0; i < slots.size() && ranks().isRoot(); ++i)
        slots[i] = i % 6 < 3 ? static_cast<std::uint64_t>(forces.at(i / 6 % 2 * 3 + i % 6) / 16) : 0;
    loads_.write(slots);
}

void Flow::serialize(Archive& archive) {
    archive.array("flow.tracers", {}, *device_, tracers_);
    archive.value("flow.tracer_rounds", tracerRounds_);
    archive.value("flow.steps", steps_);
    archive.value("flow.observed_step", observedStep_);
    archive.flag("flow.observed", isObserved_);
    if (archive.has("flow.course")) {
        archive.value("flow.course", course_.state);
        archive.value("flow.loads_measured", loadsMeasured_);
        // The ranks' shares add up to the same whatever their number.
        std::vector<std::uint64_t> slots =
            archive.isRestoring() ? std::vector<std::uint64_t>(loads_.size()) : ranks().sum(loads_.read());
        archive.items("flow.loads", {}, 1, loads_.bytes(), [&](std::size_t /*first*/, std::span<char> bytes) {
            if (!archive.isRestoring()) std::memcpy(bytes.data(), slots.data(), bytes.size());
            if (archive.isRestoring() && ranks().isRoot())
                std::memcpy(slots.data(), bytes.data(), bytes.size());
        });
        if (archive.isRestoring()) loads_.write(slots);
    } else {
        restoreFirstReleasesLoads(archive);
    }
    if (archive.isRestoring()) placeObstacle(true);
    solver_.serialize(archive, plan_.setup.fluid);
    if (archive.isRestoring() && isObserved_) takeSample();
}

std::vector<std::string> Flow::warnings() const {
    std::vector<std::string> all = plan_.setup.warnings;
    if (obstacle() != nullptr)
        all.insert(all.end(), obstacle()->warnings.begin(), obstacle()->warnings.end());
    return all;
}

std::int64_t Flow::usualFrames() const {
    const std::int64_t bytes =
        volumeOf(slab().whole) * std::int64_t{sizeof(Node)} * (plan_.format.magnetic ? 2 : 1);
    return std::clamp<std::int64_t>(200'000'000 / bytes, 1, 10);
}

void Flow::fillIn(FlowSettings& flow, ObstacleSettings& obstacle) const {
    flow.frames = flow.frames.value_or(usualFrames());
    obstacle = filledIn(obstacle, flow);
    flow = filledIn(flow);
    if (flow.viscosity) flow.reynolds.reset();
    flow.courant = plan_.setup.speed;
}

}  // namespace gyro
