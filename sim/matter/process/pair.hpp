// Pair production, in the fields of nuclei and of electrons alike.

#pragma once

#include "sim/matter/medium.hpp"
#include "sim/matter/process/chebyshev.hpp"

namespace gyro {

/// The cross section of an atom, in m²: the Born approximation's rise from the threshold, times a factor that
/// is fitted to the tables of Hubbell, Gimm and Øverbø (J. Phys. Chem. Ref. Data 9 (1980) 1023).
inline double pairCrossSection(int z, double energy) {
    constexpr std::array kFit{1.5749,  -0.6697, 0.3997,  0.0071,  -0.0098, 0.0168,  0.1628,  0.4209,
                              -0.0577, -0.0361, -0.0398, 0.0075,  0.0435,  0.1117,  0.0967,  -0.0244,
                              -0.0185, -0.0143, -0.0109, -0.0173, -0.0535, -0.0292, -0.0140, 0.0008};
    const double excess = 1 - 2 / energy;
    if (excess <= 0) return 0;
    return kFineStructure * square(kElectronRadius) * z * (z + excess) * std::pow(excess, 3) *
           std::exp(chebyshevFit<2>(kFit, {4, 6}, {fitVariableOf(z), 2 * std::sqrt(2 / energy) - 1}));
}

/// The electron's share of the kinetic energy. It is even near the threshold, and has Bethe and Heitler's
/// shape for full screening, 1 - 4x(1 - x)/3, from a few hundred MeV on.
GYRO_HOST_DEVICE float drawPairShare(float energy, TrackRandom& random) {
    const float dip = 4.0F / 3 * energy / (energy + 200);
    for (;;) {
        const auto [share, test] = random.pair();
        if (test < 1 - dip * share * (1 - share)) return share;
    }
}

}  // namespace gyro
