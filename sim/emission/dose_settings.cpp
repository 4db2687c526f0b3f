#include "sim/emission/dose_settings.hpp"

namespace gyro {
namespace {

// clang-format off
Keys<DoseSettings> declareDoseKeys() {
    Keys<DoseSettings> keys(Effect::Live);
    using D = DoseSettings;
    keys.add("name", "Name", &D::name).role(Role::View).help("Names the dose map in the window and in the results.");
    keys.add("center", "Centre", &D::center).in(Unit::Metre).within(-kMaxLength, kMaxLength).help("The centre of the map's box.");
    keys.add("size", "Size", &D::size).in(Unit::Metre).within(kMinLength, kMaxLength).help("The box's full edge lengths, along the world's axes.");
    keys.add("cells", "Cells", &D::cells).whole().within(1, 100'000).help("Voxels along x, y and z. With [20, 1, 1], the map is a depth curve.");
    keys.check([](const D& dose, const Checker& checker) {
        checker.require(dose.cells.x * dose.cells.y * dose.cells.z <= 512.0 * 512 * 512, "cells", "a dose map has at most 512³ voxels.");
    });
    return keys;
}
// clang-format on

}  // namespace

const Keys<DoseSettings>& doseKeys() {
    static const Keys<DoseSettings> keys = declareDoseKeys();
    return keys;
}

std::string doseName(const std::vector<DoseSettings>& doses, std::size_t index) {
    const std::string& name = doses.at(index).name;
    return name.empty() ? fmt::format("dose {}", index) : name;
}

}  // namespace gyro
