#pragma once

#include "sim/core/cuda_device.hpp"
#include "sim/core/for_each.hpp"

namespace gyro {

inline constexpr unsigned kThreadsForEach = 128;

template <typename Body>
__global__ void eachKernel(std::size_t count, const __grid_constant__ Body body) {
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < count) body(i);
}

template <typename Body>
void launchEach(Device& device, std::size_t count, const Body& body) {
    const auto blocks = static_cast<unsigned>((count + kThreadsForEach - 1) / kThreadsForEach);
    eachKernel<<<blocks, kThreadsForEach, 0, dynamic_cast<CudaDevice&>(device).stream()>>>(count, body);
    checkCuda(cudaGetLastError(), "launching a kernel");
}

}  // namespace gyro

#define GYRO_RUN_ON_GPU(...) template void launchEach(Device&, std::size_t, const __VA_ARGS__&)
