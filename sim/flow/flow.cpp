#include "sim/flow/flow.hpp"

#include <algorithm>

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/compute/for_each.hpp"
#include "sim/compute/for_each_cell.hpp"
#include "sim/flow/tracers.hpp"

namespace gyro {
namespace {

/// Past these, in lattice units, the fluid is nothing like incompressible, and about to overflow.
constexpr double kMaxLatticeSpeed = 0.55, kMaxExcess = 0.6;

GridLayout fieldLayoutOf(const Solver::Format& format) {
    return GridLayout::of(format.cells, {std::max(format.ghost.x, 1), std::max(format.ghost.y, 1),
                                         std::max(format.ghost.z, 1)});
}

Strips stripsOf(const Device& device, Int3 cells) {
    return {cells, device.backend() == Backend::Cuda && cells.z >= 64 ? 128 : 16};
}

/// With ghosts and padding. It is a double, as a wish may be past any integer.
double bytesFor(const Device& device, const Solver::Format& format) {
    const Vec3d sides = vecCast<double>(format.cells);
    if (sides.x * sides.y * sides.z > 1e14)
        return sides.x * sides.y * sides.z * static_cast<double>(format.bytesPerCell() + sizeof(Node));
    return static_cast<double>(format.layoutOn(device).stride) * static_cast<double>(format.bytesPerCell()) +
           static_cast<double>(fieldLayoutOf(format).stride) * sizeof(Node) * (format.magnetic ? 2 : 1) +
           static_cast<double>(volumeOf(stripsOf(device, format.cells).count())) * sizeof(FlowSums);
}

/// The largest grid of the same proportions that fits.
std::string cellsThatFit(const Device& device, Solver::Format format, double room) {
    const Vec3d wanted = vecCast<double>(format.cells);
    for (double scale = 1; bytesFor(device, format) > room && volumeOf(format.cells) > 1; scale *= 0.98) {
        for (int a = 0; a < 3; ++a) format.cells[a] = std::max(1, static_cast<int>(wanted[a] * scale));
    }
    return fmt::format("[{}, {}, {}]", format.cells.x, format.cells.y, format.cells.z);
}

/// Each is also copied to the host for tracers.npy, and drawn from four buffers in the window.
constexpr double kBytesPerTracer = 4 * sizeof(Vec3d);

void requireMemoryForTracers(const Device& device, std::int64_t tracers) {
    if (kBytesPerTracer * static_cast<double>(tracers) <= 0.9 * static_cast<double>(device.availableBytes()))
        return;
    throw InputError("flow.tracers: {} need {} of memory, and {} are free.", formatCount(tracers),
                     formatBytes(static_cast<std::size_t>(kBytesPerTracer * static_cast<double>(tracers))),
                     formatBytes(device.availableBytes()));
}

void requireMemory(const Device& device, const Solver::Format& format, std::int64_t tracers) {
    const double available =
        static_cast<double>(device.availableBytes()) - kBytesPerTracer * static_cast<double>(tracers);
    const double needed = bytesFor(device, format);
    if (needed <= 0.95 * available) return;
    Solver::Format smaller = format;
    smaller.storage = Storage::Fp16;
    throw InputError("flow.cells: {} × {} × {} cells need {} of memory, and this {} has {} free. Try {}{}.",
                     format.cells.x, format.cells.y, format.cells.z,
                     formatBytes(static_cast<std::size_t>(std::min(needed, 1e19))),
                     device.backend() == Backend::Cuda ? "GPU" : "machine",
                     formatBytes(device.availableBytes()), cellsThatFit(device, format, 0.85 * available),
                     smaller == format
                         ? ""
                         : ", or storage = \"fp16\" at " + cellsThatFit(device, smaller, 0.85 * available));
}

}  // namespace

Flow::Plan::Plan(Device& device, const FlowInputs& inputs, const Flow* running, bool restart)
    : setup(FlowSetup::of(inputs)),
      settings(inputs.flow),
      obstacleSettings(inputs.obstacle),
      seed(inputs.seed) {
    format = {setup.box.cells, vecCast<int>(inputs.flow.ghost), inputs.flow.storage, setup.magnetic};
    needsOwnArrays = running == nullptr || running->solver_.format() != format;
    const bool hasNewTracers = needsOwnArrays || running->plan_.settings.tracers != settings.tracers;
    if (hasNewTracers) requireMemoryForTracers(device, settings.tracers);
    if (needsOwnArrays) requireMemory(device, format, settings.tracers);
    if (hasNewTracers && !needsOwnArrays)
        newTracers = Buffer<Vec3d>(device, static_cast<std::size_t>(settings.tracers));
    if (device.backend() == Backend::Cuda && format.layoutOn(device).stride >> 32 != 0)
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
      solver_(device, plan_.format),
      motion_(device, fieldLayoutOf(plan_.format)),
      magnetism_(device, fieldLayoutOf(plan_.format), plan_.format.magnetic ? 1 : 0),
      stripSums_(device, static_cast<std::size_t>(volumeOf(stripsOf(device, plan_.format.cells).count()))),
      tracers_(device, static_cast<std::size_t>(plan_.settings.tracers)) {
    restart();
}

void Flow::restart() {
    solver_.start(plan_.setup);
    solver_.place(plan_.setup, obstacle());
    steps_ = observedStep_ = 0;
    tracerRounds_ = 0;
    isObserved_ = hasBlownUp_ = false;
}

void Flow::makeNextStepEven() {
    if (steps_ % 2 == 0) return;
    solver_.step(plan_.setup, false);
    ++steps_;
}

void Flow::apply(Plan plan) {
    if (plan.newTracers) {
        tracers_ = std::move(*plan.newTracers);
        tracerRounds_ = 0;
    }
    const bool hasMoved = plan.obstacle != plan_.obstacle;
    if (hasMoved && !plan.restarts) makeNextStepEven();
    plan_ = std::move(plan);
    isObserved_ = false;
    if (plan_.restarts) return restart();
    if (hasMoved) solver_.place(plan_.setup, obstacle());
}

void Flow::advanceTo(std::int64_t step) {
    // Work is queued no further ahead than a few hundredths of a second, so that an edit can get in.
    const std::int64_t slice = std::clamp<std::int64_t>(
        (device_->backend() == Backend::Cuda ? 400'000'000 : 2'000'000) / volumeOf(plan_.format.cells), 1,
        1000);
    for (std::int64_t taken = 1; steps_ < step; ++taken) {
        solver_.step(plan_.setup, obstacle() != nullptr && step - steps_ <= 2);
        ++steps_;
        isObserved_ = false;
        if (taken % slice != 0) continue;
        device_->finish();
        device_->throwIfInterrupted();
    }
}

void Flow::stir(Vec3d point, Vec3d velocity) {
    const FlowSetup& setup = plan_.setup;
    const Int3 cells = setup.box.cells;
    makeNextStepEven();
    Vec3d center = (point - setup.box.low) / setup.box.cellSize;
    if (setup.box.isFlat()) {
        center.z = 0.5;
        velocity.z = 0;
    }
    const double fastest = std::clamp(2 * setup.speed, 0.0, 0.12);
    solver_.stir(setup, center, unit(velocity) * std::min(length(velocity) * setup.speed, fastest),
                 std::max(3.0, std::min(cells.x, cells.y) / (setup.box.isFlat() ? 12.0 : 7.0)));
    isObserved_ = false;
}

FlowFields Flow::fields() const {
    return {motion_.view(), magnetism_.view(), solver_.populations().kinds, plan_.setup.periodic(),
            static_cast<float>(plan_.setup.box.cellSize)};
}

CarriedField Flow::carriedField() const {
    const FlowBox& box = plan_.setup.box;
    return {fields(), box.toWorld(box.low), 1 / (box.cellSize * box.metres), plan_.settings.field,
            plan_.settings.speed};
}

double Flow::secondsPerStep() const {
    return plan_.setup.stepTime * plan_.settings.length / plan_.settings.speed / plan_.settings.timeScale;
}

FlowSums Flow::sumOverCells() {
    const FlowSetup& setup = plan_.setup;
    Strips strips = stripsOf(*device_, setup.box.cells);
    strips.sums = stripSums_.data();
    const auto perSpeed = static_cast<float>(1 / setup.speed);
    Faces faces = setup.faces;
    faces.speed = 1;
    faces.field = faces.field * perSpeed;

    withFlag(setup.magnetic, [&](auto magnetic) {
        forEachCell(*device_, strips.count(), {},
                    ObserveStrip<magnetic()>{solver_.populations(), setup.fluid, fields(), strips,
                                             faces.field, perSpeed},
                    4 * strips.length);
    });
    for (int axis = 0; axis < 3; ++axis) {
        const FillGhosts fill{fields(), faces, axis};
        forEachCell(*device_, fill.count(), {}, fill);
    }
    forEachCell(*device_, strips.count(), {}, SurveyStrip{fields(), strips}, strips.length);
    return reduction_(*device_, stripSums_.size(), AddPartial<FlowSums>{stripSums_.data()});
}

const FlowSample& Flow::observe() {
    if (hasBlownUp_) refuseBlownUp();
    if (isObserved_) return sample_;
    takeSample();
    moveTracers();
    observedStep_ = steps_;
    isObserved_ = true;
    return sample_;
}

void Flow::serialize(Archive& archive) {
    solver_.serialize(archive);
    archive.array("flow.tracers", {}, *device_, tracers_);
    archive.value("flow.tracer_rounds", tracerRounds_);
    archive.value("flow.steps", steps_);
    archive.value("flow.observed_step", observedStep_);
    archive.flag("flow.observed", isObserved_);
    if (archive.isRestoring() && isObserved_) takeSample();
}

void Flow::takeSample() {
    const FlowSetup& setup = plan_.setup;
    const FlowSums sums = sumOverCells();
    hasBlownUp_ = !std::isfinite(sums.kinetic + sums.magnetic + sums.dissipation) ||
                  std::sqrt(sums.fastest2) * setup.speed > kMaxLatticeSpeed || sums.maxExcess > kMaxExcess;
    if (hasBlownUp_) refuseBlownUp();

    const auto cells = static_cast<double>(volumeOf(setup.box.cells));
    const double fluidCells = cells - static_cast<double>(obstacle() != nullptr ? obstacle()->solidCells : 0);
    const Vec3d force =
        obstacle() != nullptr ? solver_.force() * square(setup.box.cellSize / setup.speed) : Vec3d{};
    const double perArea =
        obstacle() != nullptr && obstacle()->frontalArea > 0 ? 2 / obstacle()->frontalArea : 0;
    const double meanPressure = sums.pressure / fluidCells;
    sample_ = {time(),
               sums.kinetic / cells,
               sums.magnetic / cells,
               sums.dissipation / cells,
               sums.excess / fluidCells,
               force,
               force.x * perArea,
               force.y * perArea,
               std::sqrt(sums.fastest2),
               std::sqrt(sums.maxVorticity2),
               std::sqrt(sums.maxCurrent2),
               sums.maxDivergence,
               meanPressure,
               std::sqrt(std::max(0.0, sums.pressure2 / fluidCells - square(meanPressure))),
               std::sqrt(sums.vorticity2 / cells),
               std::sqrt(sums.current2 / cells),
               sums.absoluteQ / cells};
}

void Flow::moveTracers() {
    const double cellsMoved = static_cast<double>(steps_ - observedStep_) * plan_.setup.speed;
    const int substeps =
        static_cast<int>(std::clamp(std::ceil(cellsMoved * sample_.maxSpeed / 3), 1.0, 64.0));
    forEach(*device_, tracers_.size(),
            MoveTracer{fields(), tracers_.data(), plan_.seed, tracerRounds_++, substeps,
                       cellsMoved / substeps, plan_.setup.start.hasInflow});
}

void Flow::refuseBlownUp() const {
    const FlowSetup& setup = plan_.setup;
    if (setup.fluid.tau > 3.5F)
        throw InputError(
            "the flow blew up: its step is too long for so low a Reynolds number. Remove flow.courant.");
    throw InputError(
        "the flow blew up between t = {:.4g} and {:.4g}: its grid or its step is too coarse for it. Raise "
        "flow.cells, lower flow.reynolds{}, {}or set flow.courant below {:.2g}.",
        static_cast<double>(observedStep_) * setup.stepTime, time(),
        plan_.settings.force != Vec3d{} ? " or flow.force"
                                        : (setup.magnetic ? " or flow.magnetic_reynolds" : ""),
        plan_.settings.subgrid == 0 ? "set flow.subgrid to 0.17, " : "", setup.speed / 2);
}

std::vector<std::string> Flow::warnings() const {
    std::vector<std::string> all = plan_.setup.warnings;
    if (obstacle() != nullptr)
        all.insert(all.end(), obstacle()->warnings.begin(), obstacle()->warnings.end());
    return all;
}

std::int64_t Flow::usualFrames() const {
    const std::int64_t bytes =
        volumeOf(plan_.format.cells) * std::int64_t{sizeof(Node)} * (plan_.format.magnetic ? 2 : 1);
    return std::clamp<std::int64_t>(200'000'000 / bytes, 1, 10);
}

void Flow::fillIn(FlowSettings& flow, ObstacleSettings& obstacle) const {
    flow.frames = flow.frames.value_or(usualFrames());
    obstacle = filledIn(obstacle, flow);
    flow = filledIn(flow);
    flow.courant = plan_.setup.speed;
}

}  // namespace gyro
