#include "sim/flow/flow.hpp"

#include <algorithm>

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/compute/for_each.hpp"
#include "sim/compute/for_each_cell.hpp"
#include "sim/flow/flow_memory.hpp"
#include "sim/flow/tracers.hpp"

namespace gyro {
namespace {

/// Past these, in lattice units, the fluid is nothing like incompressible, and about to overflow.
constexpr double kMaxLatticeSpeed = 0.55, kMaxExcess = 0.6;

Strips stripsOf(const Device& device, const Slab& slab) {
    if (device.backend() == Backend::Cpu) return {slab.cells, {slab.cells.x, 1, 1}};
    return {slab.cells, {1, slab.whole.z >= 64 ? 64 : Slab::kRowsInBand, 1}};
}

/// A layer's sums are first folded into this many.
constexpr std::size_t kSumsInFold = 64;

std::size_t layersOf(const Strips& strips, const Slab& slab) {
    return static_cast<std::size_t>(strips.count()[slab.axis()]);
}

}  // namespace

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
      stripSums_(device, static_cast<std::size_t>(volumeOf(stripsOf(device, slab()).count()))),
      foldedSums_(device, layersOf(stripsOf(device, slab()), slab()) * (kSumsInFold + 1)),
      tracers_(device, static_cast<std::size_t>(plan_.settings.tracers)) {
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

FlowFields Flow::fields() const {
    const GridLayout layout = plan_.format.fieldLayout();
    auto* nodes = static_cast<Node*>(solver_.spare());
    return {{nodes, layout},
            {plan_.format.magnetic ? nodes + layout.stride : nullptr, layout},
            solver_.obstacle().kinds(),
            plan_.setup.periodic(),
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
    Strips strips = stripsOf(*device_, slab());
    strips.sums = stripSums_.data();
    const auto perSpeed = static_cast<float>(1 / setup.speed);
    Faces faces = setup.faces;
    faces.speed = 1;
    faces.field = faces.field * perSpeed;

    ObstacleMotion body = course_.motionAt(static_cast<double>(steps_), false);
    if (obstacle() != nullptr) body.center = inCellsOf(setup.box, obstaclePose()).center;
    body = {body.center - vecCast<double>(slab().first), body.velocity * perSpeed, body.spin * perSpeed};
    withFlag(setup.magnetic, [&](auto magnetic) {
        forEachCell(*device_, strips.count(), {},
                    ObserveStrip<magnetic()>{solver_.lattice(), setup.fluid, fields(), strips, faces.field,
                                             perSpeed, body},
                    4 * strips.size.x * strips.size.y);
    });
    fillGhosts(faces);
    forEachCell(*device_, strips.count(), {}, SurveyStrip{fields(), strips}, strips.size.x * strips.size.y);

    const std::size_t layers = layersOf(strips, slab());
    FlowSums* folded = foldedSums_.data() + layers;
    forEach(*device_, layers * kSumsInFold,
            FoldSums{stripSums_.data(), stripSums_.size() / layers, kSumsInFold, folded}, 64);
    forEach(*device_, layers, FoldSums{folded, kSumsInFold, 1, foldedSums_.data()}, 64);
    FlowSums all;
    for (const FlowSums& layer : ranks().broadcast(ranks().gather(foldedSums_.read(0, layers))))
        all.merge(layer);
    return all;
}

void Flow::fillGhosts(const Faces& faces) {
    const GridView<Node> motion = fields().motion;
    for (int axis = 0; axis < 3; ++axis) {
        const FillGhosts fill{fields(), faces, slab(), axis};
        forEachCell(*device_, fill.count(), {}, fill);
        if (!slab().isSplit || axis != slab().axis()) continue;

        // A layer goes with its own ghosts.
        const std::int64_t nodes =
            (axis == 2 ? motion.layout.pitch * (slab().cells.y + 1) : 0) + slab().cells.x + 2;
        const auto startOf = [&](int layer) {
            return &motion(axis == 2 ? Int3{-1, -1, layer} : Int3{-1, layer, 0});
        };
        const int layers = slab().cells[axis];
        std::array<std::string, 2> own;
        for (std::size_t side = 0; side < 2; ++side) {
            own.at(side).resize(static_cast<std::size_t>(nodes) * sizeof(Node));
            device_->download(own.at(side).data(), startOf(side == 0 ? 0 : layers - 1), own.at(side).size());
        }
        for (int layer = -1; const std::string& ghost : exchangeLayers(ranks(), slab(), {own[0], own[1]})) {
            if (!ghost.empty()) device_->upload(startOf(layer), ghost.data(), ghost.size());
            layer = layers;
        }
    }
}

std::array<Vec3d, 2> Flow::loads() {
    const int count = std::min(loadsMeasured_, course_.stepsInAverage());
    if (obstacle() == nullptr || count == 0) return {};
    const std::vector<std::uint64_t> slots = ranks().broadcast(ranks().sum(loads_.read()));
    std::array<Vec3d, 2> means;
    for (std::int64_t step = steps_ - count; step < steps_; ++step) {
        for (int i = 0; i < 6; ++i)
            means.at(i < 3 ? 0 : 1)[i % 3] +=
                static_cast<double>(
                    static_cast<std::int64_t>(slots[static_cast<std::size_t>(6 * (step % kLoadSlots) + i)])) *
                kForceUnit / count;
    }
    return means;
}

std::vector<Node> Flow::readProbes() {
    observe();
    const FlowBox& box = plan_.setup.box;
    const int axis = slab().axis();
    std::vector<Vec3d> places;
    std::vector<std::size_t> numbers;
    for (std::size_t number = 0; number < plan_.settings.probes.size(); ++number) {
        Vec3d place = (plan_.settings.probes[number].position - box.low) / box.cellSize;
        if (box.isFlat()) place.z = 0.5;
        const int layer =
            std::clamp(static_cast<int>(place[axis]), 0, box.cells[axis] - 1) - slab().first[axis];
        if (layer < 0 || layer >= slab().cells[axis]) continue;
        places.push_back(place - vecCast<double>(slab().first));
        numbers.push_back(number);
    }
    const Buffer<Vec3d> onDevice(*device_, places);
    const Buffer<Node> values(*device_, places.size());
    forEach(*device_, places.size(), ProbeFlow{fields(), onDevice.data(), values.data()});
    const std::vector<Node> all = ranks().gather(values.read());
    std::vector<Node> sorted(all.size());
    for (std::size_t i = 0; const std::size_t number : ranks().gather(numbers)) sorted[number] = all[i++];
    return sorted;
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

/// That release started at once, and kept the force of an even and an odd step, in units of 2^-36.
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

void Flow::takeSample() {
    const FlowSetup& setup = plan_.setup;
    const FlowSums sums = sumOverCells();
    hasBlownUp_ = !std::isfinite(sums.kinetic + sums.magnetic + sums.dissipation) ||
                  std::sqrt(sums.fastest2) * setup.speed > kMaxLatticeSpeed || sums.maxExcess > kMaxExcess;
    if (hasBlownUp_) refuseBlownUp();

    const auto cells = static_cast<double>(volumeOf(setup.box.cells));
    const double fluidCells = cells - static_cast<double>(solver_.obstacle().solidCells());
    const auto [push, twist] = loads();
    const Vec3d force = push * square(setup.box.cellSize / setup.speed);
    const double perReference =
        obstacle() != nullptr && obstacle()->referenceArea > 0 ? 2 / obstacle()->referenceArea : 0;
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
               sums.absoluteQ / cells,
               0,
               twist * (square(setup.box.cellSize / setup.speed) * setup.box.cellSize),
               force.x * perReference,
               force.y * perReference};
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
        setup.fluid.smagorinsky == 0 ? "set flow.subgrid to 0.17, " : "", setup.speed / 2);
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
