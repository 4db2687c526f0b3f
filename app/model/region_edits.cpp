#include "app/model/region_edits.hpp"

#include <algorithm>

#include "app/model/list_edits.hpp"
#include "sim/base/error.hpp"
#include "sim/base/units.hpp"
#include "sim/scene/parameter.hpp"

namespace gyro {
namespace {

/// A few secondaries for a primary that crosses it.
double modestRate(const RegionSettings& region) {
    const Vec3d half = solidOf(region).half;
    return tidied(2 / std::min({half.x, half.y, half.z}), Unit::None, 1);
}

}  // namespace

RegionSettings newRegion(Vec3d center, double radius) {
    RegionSettings region;
    region.length = tidied(0.6 * radius, Unit::Metre, 1);
    region.radius = region.length / 2;
    region.size = Vec3d{1, 1, 1} * region.length;
    for (int a = 0; a < 3; ++a)
        region.center[a] = std::round(10 * center[a] / region.length) * region.length / 10 + 0.0;
    region.rate = modestRate(region);
    return region;
}

RegionSettings copyBeside(RegionSettings region) {
    const Vec3d reach = solidOf(region).reach();
    region.center += Vec3d{1, 1, 0} * (0.5 * std::max({reach.x, reach.y, reach.z}));
    return region;
}

void setMaterial(RegionSettings& region, const std::string& material) {
    region.material = material;
    region.file.clear();
    region.emits.reset();
    region.excitation = region.refractiveIndex = region.lightYield = region.decayTime = region.peak =
        region.density = std::nullopt;
    if (material.empty() && region.rate == 0) region.rate = modestRate(region);
}

Vec3d tidyAnglesOf(const Rotation& rotation) {
    Vec3d angles = rotation.angles();
    for (int a = 0; a < 3; ++a) angles[a] = std::round(angles[a] * 1800 / kPi) * kPi / 1800 + 0.0;
    return angles;
}

}  // namespace gyro
