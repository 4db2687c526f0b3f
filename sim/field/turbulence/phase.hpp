#pragma once

// Phases as 32-bit fractions of a turn. NVRTC compiles this file too, so it leans on no other there.

#ifdef __CUDACC_RTC__
#define GYRO_HOST_DEVICE __device__ __forceinline__
#else
#include <bit>
#include <cmath>

#include "sim/base/host_device.hpp"
#endif

namespace gyro {

/// A fraction of a turn, in units of 2^-32. It wraps as an angle does.
using Turns = unsigned int;

GYRO_HOST_DEVICE unsigned long long bitsOf(double value) {
#ifdef __CUDA_ARCH__
    return static_cast<unsigned long long>(__double_as_longlong(value));
#else
    return std::bit_cast<unsigned long long>(value);
#endif
}

/// The fractional part of `x` × 2^`exponent`, for any `x`. It shifts the mantissa and so needs no
/// double-precision arithmetic, which most cards run at 1/64 of their speed.
GYRO_HOST_DEVICE Turns fractionOf(double x, int exponent) {
    const unsigned long long bits = bitsOf(x);
    const unsigned long long mantissa = bits << 11 | 1ULL << 63;
    const int shift = 1023 + 31 - exponent - static_cast<int>(bits >> 52 & 0x7FF);
    Turns fraction = 0;
    if (shift >= 0 && shift < 64) fraction = static_cast<Turns>(mantissa >> shift);
    if (shift < 0 && shift > -32) fraction = static_cast<Turns>(mantissa) << -shift;
    return bits >> 63 != 0 ? 0U - fraction : fraction;
}

/// The fractional part of `turns`, below 2^50 in size, in three additions.
GYRO_HOST_DEVICE Turns wrapTurns(double turns) {
    constexpr double kRoundsToWhole = 0x1.8p52;   // Its last bit is worth 1.
    constexpr double kAlignsFraction = 0x1.8p20;  // Its last bit is worth 2^-32.
    const double lessWhole = (kRoundsToWhole + kAlignsFraction) - (turns + kRoundsToWhole);
    return static_cast<Turns>(bitsOf(turns + lessWhole));
}

inline constexpr float kRadiansPerTurn = 6.28318530718F;

/// The cosine by the single-precision library.
GYRO_HOST_DEVICE float libraryCosine(Turns phase) {
    return cosf(static_cast<float>(static_cast<int>(phase)) * (kRadiansPerTurn * 0x1p-32F));
}

#ifdef __CUDACC__
/// In radians, for the GPU's special function unit. A conversion would queue for that same unit, so a shift
/// makes a float in [1, 2) instead.
__device__ __forceinline__ float hardwareAngle(Turns phase) {
    return __uint_as_float(__funnelshift_r(phase, 0x7F, 9)) * kRadiansPerTurn;
}

/// It is good to about 1e-6.
__device__ __forceinline__ float hardwareCosine(Turns phase) {
    return __cosf(hardwareAngle(phase));
}
#endif

}  // namespace gyro
