#pragma once

#include "sim/compute/cpu_device.hpp"

namespace gyro {

/// Defined in for_each.cuh. A `.cu` file names each body with GYRO_RUN_ON_GPU.
template <typename Body>
void launchEach(Device& device, std::size_t count, const Body& body);

/// Calls `body(i)` for every i below `count`, in parallel on either back end.
/// `grain` is the number of calls that is worth handing to a CPU thread.
template <typename Body>
void forEach(Device& device, std::size_t count, const Body& body, std::size_t grain = 2048) {
    if (count == 0) return;
    if constexpr (kCudaBuild) {
        if (device.backend() == Backend::Cuda) return launchEach(device, count, body);
    }
    dynamic_cast<CpuDevice&>(device).pool().run(count, grain, [&body](std::size_t begin, std::size_t end) {
        const Body local = body;  // Stores cannot alias a copy, so its members stay in registers.
        for (std::size_t i = begin; i < end; ++i) local(i);
    });
}

/// Defined in for_each.cuh. A `.cu` file names each body with GYRO_SHAPE_ON_GPU.
template <typename Body>
void launchInBlocks(Device& device, std::size_t count, int threads, const Body& body);

/// forEach() for long calls whose launch is itself of interest: a GPU takes them in blocks of `threads`.
template <typename Body>
void forEachInBlocks(Device& device, std::size_t count, [[maybe_unused]] int threads, const Body& body) {
    if constexpr (kCudaBuild) {
        if (device.backend() == Backend::Cuda) return launchInBlocks(device, count, threads, body);
    }
    dynamic_cast<CpuDevice&>(device).pool().run(count, 1, [&body](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) body(i);
    });
}

}  // namespace gyro
