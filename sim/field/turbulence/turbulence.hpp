#pragma once

#include <vector>

#include "sim/field/turbulence/mode.hpp"
#include "sim/field/turbulence/turbulence_settings.hpp"

namespace gyro {

/// Draws the modes that `settings` describe, on the lattice, with the sum of b²/2 equal to rms².
/// Slab and 2D geometries are laid out about the unit vector `axis`.
std::vector<Mode> drawModes(const TurbulenceSettings& settings, std::uint64_t seed, Vec3d axis);

}  // namespace gyro
