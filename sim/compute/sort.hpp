#pragma once

#include <algorithm>

#include "sim/compute/buffer.hpp"

namespace gyro {

/// Defined in cuda_scan.cu.
void sortOnGpu(Device& device, Buffer<std::uint64_t>& keys, Buffer<std::byte>& scratch);

/// Sorts keys by their high halves. Those of one high half must come in order.
inline void sortByHighHalf(Device& device, Buffer<std::uint64_t>& keys,
                           [[maybe_unused]] Buffer<std::byte>& scratch) {
    if (device.backend() == Backend::Cpu) {
        std::sort(keys.data(), keys.data() + keys.size());
    } else if constexpr (kCudaBuild) {
        sortOnGpu(device, keys, scratch);
    }
}

}  // namespace gyro
