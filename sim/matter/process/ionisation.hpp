// Collisions with the electrons of matter: the mean loss, its straggling, and knock-on electrons.

#pragma once

#include "sim/matter/medium.hpp"

namespace gyro {

/// The mean of all collision loss, per metre.
double collisionLossOf(const Material& material, const Projectile& projectile, double energy);

/// 2π r_e² times the density of electrons.
double collisionScaleOf(const Material& material);

/// Adds collisions to `rates`. Those that take more than `rates.hardLoss` become events.
void addIonisation(ChargedRates& rates, const Material& material, const Projectile& projectile, float energy);

/// The most that a free electron can be given. Of two electrons, the slower counts as the knock-on.
GYRO_HOST_DEVICE float largestLoss(const Projectile& projectile, float energy) {
    if (projectile.kind != ParticleKind::Heavy)
        return projectile.kind == ParticleKind::Electron ? energy / 2 : energy;
    const float mass = projectile.mass;
    return 2 * projectile.momentumSquared(energy) / (mass * mass + 2 * (energy + mass) + 1);
}

/// The cross section for a loss over Rutherford's 1/W²: Møller's, Bhabha's, or that of a heavy particle.
GYRO_HOST_DEVICE float knockOnShape(const Projectile& projectile, float energy, float loss) {
    if (projectile.kind == ParticleKind::Heavy)
        return 1 - projectile.betaSquared(energy) * loss / largestLoss(projectile, energy);
    const float share = loss / energy;
    const float a = energy * energy / ((energy + 1) * (energy + 1));
    if (projectile.kind == ParticleKind::Electron) {
        const float ratio = share / (1 - share);
        return 1 + ratio * (ratio - 1 + a) + a * share * share;
    }
    const float y = 1 / (energy + 2);
    const float first = projectile.betaSquared(energy) * (2 - y * y);
    const float third = 2 * (energy + 1) * energy * y * y;
    return 1 - share * (first - a * share * (3 + y * y - share * (third - share * energy * energy * y * y)));
}

/// Draws from 1/W² between two losses.
GYRO_HOST_DEVICE float drawRutherfordLoss(float least, float most, float draw) {
    return least / (1 - draw * (1 - least / most));
}

/// Zero if no loss of `least` is possible.
GYRO_HOST_DEVICE float drawKnockOn(const Projectile& projectile, float energy, float least,
                                   TrackRandom& random) {
    const float most = largestLoss(projectile, energy);
    if (!(least < most)) return 0;
    const float peak = atLeast(knockOnShape(projectile, energy, most), 1);
    for (;;) {
        const auto [draw, test] = random.pair();
        const float loss = atMost(drawRutherfordLoss(least, most, draw), most);
        if (test * peak < knockOnShape(projectile, energy, loss)) return loss;
    }
}

/// 1 - cos θ of a free electron that is given `loss`.
GYRO_HOST_DEVICE float recoilDrop(const Projectile& projectile, float energy, float loss) {
    const float total = energy + projectile.mass + 1;
    return 1 - total * sqrtf(loss / ((loss + 2) * projectile.momentumSquared(energy)));
}

/// 1 - cos θ of the electron or positron that gave it.
GYRO_HOST_DEVICE float dropAfterKnockOn(float energy, float loss) {
    const float sine2 = atMost(2 * loss / (energy * (energy - loss + 2)), 1);
    return sine2 / (1 + sqrtf(1 - sine2));
}

/// A soft loss with this mean and variance, which is never negative.
GYRO_HOST_DEVICE float straggled(float mean, float variance, float draw) {
    if (mean * mean >= 3 * variance) return mean + sqrtf(3 * variance) * (2 * draw - 1);
    const float chance = 4 * mean * mean / (3 * (variance + mean * mean));
    return draw < chance ? 2 * mean * draw / (chance * chance) : 0;
}

}  // namespace gyro
