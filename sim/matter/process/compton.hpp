// Compton scattering: Klein and Nishina's formula, times the atoms' incoherent scattering function.

#pragma once

#include <vector>

#include "sim/matter/medium.hpp"

namespace gyro {

/// The cross section of an atom, in m².
double comptonCrossSection(int z, double energy);

/// PhotonTables' `incoherent`.
std::vector<float> incoherentFunctionOf(const Material& material);

/// 1 - cos θ. The photon keeps 1 / (1 + energy × that) of its energy.
GYRO_HOST_DEVICE float drawComptonDrop(const PhotonTables& tables, float energy, TrackRandom& random) {
    const auto freeShare = [&](float drop) {
        return valueAt(tables.incoherent, PhotonTables::TransferGrid::placeOf(2 * energy * energy * drop));
    };
    const float peak = freeShare(2);
    const float span = log1pf(2 * energy);
    for (;;) {
        // The kept share r is drawn from 1/r, and the rest of the formula is at most 2.
        const auto [draw, test] = random.pair();
        const float drop = expm1f(span * draw) / energy;
        const float kept = 1 / (1 + energy * drop);
        if (2 * test * peak <= (1 + kept * (kept - drop * (2 - drop))) * freeShare(drop)) return drop;
    }
}

}  // namespace gyro
