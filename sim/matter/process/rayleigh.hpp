// Rayleigh scattering: Thomson's formula, times the atoms' squared form factor.

#pragma once

#include <vector>

#include "sim/matter/medium.hpp"

namespace gyro {

/// The cross section of an atom, in m².
double rayleighCrossSection(int z, double energy);

/// PhotonTables' `coherent`.
std::vector<float> coherentIntegralOf(const Material& material);

/// 1 - cos θ.
GYRO_HOST_DEVICE float drawRayleighDrop(const PhotonTables& tables, float energy, TrackRandom& random) {
    using Grid = PhotonTables::TransferGrid;
    const float* integral = tables.coherent;
    const float largest = 4 * energy * energy;
    const float all = largest < Grid::valueAt(0) ? integral[0] * largest / Grid::valueAt(0)
                                                 : valueAt(integral, Grid::placeOf(largest));
    for (;;) {
        const auto [draw, test] = random.pair();
        const float wanted = draw * all;
        int low = 0;
        for (int high = Grid::kNodes - 1; high - low > 1;)
            (integral[(low + high) / 2] < wanted ? low : high) = (low + high) / 2;
        const float transfer = wanted <= integral[0]
                                   ? Grid::valueAt(0) * wanted / integral[0]
                                   : between(Grid::valueAt(low), Grid::valueAt(low + 1),
                                             (wanted - integral[low]) / (integral[low + 1] - integral[low]));
        const float drop = atMost(2 * transfer / largest, 2);
        if (2 * test <= 1 + (1 - drop) * (1 - drop)) return drop;
    }
}

}  // namespace gyro
