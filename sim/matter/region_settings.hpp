#pragma once

#include "sim/geometry/solid.hpp"
#include "sim/schema/keys.hpp"

namespace gyro {

/// A solid that emits at a given rate, or that is made of a material.
struct RegionSettings {
    std::string name;
    Shape shape = Shape::Box;
    Vec3d center;
    Vec3d size{1, 1, 1};
    double radius = 0.5;
    double length = 1;
    Vec3d rotation;

    double rate = 0;
    std::string file;
    std::optional<Words> lines, strengths;

    std::string material;
    std::optional<Words> emits;
    std::optional<double> density, excitation, refractiveIndex, lightYield, decayTime, peak;
    bool operator==(const RegionSettings&) const = default;
};

const Keys<RegionSettings>& regionKeys();

Solid solidOf(const RegionSettings& region);
Bounds boundsOf(const std::vector<RegionSettings>& regions);

/// A region's own name, or else "region 3".
std::string regionName(const std::vector<RegionSettings>& regions, std::size_t index);

}  // namespace gyro
