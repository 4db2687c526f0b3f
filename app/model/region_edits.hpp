// What the window does to regions.

#pragma once

#include "sim/geometry/solid.hpp"
#include "sim/scene/scene.hpp"

namespace gyro {

/// A box that suits a view of `radius` metres around `center`, and that glows.
RegionSettings newRegion(Vec3d center, double radius);
RegionSettings copyBeside(RegionSettings region);
/// Drops the keys that belonged to what it was made of. An empty name makes it a plain rate.
void setMaterial(RegionSettings& region, const std::string& material);

/// Rounded to tenths of a degree.
Vec3d tidyAnglesOf(const Rotation& rotation);

}  // namespace gyro
