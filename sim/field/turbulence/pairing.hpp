#pragma once

#include <array>
#include <string>
#include <vector>

#include "sim/field/turbulence/turbulence_settings.hpp"

namespace gyro {

/// Wave vectors that are all the sums and differences p ± q of two short lists. The sines and cosines of
/// those lists and one product of matrices then give the sum of their modes.
struct PairedBand {
    static constexpr std::size_t kP = 32, kQ = 16, kModes = 2 * kP * kQ;

    int exponent = 0;  ///< The vectors are in 2^exponent turns a metre.
    std::array<Int3, kP> p;
    std::array<Int3, kQ> q;

    struct Pair {
        std::size_t p, q;
        int sign;
    };
    static Pair pairOf(std::size_t mode) { return {mode % kP, mode / kP % kQ, mode < kP * kQ ? 1 : -1}; }

    /// In rad/m. It lies on the lattice.
    Vec3d waveVectorOf(std::size_t mode) const;
};

/// Why modes that are to be paired cannot be. It is empty if they can, or are not to be.
std::string whyNotPaired(const TurbulenceSettings& settings);

/// From the longest waves to the shortest. It is empty unless the modes are paired.
std::vector<PairedBand> drawPairing(const TurbulenceSettings& settings, std::uint64_t seed);

}  // namespace gyro
