// The spectral lines that a user gives to a region with a rate.

#pragma once

#include <vector>

#include "sim/matter/region_settings.hpp"

namespace gyro {

/// In eV.
std::vector<double> lineEnergiesOf(const RegionSettings& region);

/// One for each of `lines`, and not all zero.
std::vector<double> lineStrengthsOf(const RegionSettings& region, std::size_t lines);

}  // namespace gyro
