#pragma once

#include <cstdint>
#include <cstring>

#include "sim/core/host_device.hpp"

#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif

namespace gyro {

/// A population in 16 bits: an IEEE half of about 2^15 times its value, which keeps three digits from 2e-9
/// to 1.8.
struct Half {
    std::uint16_t bits;
};

/// What 16-bit values are multiplied by as they are read and written. The scale differs at random from step
/// to step, which moves the numbers that a half can hold. Otherwise a change of less than half the last bit
/// in each step would be lost.
struct HalfScale {
    float read = 0x1p-15F, write = 0x1p15F;
};

GYRO_HOST_DEVICE float load(float stored) {
    return stored;
}

GYRO_HOST_DEVICE void store(float& stored, float value) {
    stored = value;
}

#ifdef __CUDACC__
GYRO_HOST_DEVICE float load(Half stored) {
    return __half2float(__half_raw{stored.bits});
}

GYRO_HOST_DEVICE void store(Half& stored, float value) {
    stored.bits = __half_raw(__float2half_rn(value)).x;
}
#else
inline float load(Half stored) {
    _Float16 half{};
    std::memcpy(&half, &stored, sizeof half);
    return static_cast<float>(half);
}

inline void store(Half& stored, float value) {
    const auto half = static_cast<_Float16>(value);
    std::memcpy(&stored.bits, &half, sizeof half);
}
#endif

}  // namespace gyro
