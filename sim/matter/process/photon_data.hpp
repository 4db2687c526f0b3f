// The units and the range of xraylib's cross sections for photons.

#pragma once

#include "sim/base/constants.hpp"

namespace gyro {

inline constexpr double kElectronRestKev = kElectronRestEv / 1000;
inline constexpr double kSquareMetresPerBarn = 1e-28;
inline constexpr double kLowestTabulatedKev = 0.101, kHighestTabulatedKev = 799;

/// xraylib's sin(θ/2)/λ in 1/Å, for a momentum transfer of mc.
inline constexpr double kTransferPerMomentum = kElectronRestEv / kElectronVoltMetres * 1e-10 / 2;

}  // namespace gyro
