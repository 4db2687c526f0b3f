#pragma once

#include "sim/flow/flow.hpp"
#include "sim/live/picture.hpp"
#include "sim/scene/scene.hpp"

namespace gyro {

/// Makes the flow's part of a picture. It keeps the colour scales, so that they do not flicker.
class FlowPainter {
public:
    /// Call after every step. It carries the dye along.
    void recordStep(Flow& flow, const Scene& scene);
    void forgetRun() { released_ = 0; }
    void serialize(Archive& archive, const Flow& flow);

    /// Describes the volume, and unless `holdsScales`, sets the scales by the flow as it now is.
    FlowPicture describe(Flow& flow, const Scene& scene, bool holdsScales);
    std::size_t dyeVertices(const Scene& scene) const;
    static std::size_t tracerVertices(const Flow& flow);

    /// Writes the dye, the tracers and the voxels of a picture that describe() has made.
    void encode(const Flow& flow, const Picture& picture) const;

private:
    /// `box` is the obstacle's, in cells.
    std::shared_ptr<const std::vector<float>> samplePressure(const Flow& flow, const FlowSample& sample,
                                                             const Solid& box);
    std::shared_ptr<const Polylines> traceStreamlines(const Flow& flow, const Scene& scene);

    Buffer<Vec3f> dye_, streamlines_, profile_;
    std::size_t released_ = 0;
    double dyedStep_ = 0;  ///< Of the flow, up to which the dye has moved.

    std::optional<FlowQuantity> quantity_;
    double time_ = 0;
    double middle_ = 0, reach_ = 1, q_ = 1, speed_ = 1;
    int stride_ = 1;
    Buffer<float> pressures_;
};

}  // namespace gyro
