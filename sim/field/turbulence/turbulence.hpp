#pragma once

#include <vector>

#include "sim/field/turbulence/mode.hpp"
#include "sim/scene/scene.hpp"

namespace gyro {

/// Draws the modes that `settings` describe, on the lattice, with the sum of b²/2 equal to rms².
/// Slab and 2D geometries are laid out about the unit vector `axis`.
std::vector<Mode> drawModes(const TurbulenceSettings& settings, std::uint64_t seed, Vec3d axis);

/// The mean field's direction, or z where there is none.
inline Vec3d meanAxis(const Scene& scene) {
    return unit(scene.uniform.magnetic, {0, 0, 1});
}

}  // namespace gyro
