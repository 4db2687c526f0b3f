// X-ray lines from the inner shells that electrons and positrons ionise.

#pragma once

#include "sim/matter/medium.hpp"

namespace gyro {

/// Its `binding` is zero if the element has no such shell.
ShellIonisation ionisationOf(int z, int shell);

/// In barn: the relativistic binary-encounter Bethe terms of Kim, Santos and Parente (Phys. Rev. A 62 (2000)
/// 052710).
GYRO_HOST_DEVICE float crossSectionOf(const ShellIonisation& shell, float energy) {
    const float binding = shell.binding;
    if (energy <= binding) return 0;
    const float u = energy / binding;
    const float beta2 = Projectile{}.betaSquared(energy);
    const float recoil = (1 + energy / 2) * (1 + energy / 2);
    const float dipole = (quickLog(energy * (energy + 2) / (2 * binding)) - beta2) * (1 - 1 / (u * u)) / 2;
    const float close = 1 - 1 / u - quickLog(u) / (u + 1) * (1 + 2 * energy) / recoil +
                        binding * binding * (u - 1) / (2 * recoil);
    return atLeast(
        (shell.dipole * dipole + shell.close * close) * (1 + (shell.first + shell.second / u) / u) / beta2,
        0);
}

/// A shell, in proportion to the photons that it gives; null if the energy is below every edge.
GYRO_HOST_DEVICE const GlowingShell* drawGlowingShell(const Medium& medium, float energy,
                                                      TrackRandom& random) {
    const GlowingShell* chosen = nullptr;
    float all = 0;
    for (int i = 0; i < medium.shellCount; ++i) {
        const GlowingShell& shell = medium.shells[i];
        const float rate = shell.weight * crossSectionOf(shell.ionisation, energy);
        all += rate;
        if (random.uniform() * all < rate) chosen = &shell;
    }
    return chosen;
}

}  // namespace gyro
