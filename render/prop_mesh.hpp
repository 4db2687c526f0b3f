#pragma once

#include "render/camera.hpp"
#include "render/props.hpp"

namespace gyro {

/// A corner of a triangle.
struct MeshCorner {
    glm::vec3 position, normal, colour;
};

struct PropMesh {
    Encoding frame;                   ///< Positions are from its origin, in its unit.
    std::vector<MeshCorner> corners;  ///< Three to a triangle.
    Polylines edges;                  ///< In the world. They show the shape of what is glass.

    static PropMesh of(const Prop& prop);

    /// How far along a ray its nearest triangle is; infinite if the ray misses.
    double distanceAlong(const Ray& ray) const;
};

Polylines edgesOf(const Solid& solid);

}  // namespace gyro
