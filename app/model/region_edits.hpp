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

/// Takes on a solid's place and size, in figures that read well.
void setSolid(RegionSettings& region, const Solid& solid);

/// The smallest of the regions that a line of sight crosses.
std::optional<std::size_t> regionOnRay(const Scene& scene, Vec3d eye, Vec3d direction);

/// Rounded to tenths of a degree.
Vec3d tidyAnglesOf(const Rotation& rotation);

}  // namespace gyro
