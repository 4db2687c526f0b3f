// Visible light from charged particles.

#pragma once

#include <vector>

#include "sim/matter/medium.hpp"
#include "sim/matter/process/relaxation.hpp"

namespace gyro {

/// Nitrogen's bands, in photons for each MeV deposited in dry air at 293 K.
std::vector<SpectralLine> airFluorescenceOf(const Material& air);

inline constexpr double kBluestCherenkov = 400e-9, kReddestCherenkov = 700e-9;

/// Frank and Tamm's photons a metre, for a unit charge and a constant refractive index.
GYRO_HOST_DEVICE double cherenkovRate(double beta, double index) {
    constexpr double kMax = kTwoPi * kFineStructure * (1 / kBluestCherenkov - 1 / kReddestCherenkov);
    return kMax * std::fmax(0.0, 1 - 1 / square(beta * index));
}

}  // namespace gyro
