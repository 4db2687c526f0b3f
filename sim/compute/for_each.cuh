#pragma once

#include "sim/compute/cuda_device.hpp"
#include "sim/compute/for_each.hpp"

namespace gyro {

inline constexpr unsigned kThreadsForEach = 128;

template <typename Body>
__global__ void eachKernel(std::size_t count, const __grid_constant__ Body body) {
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < count) body(i);
}

template <typename Body>
void startEach(Device& device, std::size_t count, unsigned threads, const Body& body) {
    const auto blocks = static_cast<unsigned>((count + threads - 1) / threads);
    eachKernel<<<blocks, threads, 0, dynamic_cast<CudaDevice&>(device).stream()>>>(count, body);
    checkCuda(cudaGetLastError(), "launching a kernel");
}

template <typename Body>
void launchEach(Device& device, std::size_t count, const Body& body) {
    unsigned threads = kThreadsForEach;
    if constexpr (requires { body.threadsInBlock(); }) threads = body.threadsInBlock();
    startEach(device, count, threads, body);
}

template <typename Body>
void launchInBlocks(Device& device, std::size_t count, int threads, const Body& body) {
    dynamic_cast<CudaDevice&>(device).noteKernel(eachKernel<Body>);
    startEach(device, count, static_cast<unsigned>(threads), body);
}

}  // namespace gyro

#define GYRO_RUN_ON_GPU(...) template void launchEach(Device&, std::size_t, const __VA_ARGS__&)
#define GYRO_SHAPE_ON_GPU(...) template void launchInBlocks(Device&, std::size_t, int, const __VA_ARGS__&)
