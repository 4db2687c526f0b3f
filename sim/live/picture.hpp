#pragma once

#include "sim/core/buffer.hpp"
#include "sim/live/vertex.hpp"

namespace gyro {

/// All that the renderer needs to draw one moment.
struct Picture {
    Buffer<Vertex> vertices;  ///< In the device's memory: the particles, trails, field lines and sparks.
    std::size_t particles = 0, trailVertices = 0, lineVertices = 0, sparks = 0;
    Encoding encoding;  ///< Its origin and unit are the centre and radius of what should be in view.
    double restEnergy = 1;
    bool hasRegions = false;

    std::size_t vertexCount() const { return particles + trailVertices + lineVertices + sparks; }
};

}  // namespace gyro
