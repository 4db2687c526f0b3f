#pragma once

#include <vector>

#include "sim/field/turbulence/mode.hpp"
#include "sim/field/turbulence/turbulence_settings.hpp"

// What the mode editor plots about a set of modes.

namespace gyro {

struct Curve {
    std::vector<double> x, y;
};

/// The energy spectrum E(k), in T² m, against wavelength, from the longest: the modes' b²/2 in bins even in
/// log k. Empty bins are left out.
Curve energySpectrum(std::span<const Mode> modes, std::size_t bins);

/// The rms anisotropy of a few fields with these settings, against their number of modes.
Curve anisotropyAgainstModes(TurbulenceSettings settings, std::uint64_t seed, Vec3d axis);

}  // namespace gyro
