#pragma once

#include <bit>
#include <cstdint>

#include "sim/base/host_device.hpp"

#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif

namespace gyro {

/// An IEEE half: three digits from 6e-5 to 65,504. load() and store() let one loop serve halves and floats.
struct Half {
    std::uint16_t bits;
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
/// By hand, as the compiler calls a slow routine unless it may assume a recent processor.
inline float load(Half stored) {
    const std::uint32_t size = stored.bits & 0x7FFFU;
    const std::uint32_t bias = size >= 0x7C00 ? 0x7000'0000U : 0x3800'0000U;
    const std::uint32_t bits = size < 0x400
                                   ? std::bit_cast<std::uint32_t>(static_cast<float>(size) * 0x1p-24F)
                                   : (size << 13) + bias;
    return std::bit_cast<float>(bits | (stored.bits & 0x8000U) << 16);
}

inline void store(Half& stored, float value) {
    stored.bits = std::bit_cast<std::uint16_t>(static_cast<_Float16>(value));
}
#endif

}  // namespace gyro
