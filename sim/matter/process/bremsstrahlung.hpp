// Bremsstrahlung of electrons and positrons.

#pragma once

#include <vector>

#include "sim/matter/medium.hpp"

namespace gyro {

/// (β/Z)² k dσ/dk of an electron in millibarn, for a photon that takes `share` of its kinetic energy.
double scaledBremsstrahlung(int z, double energy, double share);

/// Adds the radiative loss to `rates`, and appends a row to ChargedTables' `spectra`. Photons above `softest`
/// are events.
void addBremsstrahlung(ChargedRates& rates, std::vector<float>& spectra, const Material& material,
                       const Projectile& projectile, float energy, double softest);

/// A photon's energy; zero if none of `softest` is possible.
GYRO_HOST_DEVICE float drawBremsstrahlung(const ChargedTables& tables, OctavePlace place, float energy,
                                          float softest, TrackRandom& random) {
    if (!(softest < energy)) return 0;
    constexpr std::ptrdiff_t kNodes = ChargedTables::kSpectrumNodes;
    const float* row = tables.spectra + place.node * kNodes;
    const float span = quickLog(softest / energy);
    for (;;) {
        const auto [draw, test] = random.pair();
        const float share = atMost(expf(span * draw), 0.999999F);
        const auto node = static_cast<int>(share * (kNodes - 1));
        const OctavePlace column{node, share * (kNodes - 1) - static_cast<float>(node)};
        if (test < between(valueAt(row, column), valueAt(row + kNodes, column), place.share))
            return share * energy;
    }
}

}  // namespace gyro
