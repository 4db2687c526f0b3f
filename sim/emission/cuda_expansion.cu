#include "sim/compute/cuda_device.hpp"
#include "sim/emission/strategy_loops.hpp"

namespace gyro {
namespace {

constexpr unsigned kExpansionThreads = 128, kRowsPerWarp = 4;

/// Shared memory cannot hold a type with a constructor, so it holds the records' words.
struct alignas(16) WarpOfRecords {
    std::uint64_t words[kWarp * Secondary::kWords];
};

/// ownerOf() for a whole warp at once, which tries 32 places with each trip to the memory.
__device__ std::size_t ownerByWarp(std::uint64_t position, const RecordWindow& window) {
    std::size_t low = 0;
    for (std::size_t span = window.owners; span > 1;) {
        span = (span + kWarp - 1) / kWarp;
        const std::size_t tried = low + threadIdx.x % kWarp * span;
        const bool isBefore = tried < window.owners && window.offsets[tried] <= position;
        low += (__popc(__ballot_sync(kAllLanes, isBefore)) - 1) * span;
    }
    return low;
}

/// One thread a secondary. A thread that stored its own 120 bytes would touch every sector four times, so a
/// warp stages its 32 records in shared memory and stores them as one run, 16 bytes a lane. A warp searches
/// once for its first burst, and then only looks ahead. The memory's speed is the limit, so more
/// warps at the price of spilled registers are slower.
__global__ void __launch_bounds__(kExpansionThreads, 4)
    expandKernel(const __grid_constant__ ExpandBursts body) {
    __shared__ WarpOfRecords staged[kExpansionThreads / kWarp];
    WarpOfRecords& stage = staged[threadIdx.x / kWarp];
    const RecordWindow& window = body.window;
    const unsigned lane = threadIdx.x % kWarp;
    const std::size_t warp = (std::size_t{blockIdx.x} * kExpansionThreads + threadIdx.x) / kWarp;
    const std::uint64_t first = window.first + warp * (kRowsPerWarp * kWarp);
    if (first >= window.end) return;

    std::size_t burst = ownerByWarp(first, window);
    for (std::uint64_t row = first; row < lesser(first + kRowsPerWarp * kWarp, window.end); row += kWarp) {
        // Every burst has a record, so this thread's is at most a warp's length on.
        const std::uint64_t position = lesser(row + lane, window.end - 1);
        if (window.offsets[burst + 1] <= position)
            burst = ownerOf(position, window.offsets, burst, lesser(burst + kWarp + 1, window.owners));
        reinterpret_cast<Secondary*>(stage.words)[lane] = body.make(burst, position);
        __syncwarp();

        Secondary* to = body.records + (row - window.first);
        if (row + kWarp <= window.end) {
#pragma unroll
            for (unsigned piece = 0; piece < sizeof stage / sizeof(uint4); piece += kWarp) {
                if (piece + lane < sizeof stage / sizeof(uint4))
                    reinterpret_cast<uint4*>(to)[piece + lane] =
                        reinterpret_cast<const uint4*>(stage.words)[piece + lane];
            }
        } else if (row + lane < window.end) {
            to[lane] = reinterpret_cast<const Secondary*>(stage.words)[lane];
        }
        __syncwarp();
    }
}

}  // namespace

void launchExpansion(Device& device, const ExpandBursts& body) {
    constexpr std::size_t kPerBlock = kExpansionThreads * kRowsPerWarp;
    const auto blocks =
        static_cast<unsigned>((body.window.end - body.window.first + kPerBlock - 1) / kPerBlock);
    expandKernel<<<blocks, kExpansionThreads, 0, dynamic_cast<CudaDevice&>(device).stream()>>>(body);
    checkCuda(cudaGetLastError(), "launching a kernel");
}

}  // namespace gyro
