#pragma once

#include <array>
#include <filesystem>
#include <vector>

#include "sim/base/vec3.hpp"

namespace gyro {

using Triangle = std::array<Vec3d, 3>;

/// A surface, centred on the origin and scaled so that the longest edge of its bounding box is one.
struct Mesh {
    std::vector<Triangle> triangles;
    Vec3d extent;
    Vec3d center;               ///< Of its bounding box, in the coordinates of the file.
    double longest = 1;         ///< The longest edge of that box.
    std::size_t openEdges = 0;  ///< Those that an odd number of triangles have.
};

/// Centres and scales `triangles`.
Mesh meshOf(std::vector<Triangle> triangles);

/// Reads an STL or OBJ file.
Mesh readMesh(const std::filesystem::path& file);

}  // namespace gyro
