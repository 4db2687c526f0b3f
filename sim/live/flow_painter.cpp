#include "sim/live/flow_painter.hpp"

#include <algorithm>

#include "sim/compute/for_each.hpp"
#include "sim/compute/for_each_cell.hpp"
#include "sim/live/flow_picture_loops.hpp"
#include "sim/live/rake_loops.hpp"

namespace gyro {
namespace {

/// Every driver has 3D textures of this side. More voxels than these would cost more than they show.
constexpr int kLongestSide = 2048;
constexpr std::int64_t kMaxVoxels = std::int64_t{1} << 24;

/// How far the colour scale reaches from its zero. The rare extremes at walls are left out.
double reachOf(FlowQuantity quantity, const FlowSample& sample, bool flat) {
    const double spread = flat ? 3 : 5;
    switch (quantity) {
        case FlowQuantity::Vorticity: return std::min(sample.maxVorticity, spread * sample.rmsVorticity);
        case FlowQuantity::Current: return std::min(sample.maxCurrent, spread * sample.rmsCurrent);
        case FlowQuantity::Pressure: return 3 * sample.rmsPressure;
        default: return sample.maxSpeed;
    }
}

double longestSideOf(const FlowBox& box) {
    return std::max({box.cells.x, box.cells.y, box.cells.z});
}

/// In cells.
double dyeSpacingIn(const FlowBox& box) {
    return longestSideOf(box) / 600;
}

Rake rakeInCells(const Scene& scene, const FlowBox& box) {
    const Rake rake = Rake::of(scene);
    return {(rake.from - box.low) / box.cellSize, (rake.to - box.low) / box.cellSize};
}

/// A few tracers get a tail, which shows their direction and speed.
std::size_t tailOf(const Flow& flow) {
    return flow.tracers().size() <= 50'000 ? 8 : 1;
}

}  // namespace

void FlowPainter::recordStep(Flow& flow, const Scene& scene) {
    const auto nozzles = static_cast<std::size_t>(scene.view.dye);
    if (dye_.size() != nozzles * DyeRing::kDrops) {
        dye_ = Buffer<Vec3f>(flow.device(), nozzles * DyeRing::kDrops);
        released_ = 0;
    }
    if (nozzles == 0) return;
    const FlowSetup& setup = flow.setup();
    const double spacing = dyeSpacingIn(setup.box);
    const double stepsPerDrop = spacing / setup.speed;
    const auto now = static_cast<double>(flow.steps());
    if (released_ == 0) dyedStep_ = now - 1.5 * stepsPerDrop;
    const auto drops = static_cast<std::size_t>(std::max(0.0, (now - dyedStep_) / stepsPerDrop));
    if (drops == 0) return;
    flow.observe();
    dyedStep_ += static_cast<double>(drops) * stepsPerDrop;
    released_ += drops;
    forEach(
        flow.device(), dye_.size(),
        MoveDye{
            flow.fields(), rakeInCells(scene, setup.box), {dye_.data(), released_}, nozzles, drops, spacing});
}

void FlowPainter::serialize(Archive& archive, const Flow& flow) {
    const std::string name = fmt::format("dye.{}", dye_.size());
    if (!archive.has(name)) return;
    archive.array(name, {}, flow.device(), dye_);
    archive.value("dye.released", released_);
    archive.value("dye.step", dyedStep_);
}

std::size_t FlowPainter::dyeVertices(const Scene& scene) const {
    return scene.view.dye > 0 ? dye_.size() : 0;
}

std::size_t FlowPainter::tracerVertices(const Flow& flow) {
    return flow.tracers().size() * tailOf(flow);
}

std::shared_ptr<const Polylines> FlowPainter::traceStreamlines(const Flow& flow, const Scene& scene) {
    constexpr std::size_t kPoints = TraceStreamline::kPoints;
    const auto count = static_cast<std::size_t>(scene.view.streamlines);
    if (count == 0) return nullptr;
    const FlowBox& box = flow.setup().box;
    const double step = std::min(longestSideOf(box) / 200, std::min(box.cells.x, box.cells.y) / 60.0);
    streamlines_.reserve(flow.device(), 2 * count * kPoints);
    forEach(flow.device(), 2 * count,
            TraceStreamline{flow.fields(), rakeInCells(scene, box), count, step, streamlines_.data()});
    std::vector<Vec3d> points(2 * count * kPoints);
    std::ranges::transform(streamlines_.read(0, points.size()), points.begin(), [&](Vec3f place) {
        return box.toWorld(box.low + vecCast<double>(place) * box.cellSize);
    });
    auto lines = std::make_shared<Polylines>();
    for (std::span<const Vec3d> rest = points; !rest.empty(); rest = rest.subspan(2 * kPoints))
        lines->push_back(joinArms(rest.first(kPoints), rest.subspan(kPoints, kPoints)));
    return lines;
}

std::shared_ptr<const std::vector<float>> FlowPainter::samplePressure(const Flow& flow,
                                                                      const FlowSample& sample,
                                                                      const Solid& box) {
    constexpr int kSide = FlowPicture::kPressureSide;
    pressures_.reserve(flow.device(), std::size_t{kSide} * kSide * kSide);
    forEachCell(flow.device(), {kSide, kSide, kSide}, {},
                SamplePressure{flow.solver().lattice(), box, flow.setup().periodic(), kSide,
                               static_cast<float>(sample.massExcess),
                               static_cast<float>(1 / (3 * square(flow.setup().speed))), pressures_.data()},
                16);
    return std::make_shared<std::vector<float>>(pressures_.read());
}

FlowPicture FlowPainter::describe(Flow& flow, const Scene& scene, bool holdsScales) {
    const ViewSettings& view = scene.view;
    const FlowSample& sample = flow.observe();
    const FlowBox& box = flow.setup().box;
    const FlowQuantity quantity =
        view.flow == FlowQuantity::Current && !flow.setup().magnetic ? FlowQuantity::Vorticity : view.flow;
    double share = sample.time < time_ || time_ == 0 ? 1 : (sample.time > time_ ? 0.12 : 0);
    if (holdsScales) share = 0;
    if (quantity_ != quantity) share = 1;
    const auto ease = [share](double& scale, double target) {
        scale = std::lerp(scale, target > 1e-6 ? target : 1, share);
    };
    ease(reach_, reachOf(quantity, sample, box.isFlat()));
    ease(q_, sample.meanAbsoluteQ);
    ease(speed_, sample.maxSpeed);
    middle_ = quantity == FlowQuantity::Pressure ? std::lerp(middle_, sample.meanPressure, share) : 0;
    quantity_ = quantity;
    time_ = sample.time;

    FlowPicture picture;
    const auto voxelsAt = [&](int stride) { return (box.cells + Int3{1, 1, 1} * (stride - 1)) / stride; };
    for (stride_ = (std::max({box.cells.x, box.cells.y, box.cells.z}) - 1) / kLongestSide + 1;
         volumeOf(voxelsAt(stride_)) > kMaxVoxels;)
        ++stride_;
    picture.voxels = voxelsAt(stride_);
    picture.box = box.inWorld();
    picture.quantity = quantity;
    picture.topSpeed = speed_;
    picture.hasSign = quantity == FlowQuantity::Pressure || (box.isFlat() && quantity != FlowQuantity::Speed);
    picture.range = {picture.hasSign ? middle_ - reach_ : 0, middle_ + reach_};
    if (const Obstacle* obstacle = flow.obstacle()) {
        Solid pose = flow.obstaclePose();
        if (view.surfacePressure && !box.isFlat())
            picture.surfacePressure = samplePressure(flow, sample, inCellsOf(box, pose));
        pose.center = box.toWorld(pose.center);
        pose.half = pose.half * box.metres;
        picture.obstacle = pose;
        if (obstacle->referenceArea > 0)
            picture.forceCoefficients = sample.force * (2 / obstacle->referenceArea);
        picture.obstacleMesh = obstacle->mesh;
    }
    picture.streamlines = traceStreamlines(flow, scene);
    if (view.asksForPlot("flow-profile")) {
        profile_.reserve(flow.device(), SampleProfile::kPoints);
        forEach(flow.device(), profile_.size(),
                SampleProfile{flow.fields(), rakeInCells(scene, box), profile_.data()});
        picture.profile = profile_.read();
    }
    return picture;
}

void FlowPainter::encode(const Flow& flow, const Picture& picture) const {
    Vertex* voxels = picture.vertices.data() + picture.points();
    const FlowPicture& volume = picture.flow;
    const Obstacle* obstacle = flow.obstacle();
    const PlacedObstacle& placed = flow.solver().obstacle().placed();
    const auto perSpeed = static_cast<float>(1 / speed_);
    forEachCell(
        flow.device(), volume.voxels, {},
        EncodeVoxel{flow.fields(),
                    obstacle != nullptr && !obstacle->mesh ? inCellsOf(flow.setup().box, flow.obstaclePose())
                                                           : Solid{},
                    placed.low + placed.shift, placed.size, volume.voxels, stride_, volume.quantity,
                    static_cast<float>(volume.range.low),
                    static_cast<float>(1 / (volume.range.high - volume.range.low)),
                    static_cast<float>(1 / (4 * q_)), perSpeed, reinterpret_cast<Voxel*>(voxels)});
    const FlowBox& box = flow.setup().box;
    const Encoding& view = picture.encoding;
    const Vec3d corner = (box.toWorld(box.low) - view.origin) / view.unit;
    const double cellSize = box.cellSize * box.metres / view.unit;
    forEach(flow.device(), tracerVertices(flow),
            EncodeTracer{flow.fields(), flow.tracers().data(), tailOf(flow), longestSideOf(box) / 300, corner,
                         cellSize, perSpeed, voxels - tracerVertices(flow)});
    forEach(flow.device(), picture.dyeVertices,
            EncodeDye{{dye_.data(), released_},
                      static_cast<float>(dyeSpacingIn(box)),
                      corner,
                      cellSize,
                      picture.vertices.data() + picture.particles + picture.trailVertices});
}

}  // namespace gyro
