#pragma once

#include <optional>

#include "sim/compute/buffer.hpp"
#include "sim/compute/grid.hpp"
#include "sim/field/field_lines.hpp"
#include "sim/geometry/mesh.hpp"
#include "sim/geometry/solid.hpp"
#include "sim/live/detector_picture.hpp"
#include "sim/live/vertex.hpp"
#include "sim/scene/view_settings.hpp"

namespace gyro {

/// A flow's volume. It has no voxels where there is no flow.
struct FlowPicture {
    static constexpr int kPressureSide = 32;

    Int3 voxels;
    Solid box;  ///< In the world, as the obstacle is.
    std::optional<Solid> obstacle;
    std::shared_ptr<const Mesh> obstacleMesh;
    /// In the obstacle's box, with x running fastest: the pressure coefficient from -1 to 1, as 0 to 1. It
    /// may be null.
    std::shared_ptr<const std::vector<float>> surfacePressure;
    Vec3d forceCoefficients;
    std::shared_ptr<const Polylines> streamlines;
    std::vector<Vec3f> profile;  ///< The velocity at even steps along the rake, if its plot is asked for.
    FlowQuantity quantity = FlowQuantity::Speed;
    Range range;  ///< In the flow's own units.
    double topSpeed = 1;
    bool hasSign = false;

    bool isFlat() const { return voxels.z == 1; }
};

/// |B|, the potential or a dose on a rectangle in the scene.
struct SlicePicture {
    static constexpr int kSide = 128;

    Solid square;  ///< It spans its own x and y.
    FieldQuantity quantity = FieldQuantity::None;
    Range range;
    std::vector<float> places;  ///< On that scale, row by row. One inside an electrode is negative.
};

/// The energy in each layer of a dose map.
struct DepthCurve {
    std::string name;
    int axis = 0;
    Histogram joules;
};

/// What the first few dose maps and regions with pulse heights hold.
struct Deposits {
    static constexpr std::size_t kMaxShown = 4;

    std::vector<DepthCurve> depthCurves;
    std::vector<std::pair<std::string, Histogram>> pulses;  ///< After the region's name.
};

/// All that the renderer needs to draw one moment.
struct Picture {
    /// In the device's memory: the particles, trails, dye, tracks, sparks and tracers, and then the voxels,
    /// two to a vertex.
    Buffer<Vertex> vertices;
    std::size_t particles = 0, trailVertices = 0, dyeVertices = 0, trackVertices = 0, sparks = 0;
    Encoding encoding;      ///< Its origin and unit are the centre and radius of what should be in view.
    double restEnergy = 1;  ///< The first source's, which is the unit of the encoding's energies.
    bool hasSourceColours = false;  ///< Whether particles and trails carry their source's colour.
    std::vector<std::pair<std::string, FieldShape>> shapes;  ///< Of the field's parts, after their paths.
    std::shared_ptr<const Polylines> magneticLines, electricLines;
    std::shared_ptr<const Polylines> ghosts;  ///< While it is set, the framing and the colours are held.
    std::shared_ptr<const SlicePicture> slice;
    std::vector<std::shared_ptr<const DetectorPicture>> detectors;
    std::shared_ptr<const Deposits> deposits = std::make_shared<Deposits>();
    bool hasRegions = false;
    bool hasLight = false, hasXrays = false;  ///< Among the sparks.
    std::uint32_t trackKinds = 0;             ///< A bit for each ParticleKind that has left a track.

    FlowPicture flow;

    std::size_t points() const { return particles + trailVertices + dyeVertices + trackVertices + sparks; }
    std::size_t vertexCount() const {
        return points() + static_cast<std::size_t>(volumeOf(flow.voxels) + 1) / 2;
    }
};

}  // namespace gyro
