// A positron's annihilation in flight into two photons, by Heitler's formula.

#pragma once

#include "sim/matter/medium.hpp"

namespace gyro {

/// For each electron, in m².
inline double annihilationCrossSection(double energy) {
    const double gamma = energy + 1;
    const double momentum = std::sqrt(energy * (energy + 2));
    return kPi * square(kElectronRadius) / (gamma + 1) *
           ((gamma * gamma + 4 * gamma + 1) * std::log(gamma + momentum) / square(momentum) -
            (gamma + 3) / momentum);
}

/// The softer photon's share of the energy of both.
GYRO_HOST_DEVICE float drawAnnihilationShare(float energy, TrackRandom& random) {
    const float gamma = energy + 1;
    const float least = 1 / (gamma + 1 + sqrtf(energy * (energy + 2)));
    const float span = quickLog((1 - least) / least);
    const float peak = gamma * gamma + 4 * gamma + 1;
    for (;;) {
        const auto [draw, test] = random.pair();
        const float share = least * expf(span * draw);
        if (test * peak < peak - (gamma + 1) * (gamma + 1) * share - 1 / share)
            return atMost(share, 1 - share);
    }
}

/// 1 - cos θ of a photon with that share, against the positron.
GYRO_HOST_DEVICE float annihilationDrop(float energy, float share) {
    const float momentum = sqrtf(energy * (energy + 2));
    return (1 / share - 1 - 1 / (energy + 1 + momentum)) / momentum;
}

}  // namespace gyro
