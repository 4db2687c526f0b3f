#include <algorithm>

#include "sim/compute/for_each.cuh"
#include "sim/emission/strategy_loops.hpp"

namespace gyro {
namespace {

constexpr unsigned kUsualThreads = 128, kMaxLeanThreads = 256;

template <typename Body>
__device__ __forceinline__ void strideOver(std::size_t count, const Body& body) {
    const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
    for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += stride) body(i);
}

template <typename Body>
__global__ void walkKernel(std::size_t count, const __grid_constant__ Body body) {
    strideOver(count, body);
}

/// For regions that have only rates. Knowing that, the compiler leaves out the transport through matter.
__device__ __forceinline__ void forgetMatter(WalkContext& context) {
    context.transport.tracker.matter.hasMatter = context.maker.matter.hasMatter = false;
}

template <typename Body>
__host__ __device__ auto& contextIn(Body& body) {
    if constexpr (requires { body.round; }) {
        return body.round.context;
    } else {
        return body.context;
    }
}

template <typename Body>
__global__ void leanWalkKernel(std::size_t count, Body body) {
    forgetMatter(contextIn(body));
    strideOver(count, [&](std::size_t i) { body.template operator()<true>(i); });
}

/// A first round needs no resume points either, and twice as many warps fit.
template <typename Body>
__global__ void __launch_bounds__(kMaxLeanThreads, 2) firstLeanWalkKernel(std::size_t count, Body body) {
    body.round.resumes = false;
    body.round.primaries.indices = nullptr;
    forgetMatter(body.round.context);
    strideOver(count, [&](std::size_t i) { body.template operator()<true>(i); });
}

template <typename Body>
auto kernelFor(const Body& body, unsigned threads) {
    if (contextIn(body).matter().hasMatter || threads > kMaxLeanThreads) return &walkKernel<Body>;
    if constexpr (requires { body.round; }) {
        if (!body.round.resumes && body.round.primaries.indices == nullptr) return &firstLeanWalkKernel<Body>;
    }
    return &leanWalkKernel<Body>;
}

/// Moves the caches of a warp's threads to the buffer, all lanes working on one cache at a time, so that the
/// stores are coalesced. Returns how many of this thread's records found no room.
__device__ __forceinline__ unsigned flushCaches(const WriteThroughCaches& body, const std::uint64_t* caches,
                                                unsigned cached) {
    const unsigned lane = threadIdx.x % kWarp;
    unsigned upToHere = cached;
    for (unsigned reach = 1; reach < kWarp; reach *= 2) {
        const unsigned before = __shfl_up_sync(kAllLanes, upToHere, reach);
        if (lane >= reach) upToHere += before;
    }
    std::uint64_t ticket = 0;
    if (lane == kWarp - 1 && upToHere > 0) ticket = fetchAdd(*body.counter, upToHere) - body.firstTicket;
    const std::uint64_t place = __shfl_sync(kAllLanes, ticket, kWarp - 1) + upToHere - cached;
    const auto fits = static_cast<unsigned>(body.roomAt(place, cached));

    __syncwarp();
    for (unsigned waiting = __ballot_sync(kAllLanes, fits > 0); waiting != 0; waiting &= waiting - 1) {
        const int owner = __ffs(static_cast<int>(waiting)) - 1;
        auto* to = reinterpret_cast<std::uint64_t*>(body.records + __shfl_sync(kAllLanes, place, owner));
        const unsigned words = __shfl_sync(kAllLanes, fits, owner) * Secondary::kWords;
        const std::uint64_t* from = caches + owner * WriteThroughCaches::kCached * Secondary::kWords;
        for (unsigned word = lane; word < words; word += kWarp) to[word] = from[word];
    }
    __syncwarp();
    return cached - fits;
}

template <bool kIsLean>
__device__ __forceinline__ void walkThroughCaches(std::size_t count, const WriteThroughCaches& body) {
    constexpr unsigned kCached = WriteThroughCaches::kCached;
    __shared__ std::uint64_t caches[kUsualThreads / kWarp][kWarp * kCached * Secondary::kWords];
    const unsigned lane = threadIdx.x % kWarp;
    Secondary* own = reinterpret_cast<Secondary*>(caches[threadIdx.x / kWarp]) + lane * kCached;

    const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
    for (std::size_t slot = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; slot - lane < count;
         slot += stride) {
        bool walking = slot < count && body.round.begin(slot);
        const unsigned walkers = __ballot_sync(kAllLanes, walking);
        if (walkers == 0) continue;
        // An idle lane still helps to flush. It holds a copy of a neighbour's walk, and never uses it.
        Walk<kIsLean> walk =
            body.round.walkAt<kIsLean>(walking ? slot : slot - lane + __ffs(static_cast<int>(walkers)) - 1);
        while (__any_sync(kAllLanes, walking)) {
            std::uint64_t cached = 0;
            const bool ended = walking && fillSlot(walk, own, kCached, cached);
            const unsigned leftOver =
                flushCaches(body, caches[threadIdx.x / kWarp], static_cast<unsigned>(cached));
            walking = walking && body.settle(slot, walk, ended, leftOver);
        }
    }
}

__global__ void __launch_bounds__(kUsualThreads)
    cacheKernel(std::size_t count, const __grid_constant__ WriteThroughCaches body) {
    walkThroughCaches<false>(count, body);
}

__global__ void __launch_bounds__(kUsualThreads) leanCacheKernel(std::size_t count, WriteThroughCaches body) {
    forgetMatter(body.round.context);
    walkThroughCaches<true>(count, body);
}

cudaStream_t streamOf(Device& device) {
    return dynamic_cast<CudaDevice&>(device).stream();
}

unsigned blocksFor(std::size_t count, unsigned threads, const LaunchSettings& shape) {
    const auto covering = static_cast<std::int64_t>((count + threads - 1) / threads);
    return static_cast<unsigned>(std::min(shape.blocks.value_or(covering), covering));
}

}  // namespace

