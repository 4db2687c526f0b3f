#pragma once

#include "sim/flow/flow.hpp"
#include "sim/live/picture.hpp"

namespace gyro {

/// Makes the flow's part of a picture. It keeps the colour scales, so that they do not flicker.
class FlowPainter {
public:
    /// Describes the volume, and sets the scales by the flow as it now is.
    FlowPicture describe(Flow& flow, const ViewSettings& view);

    /// Writes the tracers' vertices and the voxels of a picture that describe() has made.
    void encode(const Flow& flow, const Picture& picture, Vertex* tracers, Vertex* voxels) const;

private:
    std::optional<FlowQuantity> quantity_;
    double time_ = 0;
    double middle_ = 0, reach_ = 1, q_ = 1, speed_ = 1;
    int stride_ = 1;
};

}  // namespace gyro
