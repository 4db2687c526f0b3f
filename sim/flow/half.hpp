#pragma once

#include <cstdint>
#include <cstring>

#include "sim/core/host_device.hpp"

#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif

namespace gyro {

/// A population in 16 bits: an IEEE half of 2^15 times its value, which keeps three digits from 2e-9 up to 2.
struct Half {
    static constexpr float kScale = 32'768;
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
    return __half2float(__half_raw{stored.bits}) * (1 / Half::kScale);
}

GYRO_HOST_DEVICE void store(Half& stored, float value) {
    stored.bits = __half_raw(__float2half_rn(value * Half::kScale)).x;
}
#else
inline float load(Half stored) {
    _Float16 half{};
    std::memcpy(&half, &stored, sizeof half);
    return static_cast<float>(half) * (1 / Half::kScale);
}

inline void store(Half& stored, float value) {
    const auto half = static_cast<_Float16>(value * Half::kScale);
    std::memcpy(&stored.bits, &half, sizeof half);
}
#endif

}  // namespace gyro
