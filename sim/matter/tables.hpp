// Puts the processes together into the tables of one material.

#pragma once

#include <span>

#include "sim/matter/collisions.hpp"

namespace gyro {

struct ImpactShell {
    GlowingShell glowing;
    double meanPhoton = 0;  ///< The energy that one of its events takes.
};

/// The arrays of ChargedTables.
struct ChargedData {
    std::vector<ChargedRates> rates;
    std::vector<float> scattering, tails, spectra;
    float lastStopping = 0;
};

ChargedData chargedDataOf(const Material& material, const Medium& medium, const Projectile& projectile,
                          const TransportRules& rules, std::span<const ImpactShell> shells);

/// Two arrays of PhotonTables, with kInnerShells for each element.
struct PhotonData {
    std::vector<PhotonRates> rates;
    std::vector<float> shellShares;
};

PhotonData photonDataOf(const Material& material);

}  // namespace gyro
