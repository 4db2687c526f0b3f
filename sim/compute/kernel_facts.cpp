#include "sim/compute/kernel_facts.hpp"

#include "sim/base/host_device.hpp"
#include "sim/compute/cpu_device.hpp"

#if GYRO_WITH_CUDA
#include "sim/compute/cuda_device.hpp"
#endif

namespace gyro {

std::optional<KernelFacts> factsOfLastKernel([[maybe_unused]] Device& device, [[maybe_unused]] int threads) {
#if GYRO_WITH_CUDA
    if (const auto* gpu = dynamic_cast<CudaDevice*>(&device)) {
        cudaFuncAttributes attributes{};
        checkCuda(cudaFuncGetAttributes(&attributes, gpu->lastKernel()), "describing a kernel");
        KernelFacts facts{attributes.numRegs,
                          attributes.localSizeBytes,
                          attributes.sharedSizeBytes,
                          attributes.maxThreadsPerBlock,
                          0,
                          0,
                          "registers"};
        checkCuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&facts.residentBlocks, gpu->lastKernel(),
                                                                threads, 0),
                  "describing a kernel");
        const cudaDeviceProp& limits = gpu->properties();
        const int lanes = (threads + limits.warpSize - 1) / limits.warpSize * limits.warpSize;
        const int oneMore = facts.residentBlocks + 1;
        facts.occupancy =
            static_cast<double>(facts.residentBlocks * lanes) / limits.maxThreadsPerMultiProcessor;
        if (static_cast<std::size_t>(oneMore) * (facts.sharedBytes + limits.reservedSharedMemPerBlock) >
            limits.sharedMemPerMultiprocessor)
            facts.limit = "shared memory";
        if (oneMore > limits.maxBlocksPerMultiProcessor) facts.limit = "block slots";
        if (oneMore * lanes > limits.maxThreadsPerMultiProcessor) facts.limit = "warp slots";
        return facts;
    }
#endif
    return std::nullopt;
}

int processorsOf(Device& device) {
#if GYRO_WITH_CUDA
    if (const auto* gpu = dynamic_cast<CudaDevice*>(&device)) return gpu->properties().multiProcessorCount;
#endif
    return dynamic_cast<CpuDevice&>(device).options().threads;
}

}  // namespace gyro
