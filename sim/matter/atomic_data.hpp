// The constants of the models in stopping.hpp and the spectral lines of a material, from xraylib and from
// fits.

#pragma once

#include <string>
#include <vector>

#include "sim/matter/material.hpp"
#include "sim/matter/stopping.hpp"

namespace gyro {

CollisionLoss collisionLossOf(const Material& material);
std::vector<RadiativeLoss> radiativeLossesOf(const Material& material);

/// In metres.
double radiationLengthOf(const Material& material);

/// Atoms of one constituent in a cubic metre.
double atomDensityOf(const Material& material, const Constituent& element);

struct SpectralLine {
    std::string name;
    double energy = 0;  ///< eV.
    double yield = 0;
};

/// K, L1, L2 and L3 are shells 0 to 3.
inline constexpr int kInnerShells = 4;

/// Its `binding` is zero if the element has no such shell.
ShellIonisation ionisationOf(int z, int shell);

/// The photons that follow one vacancy, which may first move to a higher L shell (Coster-Kronig).
std::vector<SpectralLine> fluorescenceOf(int z, int shell);

/// Nitrogen's bands, in photons for each MeV deposited in dry air at 293 K.
std::vector<SpectralLine> airFluorescenceOf(const Material& air);

}  // namespace gyro
