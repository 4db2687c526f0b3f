#include "sim/live/flow_painter.hpp"

#include <algorithm>

#include "sim/compute/for_each.hpp"
#include "sim/compute/for_each_cell.hpp"
#include "sim/live/flow_picture_loops.hpp"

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

}  // namespace

FlowPicture FlowPainter::describe(Flow& flow, const ViewSettings& view) {
    const FlowSample& sample = flow.observe();
    const FlowBox& box = flow.setup().box;
    const FlowQuantity quantity =
        view.flow == FlowQuantity::Current && !flow.setup().magnetic ? FlowQuantity::Vorticity : view.flow;
    const double share =
        quantity_ != quantity || sample.time < time_ || time_ == 0 ? 1 : (sample.time > time_ ? 0.12 : 0);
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
        picture.obstacle = obstacle->solid;
        picture.obstacle->center = box.toWorld(obstacle->solid.center);
        picture.obstacle->half = obstacle->solid.half * box.metres;
    }
    return picture;
}

void FlowPainter::encode(const Flow& flow, const Picture& picture, Vertex* tracers, Vertex* voxels) const {
    const FlowPicture& volume = picture.flow;
    const Obstacle* obstacle = flow.obstacle();
    const auto perSpeed = static_cast<float>(1 / speed_);
    forEachCell(
        flow.device(), volume.voxels, {},
        EncodeVoxel{flow.fields(), obstacle != nullptr ? obstacle->surface : Solid{},
                    obstacle != nullptr ? SolidCells{nullptr, obstacle->voxels.low, obstacle->voxels.size}
                                        : SolidCells{},
                    volume.voxels, stride_, volume.quantity, static_cast<float>(volume.range.low),
                    static_cast<float>(1 / (volume.range.high - volume.range.low)),
                    static_cast<float>(1 / (4 * q_)), perSpeed, reinterpret_cast<Voxel*>(voxels)});
    const FlowBox& box = flow.setup().box;
    const Encoding& view = picture.encoding;
    forEach(
        flow.device(), flow.tracers().size(),
        EncodeTracer{flow.fields(), flow.tracers().data(), (box.toWorld(box.low) - view.origin) / view.unit,
                     box.cellSize * box.metres / view.unit, perSpeed, tracers});
}

}  // namespace gyro
