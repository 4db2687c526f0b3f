// Coulomb scattering by atoms. Here μ is q²/4p², which is sin²(θ/2) for a target that does not recoil.

#pragma once

#include <vector>

#include "sim/matter/medium.hpp"

namespace gyro {

/// Sets the elastic part of `rates`, whose losses must be complete, and appends a row to ChargedTables'
/// `scattering` and `tails`. `stopping` is the mean of all collision loss.
void addElastic(ChargedRates& rates, std::vector<float>& scattering, std::vector<float>& tails,
                const Material& material, const Projectile& projectile, float energy, double stopping);

std::vector<Nucleus> nucleiOf(const Material& material);

/// The μ beyond which deflections come at `tail` times the table's rate of hard ones.
GYRO_HOST_DEVICE float transferAt(const ChargedTables& tables, OctavePlace energy, float tail) {
    constexpr std::ptrdiff_t kColumns = ChargedTables::TailGrid::kNodes;
    const OctavePlace column = ChargedTables::TailGrid::placeOf(tail);
    const float* row = tables.tails + energy.node * kColumns;
    const float screening =
        between(tables.rates[energy.node].screening, tables.rates[energy.node + 1].screening, energy.share);
    return atLeast(
        1 / between(valueAt(row, column), valueAt(row + kColumns, column), energy.share) - screening, 0);
}

/// The largest μ with which a particle can bounce off a nucleus.
GYRO_HOST_DEVICE float largestTransfer(const Projectile& projectile, float energy, float nucleus) {
    const float both = projectile.mass + nucleus;
    return nucleus * nucleus / (both * both + 2 * nucleus * energy);
}

struct Bounce {
    float drop = 0;  ///< 1 - cos θ.
    float recoil = 0;
};

/// A heavy particle's collision, with a nucleus that is drawn among those that can take this μ.
GYRO_HOST_DEVICE Bounce bounce(const Medium& medium, const Projectile& projectile, float energy,
                               float transfer, float draw) {
    float mass = 0;
    float weights = 0;
    for (int i = 0; i < medium.nucleusCount; ++i) {
        const Nucleus& nucleus = medium.nuclei[i];
        if (transfer > largestTransfer(projectile, energy, nucleus.mass)) continue;
        const float share = nucleus.weight / (weights += nucleus.weight);
        if (draw < share) mass = nucleus.mass;
        draw = draw < share ? draw / share : (draw - share) / (1 - share);
    }
    if (mass == 0) return {};
    const float before2 = projectile.momentumSquared(energy);
    const float recoil = atMost(2 * before2 * transfer / mass, energy);
    const float before = sqrtf(before2);
    const float after = sqrtf(projectile.momentumSquared(energy - recoil));
    const float slowing = recoil * (2 * (energy + projectile.mass) - recoil) / (before + after);
    return {(4 * before2 * transfer + recoil * recoil - slowing * slowing) / (2 * before * after), recoil};
}

}  // namespace gyro
