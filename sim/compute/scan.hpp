#pragma once

#include <cstdint>
#include <numeric>

#include "sim/base/host_device.hpp"
#include "sim/compute/buffer.hpp"

namespace gyro {

/// Defined in cuda_scan.cu.
void scanOnGpu(Device& device, std::uint64_t* values, std::size_t count, Buffer<std::byte>& scratch);

/// Turns `count` sizes from `first` on into `count` + 1 offsets, in place, and returns the last: their total.
inline std::uint64_t scan(Device& device, const Buffer<std::uint64_t>& values, std::size_t count,
                          std::size_t first, [[maybe_unused]] Buffer<std::byte>& scratch) {
    std::uint64_t* sizes = values.data() + first;
    device.zero(sizes + count, sizeof *sizes);
    if (device.backend() == Backend::Cpu) {
        std::exclusive_scan(sizes, sizes + count + 1, sizes, std::uint64_t{0});
    } else if constexpr (kCudaBuild) {
        scanOnGpu(device, sizes, count + 1, scratch);
    }
    return values.read(first + count, 1).front();
}

/// The last i in [low, high) with offsets[i] <= position.
GYRO_HOST_DEVICE std::size_t ownerOf(std::uint64_t position, const std::uint64_t* offsets, std::size_t low,
                                     std::size_t high) {
    while (high - low > 1) {
        const std::size_t middle = low + (high - low) / 2;
        (offsets[middle] <= position ? low : high) = middle;
    }
    return low;
}

}  // namespace gyro
