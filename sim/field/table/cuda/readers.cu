#include "sim/field/table/reader.hpp"

#include <algorithm>

#include "sim/compute/counter.hpp"
#include "sim/field/table/cuda/fetches.cuh"

namespace gyro {
namespace {

constexpr unsigned kTableThreads = 256;

/// Calls `body(turn, isReal)` in a grid-stride loop that whole warps leave together. The lanes past the end
/// repeat the last turn, so that they can still lend their loads.
template <typename Body>
__device__ __forceinline__ void forEachTurn(std::size_t first, std::size_t count, const Body& body) {
    const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
    const unsigned lane = threadIdx.x % kWarp;
    for (std::size_t turn = first + std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; turn - lane < count;
         turn += stride)
        body(lesser(turn, count - 1), turn < count);
}

template <typename Sampler>
__global__ void tablePassKernel(const __grid_constant__ TableView table, Sampler sampler, TablePass pass,
                                std::size_t first, std::size_t end) {
    forEachTurn(first, end, [&](std::size_t turn, bool isReal) {
        const std::size_t i = pass.pointAt(turn);
        const Vec3d value = table.at(pass.points[i], sampler);
        if (isReal) pass.write(i, value);
    });
}

template <typename Sampler>
__global__ void tableScanKernel(const __grid_constant__ TableView table, Sampler sampler, TableScan scan,
                                std::uint64_t* checksum) {
    std::uint64_t sum = 0;
    forEachTurn(0, scan.count, [&](std::size_t turn, bool isReal) {
        const Vec3f value = sampler(table, scan.placeAt(table.shape, static_cast<std::uint32_t>(turn)));
        if (isReal) sum += TableScan::digestOf(value);
    });
    for (int distance = kWarp / 2; distance > 0; distance /= 2)
        sum += __shfl_down_sync(kAllLanes, sum, distance);
    if (threadIdx.x % kWarp == 0) fetchAdd(*checksum, sum);
}

template <typename Sampler>
class GpuTableReader final : public TableReader {
public:
    GpuTableReader(const TableStore& store, Sampler sampler, TableTextures textures = {})
        : device_(dynamic_cast<CudaDevice&>(store.device())),
          sampler_(sampler),
          textures_(std::move(textures)),
          checksum_(device_, 1) {
        cudaFuncAttributes attributes{};
        checkCuda(cudaFuncGetAttributes(&attributes, tablePassKernel<Sampler>), "preparing a table");
        maxThreads_ = attributes.maxThreadsPerBlock;
    }

    void evaluate(const TableView& table, const TablePass& pass, const LaunchSettings& launch) override {
        const std::int64_t wanted = std::min(launch.threads.value_or(kTableThreads), maxThreads_);
        const std::int64_t threads = (wanted + kWarp - 1) / kWarp * kWarp;
        const std::int64_t blocks =
            launch.blocks.value_or((static_cast<std::int64_t>(pass.count) + threads - 1) / threads);
        device_.noteKernel(tablePassKernel<Sampler>);
        // With few blocks, a pass is cut so that no launch runs long and an edit can cut in.
        const auto slice = static_cast<std::size_t>(blocks * threads * 1024);
        for (std::size_t first = 0; first < pass.count; first += slice) {
            if (first > 0) {
                device_.finish();
                device_.throwIfInterrupted();
            }
            tablePassKernel<<<static_cast<unsigned>(blocks), static_cast<unsigned>(threads), 0,
                              device_.stream()>>>(table, sampler_, pass, first,
                                                  std::min(pass.count, first + slice));
            checkCuda(cudaGetLastError(), "reading a table");
        }
    }

    std::uint64_t scan(const TableView& table, TableScan scan) override {
        // Some turns for each thread keep the atomics few, and many blocks keep the last wave short.
        const unsigned blocks = scan.count / (16 * kTableThreads) + 1;
        checksum_.zero();
        tableScanKernel<<<blocks, kTableThreads, 0, device_.stream()>>>(table, sampler_, scan,
                                                                        checksum_.data());
        checkCuda(cudaGetLastError(), "reading a table");
        return checksum_.read().front();
    }

private:
    CudaDevice& device_;
    Sampler sampler_;
    TableTextures textures_;
    Buffer<std::uint64_t> checksum_;
    std::int64_t maxThreads_ = 0;
};

template <typename Fetch>
std::unique_ptr<TableReader> chunkReader(const TableStore& store, Fetch fetch, TableTextures textures = {}) {
    return std::make_unique<GpuTableReader<ChunkSampler<Fetch>>>(
        store, ChunkSampler<Fetch>{fetch, store.storage() == TableStorage::ChunkBytes}, std::move(textures));
}

std::unique_ptr<TableReader> textureReader(const TableStore& store, ReadPath path, bool wraps) {
    TableTextures textures(store, path, wraps);
    const cudaTextureObject_t first = textures.first();
    const cudaTextureObject_t* all = textures.onDevice();
    const int bits = textures.chunkBits();
    if (path == ReadPath::Texture) return chunkReader(store, FetchByTexture{first}, std::move(textures));
    if (path == ReadPath::Textures)
        return chunkReader(store, FetchByTextures{all, bits}, std::move(textures));
    if (path == ReadPath::Texture2d)
        return chunkReader(store, FetchByTexture2d{first, bits}, std::move(textures));
    return std::make_unique<GpuTableReader<FilteringSampler>>(store, FilteringSampler{all},
                                                              std::move(textures));
}

}  // namespace

std::unique_ptr<TableReader> makeGpuReader(const TableStore& store, ReadPath path,
                                           Interpolation interpolation, bool wraps) {
    const auto* quarters = reinterpret_cast<const uint4*>(store.data());
    switch (path == ReadPath::Auto ? usualPathFor(store.storage(), Backend::Cuda) : path) {
        case ReadPath::Ldg8: return chunkReader(store, FetchByLdg8{reinterpret_cast<const uint2*>(quarters)});
        case ReadPath::Ldg16: return chunkReader(store, FetchByLdg16{quarters});
        case ReadPath::Lanes: return chunkReader(store, FetchByLanes{quarters});
        case ReadPath::Texture:
        case ReadPath::Textures:
        case ReadPath::Texture2d:
        case ReadPath::Texture3d: return textureReader(store, path, wraps);
        default: return makePlainReader<GpuTableReader>(store, path, interpolation);
    }
}

}  // namespace gyro