template <typename Body>
void launchWalks(Device& device, const LaunchSettings& shape, std::size_t count, const Body& body) {
    static const int limit = [] {
        cudaFuncAttributes attributes{};
        checkCuda(cudaFuncGetAttributes(&attributes, walkKernel<Body>), "loading a kernel");
        return attributes.maxThreadsPerBlock;
    }();
    // The walks of one warp wait for each other, so a few primaries are spread over many small blocks.
    const auto places =
        static_cast<std::size_t>(8 * dynamic_cast<CudaDevice&>(device).properties().multiProcessorCount);
    const auto usual =
        static_cast<std::int64_t>(count > places * kWarp ? kUsualThreads : (count + places - 1) / places);
    const auto threads = static_cast<unsigned>(std::min<std::int64_t>(shape.threads.value_or(usual), limit));
    const auto kernel = kernelFor(body, threads);
    dynamic_cast<CudaDevice&>(device).noteKernel(kernel);
    kernel<<<blocksFor(count, threads, shape), threads, 0, streamOf(device)>>>(count, body);
    checkCuda(cudaGetLastError(), "launching a kernel");
}

void launchCachedWalks(Device& device, const LaunchSettings& shape, std::size_t count,
                       const WriteThroughCaches& body) {
    const auto wanted =
        static_cast<unsigned>(std::min<std::int64_t>(shape.threads.value_or(kUsualThreads), kUsualThreads));
    const unsigned threads = (wanted + kWarp - 1) / kWarp * kWarp;
    const auto kernel = body.round.context.matter().hasMatter ? cacheKernel : leanCacheKernel;
    kernel<<<blocksFor(count, threads, shape), threads, 0, streamOf(device)>>>(count, body);
    checkCuda(cudaGetLastError(), "launching a kernel");
}

template void launchWalks(Device&, const LaunchSettings&, std::size_t, const WriteToTapes&);
template void launchWalks(Device&, const LaunchSettings&, std::size_t, const WriteToSlots&);
template void launchWalks(Device&, const LaunchSettings&, std::size_t, const CountRecords&);
template void launchWalks(Device&, const LaunchSettings&, std::size_t, const ReplayRecords&);
template void launchWalks(Device&, const LaunchSettings&, std::size_t, const NoteBursts&);
template void launchWalks(Device&, const LaunchSettings&, std::size_t, const DiscardRecords&);

}  // namespace gyro
