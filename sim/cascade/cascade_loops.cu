#include "sim/cascade/cascade.hpp"

#include "sim/compute/for_each.cuh"

namespace gyro {
namespace {

constexpr unsigned kLanesOfProcessor = 512, kFollowThreads = 512;

/// The full step has more code than a multiprocessor's instruction cache holds, and many branches. So the
/// lanes of a block keep in step: they glide until few are left that can, and then take their full steps
/// together.
__global__ void __launch_bounds__(kLanesOfProcessor)
    followKernel(std::size_t lanes, const __grid_constant__ FollowTracks body) {
    constexpr int kMaxGlides = 24, kFewGliders = kFollowThreads / 6;
    const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    FollowTracks::Work work{body.lanes[index < lanes ? index : 0], index, index >= lanes};
    for (int step = 0; step < body.steps; ++step) {
        const bool isReady = body.isReady(work);
        if (__syncthreads_or(isReady) == 0) break;
        bool glides = isReady && body.mayGlide(work);
        for (int count = 0; count < kMaxGlides; ++count) {
            if (glides && !work.lane.follower.needsField()) glides = body.glide(work);
            if (__syncthreads_count(glides) <= kFewGliders) break;
        }
        if (isReady && !glides) body.advance(work);
        __syncthreads();
    }
    if (index < lanes) body.putBack(work);
}

}  // namespace

std::size_t residentLanesOf(Device& device) {
    return static_cast<std::size_t>(dynamic_cast<CudaDevice&>(device).properties().multiProcessorCount) *
           kLanesOfProcessor;
}

void launchLanes(Device& device, std::size_t lanes, const FollowTracks& body) {
    const auto blocks = static_cast<unsigned>((lanes + kFollowThreads - 1) / kFollowThreads);
    followKernel<<<blocks, kFollowThreads, 0, dynamic_cast<CudaDevice&>(device).stream()>>>(lanes, body);
    checkCuda(cudaGetLastError(), "launching a kernel");
}

GYRO_RUN_ON_GPU(ShareStacks);
GYRO_RUN_ON_GPU(AimAtField);
GYRO_RUN_ON_GPU(TakeField);
GYRO_RUN_ON_GPU(ShineOnScreens);

}  // namespace gyro
