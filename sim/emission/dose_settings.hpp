#pragma once

#include "sim/geometry/solid.hpp"
#include "sim/schema/keys.hpp"

namespace gyro {

/// A box of voxels along the world's axes, which add up the energy that is deposited in them.
struct DoseSettings {
    std::string name;
    Vec3d center;
    Vec3d size{1, 1, 1};
    Vec3d cells{32, 32, 32};

    bool operator==(const DoseSettings&) const = default;

    Solid solid() const { return {center, size / 2, {}}; }
};

const Keys<DoseSettings>& doseKeys();

/// A dose map's own name, or else "dose 3".
std::string doseName(const std::vector<DoseSettings>& doses, std::size_t index);

}  // namespace gyro
