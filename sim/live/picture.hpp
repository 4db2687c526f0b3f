#pragma once

#include <optional>

#include "sim/compute/buffer.hpp"
#include "sim/compute/grid.hpp"
#include "sim/field/field_source.hpp"
#include "sim/geometry/solid.hpp"
#include "sim/live/detector_picture.hpp"
#include "sim/live/vertex.hpp"
#include "sim/scene/view_settings.hpp"

namespace gyro {

/// A flow's volume. It has no voxels where there is no flow.
struct FlowPicture {
    Int3 voxels;
    Solid box;  ///< In the world, as the obstacle is.
    std::optional<Solid> obstacle;
    FlowQuantity quantity = FlowQuantity::Speed;
    Range range;  ///< In the flow's own units.
    double topSpeed = 1;
    bool hasSign = false;

    bool isFlat() const { return voxels.z == 1; }
};

/// All that the renderer needs to draw one moment.
struct Picture {
    Buffer<Vertex> vertices;  ///< In the device's memory: the particles, trails, field lines, sparks and
                              ///< tracers, and then the voxels, four to a vertex.
    std::size_t particles = 0, trailVertices = 0, lineVertices = 0, sparks = 0;
    Encoding encoding;      ///< Its origin and unit are the centre and radius of what should be in view.
    double restEnergy = 1;  ///< The first source's, which is the unit of the encoding's energies.
    bool hasSourceColours = false;  ///< Whether particles and trails carry their source's colour.
    std::vector<FieldBody> bodies;
    std::vector<FieldShape> shapes;
    std::vector<std::shared_ptr<const DetectorPicture>> detectors;
    bool hasRegions = false;

    FlowPicture flow;

    std::size_t points() const { return particles + trailVertices + lineVertices + sparks; }
    std::size_t vertexCount() const {
        return points() + static_cast<std::size_t>(volumeOf(flow.voxels) + 3) / 4;
    }
};

}  // namespace gyro
