// The half of Flow that looks at the fluid: its fields, sums, loads, probes and tracers.

#include "sim/flow/flow.hpp"

#include <algorithm>

#include "sim/base/error.hpp"
#include "sim/compute/for_each.hpp"
#include "sim/compute/for_each_cell.hpp"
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

void Flow::makeRoomForSums() {
    const Strips strips = stripsOf(*device_, slab());
    stripSums_ = Buffer<FlowSums>(*device_, static_cast<std::size_t>(volumeOf(strips.count())));
    foldedSums_ = Buffer<FlowSums>(*device_, layersOf(strips, slab()) * (kSumsInFold + 1));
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

}  // namespace gyro
