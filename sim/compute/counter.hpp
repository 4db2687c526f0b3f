#pragma once

#include <atomic>
#include <cstdint>

#include "sim/base/host_device.hpp"

namespace gyro {

/// Adds to a counter that other threads add to as well, and returns what it held.
GYRO_HOST_DEVICE std::uint64_t fetchAdd(std::uint64_t& counter, std::uint64_t amount) {
#ifdef __CUDA_ARCH__
    return atomicAdd(reinterpret_cast<unsigned long long*>(&counter), amount);
#else
    return std::atomic_ref(counter).fetch_add(amount, std::memory_order_relaxed);
#endif
}

/// Sets a flag to 1, as other threads may be doing too.
GYRO_HOST_DEVICE void raiseFlag(std::uint64_t& flag) {
#ifdef __CUDA_ARCH__
    flag = 1;
#else
    if (std::atomic_ref(flag).load(std::memory_order_relaxed) == 0)
        std::atomic_ref(flag).store(1, std::memory_order_relaxed);
#endif
}

GYRO_HOST_DEVICE std::uint64_t lesser(std::uint64_t a, std::uint64_t b) {
    return a < b ? a : b;
}

}  // namespace gyro
