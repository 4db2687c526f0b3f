#pragma once

#include "sim/compute/cuda_device.hpp"
#include "sim/compute/for_each_cell.hpp"

namespace gyro {

template <typename Body>
__global__ void cellKernel(Int3 cells, Int3 width, const __grid_constant__ Body body) {
    const Vec3<unsigned> first{blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                               blockIdx.z * blockDim.z + threadIdx.z};
    traverse(cells, vecCast<int>(first), width, body);
}

/// A block that is too large for the body's registers is halved until it fits. Blocks past the grid's end are
/// not launched. Neither changes which cells are visited.
template <typename Body>
void launchCells(Device& device, Int3 cells, const Launch3D& launch, const Body& body) {
    static const int limit = [] {
        cudaFuncAttributes attributes{};
        checkCuda(cudaFuncGetAttributes(&attributes, cellKernel<Body>), "loading a kernel");
        return attributes.maxThreadsPerBlock;
    }();
    Int3 threads = launch.threads;
    while (volumeOf(threads) > limit)
        (threads.z > 1 ? threads.z : (threads.y > 1 ? threads.y : threads.x)) /= 2;
    Int3 blocks;
    Int3 width;
    for (int a = 0; a < 3; ++a) {
        blocks[a] = std::min(launch.blocks[a], (cells[a] + threads[a] - 1) / threads[a]);
        width[a] = blocks[a] * threads[a];
    }
    dynamic_cast<CudaDevice&>(device).noteKernel(cellKernel<Body>);
    const auto dimOf = [](Int3 sides) { return dim3(sides.x, sides.y, sides.z); };
    cellKernel<<<dimOf(blocks), dimOf(threads), 0, dynamic_cast<CudaDevice&>(device).stream()>>>(cells, width,
                                                                                                 body);
    checkCuda(cudaGetLastError(), "launching a kernel");
}

}  // namespace gyro

#define GYRO_TRAVERSE_ON_GPU(...) \
    template void launchCells(Device&, Int3, const Launch3D&, const __VA_ARGS__&)
