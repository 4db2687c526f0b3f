#pragma once

// Modes as operands of the tensor cores' matrix products. cuda/tensor_sum.cu explains the method.

#include <span>
#include <vector>

#include "sim/field/turbulence/mode.hpp"

namespace gyro {

/// A coordinate is cut into whole digits and a rest. Waves on the lattice repeat after one digit, and their
/// coefficients, in turns, are exact in a half; the digit and the rest bring the 2π, in two halves each. Any
/// others take six digits, which reach 10^12 of a band's shortest wavelengths, and two halves for each
/// coefficient, in radians.
inline constexpr int kLatticeDigitBits = 7, kFreeDigitBits = 6, kFreeDigits = 6;

inline constexpr int kWavesPerGroup = 16;

/// A cosine is kept in 16 bits, as kCosineZero + kCosineUnit cos.
inline constexpr float kCosineUnit = 32'766, kCosineZero = 32'768;

/// Up to 128 waves of like wavelength and like strength.
struct TensorTile {
    int firstGroup = 0, groups = 0;
    int exponent = 0;           ///< The last digit of a coordinate is worth 2^-exponent metres.
    float unit = 0;             ///< Of the integer sums, in units of TensorWaves::scale.
    Vec3<std::int32_t> offset;  ///< What the sums would be if every cosine were zero.
};

struct TensorWaves {
    bool isOnLattice = true;

    /// For each group: the phases' coefficients for its first and its second eight waves, and then the
    /// amplitudes, in the order in which the lanes of a warp load them.
    std::vector<std::uint32_t> words;
    std::vector<TensorTile> tiles;
    double scale = 1;  ///< Tesla.
};

TensorWaves packForTensors(std::span<const Mode> modes);

}  // namespace gyro
