// The absorption of a photon by an atom.

#pragma once

#include "sim/matter/medium.hpp"

namespace gyro {

/// The cross section of an atom, in m².
double photoelectricCrossSection(int z, double energy);

/// The part of it that belongs to one inner shell.
double shellShareOf(int z, int shell, double energy);

/// The shell that absorbs a photon at a node of the table; -1 for an outer one.
GYRO_HOST_DEVICE int drawAbsorbingShell(const PhotonTables& tables, std::ptrdiff_t node, float draw) {
    const float* shares = tables.shellShares + node * tables.shellCount;
    for (int shell = 0; shell < tables.shellCount; ++shell) {
        if (draw < shares[shell]) return shell;
    }
    return -1;
}

/// The leading term of Sauter's distribution, which is sin²θ in the electron's own frame.
GYRO_HOST_DEVICE Vec3f photoelectronDirection(Vec3f photon, float energy, TrackRandom& random) {
    const auto [a, b] = random.pair();
    const auto [c, turns] = random.pair();
    const float median = atLeast(atMost(a, b), atMost(atLeast(a, b), c));  // Its density is 6x(1 - x).
    return deflected(photon, aberrated(2 * median, energy), turns);
}

}  // namespace gyro
