#include "sim/base/text.hpp"

#include <algorithm>
#include <bit>

#include "sim/base/error.hpp"
#include "sim/compute/for_each.cuh"
#include "sim/field/table/cuda/textures.hpp"

namespace gyro {
namespace {

constexpr std::size_t kTexelsPerChunk = sizeof(Chunk) / sizeof(uint4);

const cudaDeviceProp& propertiesOf(const TableStore& store) {
    return dynamic_cast<CudaDevice&>(store.device()).properties();
}

int floorLog2(std::size_t count) {
    return static_cast<int>(std::bit_width(count)) - 1;
}

/// Widens a run of nodes to the four channels of a texel, with x running fastest.
template <typename Stored>
struct WidenNodes {
    const Stored* values;
    TableShape shape;
    int grid;
    std::int64_t first;
    Stored* texels;

    __device__ void operator()(std::size_t i) const {
        const Int3 node = TableShape{shape.nodes, 1, true}.nodeAt(first + static_cast<std::int64_t>(i));
        for (int axis = 0; axis < 3; ++axis)
            texels[4 * i + axis] = values[3 * shape.indexOf(grid, node) + axis];
        texels[4 * i + 3] = {};
    }
};

template <typename Stored>
void fillArray(cudaArray_t array, const TableStore& store, int grid) {
    auto& device = dynamic_cast<CudaDevice&>(store.device());
    const auto [nx, ny, nz] = vecCast<std::size_t>(store.shape().nodes);
    const std::size_t thickest = std::clamp<std::size_t>((1 << 22) / (nx * ny), 1, nz);
    const Buffer<Stored> slab(device, 4 * nx * ny * thickest);
    for (std::size_t z = 0; z < nz; z += thickest) {
        const std::size_t thickness = std::min(thickest, nz - z);
        launchEach(device, nx * ny * thickness,
                   WidenNodes<Stored>{reinterpret_cast<const Stored*>(store.data()), store.shape(), grid,
                                      static_cast<std::int64_t>(z * nx * ny), slab.data()});
        cudaMemcpy3DParms copy{};
        copy.srcPtr = {slab.data(), 4 * nx * sizeof(Stored), nx, ny};
        copy.dstArray = array;
        copy.dstPos = {0, 0, z};
        copy.extent = {nx, ny, thickness};
        copy.kind = cudaMemcpyDeviceToDevice;
        checkCuda(cudaMemcpy3DAsync(&copy, device.stream()), "filling a texture");
    }
    device.finish();
}

}  // namespace

TableTextures::TableTextures(const TableStore& store, ReadPath path, bool wraps) {
    if (path == ReadPath::Texture3d) {
        copyToArrays(store, wraps);
    } else if (path == ReadPath::Texture2d) {
        layInRows(store);
    } else {
        layEndToEnd(store, path == ReadPath::Textures);
    }
    std::vector<cudaTextureObject_t> handles;
    for (const CudaTexture& texture : textures_) handles.push_back(texture.handle());
    handles_ = Buffer<cudaTextureObject_t>(store.device(), handles);
}

void TableTextures::layEndToEnd(const TableStore& store, bool several) {
    const std::size_t limit = CudaTexture::longest();
    const std::size_t texels = store.bytes() / sizeof(uint4);
    if (!several && texels > limit) {
        throw InputError(
            "one 1D texture of this GPU holds {} of 16 bytes, which is {}, and the table has {}. "
            "Use \"textures\" or \"texture2d\".",
            formatCount(static_cast<std::int64_t>(limit), "texel"), formatBytes(limit * sizeof(uint4)),
            formatBytes(store.bytes()));
    }
    // Each of several would fit as a texture of words too, so that a table of 3 GB shows what seams cost.
    chunkBits_ = floorLog2(limit * sizeof(std::uint32_t) / sizeof(Chunk));
    const std::size_t each = several ? kTexelsPerChunk << chunkBits_ : texels;
    for (std::size_t first = 0; first < texels; first += each)
        textures_.push_back(
            CudaTexture::over(store.data() + first * sizeof(uint4), std::min(each, texels - first)));
}

void TableTextures::layInRows(const TableStore& store) {
    const auto [maxWidth, maxHeight, maxPitch] = propertiesOf(store).maxTexture2DLinear;
    chunkBits_ = floorLog2(
        std::min({TableStore::kRowBytes, maxWidth * sizeof(uint4), static_cast<std::size_t>(maxPitch)}) /
        sizeof(Chunk));
    const std::size_t pitch = sizeof(Chunk) << chunkBits_;
    const std::size_t height = (store.bytes() + pitch - 1) / pitch;
    if (height > static_cast<std::size_t>(maxHeight)) {
        throw InputError("a 2D texture of this GPU holds {} of {}, and the table has {}. Use \"textures\".",
                         formatCount(maxHeight, "row"), formatBytes(pitch), formatBytes(store.bytes()));
    }
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D = {store.data(), cudaCreateChannelDesc<uint4>(), pitch / sizeof(uint4), height,
                            pitch};
    textures_.emplace_back(resource, cudaTextureDesc{});
}

void TableTextures::copyToArrays(const TableStore& store, bool wraps) {
    const Int3 nodes = store.shape().nodes;
    const auto [maxX, maxY, maxZ] = propertiesOf(store).maxTexture3D;
    if (nodes.x > maxX || nodes.y > maxY || nodes.z > maxZ) {
        throw InputError("a 3D texture of this GPU holds {} × {} × {} nodes, and the table has {}.", maxX,
                         maxY, maxZ, describe(store.shape()));
    }
    const bool isHalf = store.storage() == TableStorage::Fp16;
    const cudaChannelFormatDesc format =
        isHalf ? cudaCreateChannelDescHalf4() : cudaCreateChannelDesc<float4>();
    cudaTextureDesc sampling{};
    std::ranges::fill(sampling.addressMode, wraps ? cudaAddressModeWrap : cudaAddressModeClamp);
    sampling.filterMode = cudaFilterModeLinear;
    sampling.normalizedCoords = 1;

    const auto [nx, ny, nz] = vecCast<std::size_t>(nodes);
    for (int grid = 0; grid < store.shape().grids; ++grid) {
        cudaResourceDesc resource{};
        resource.resType = cudaResourceTypeArray;
        cudaArray_t& array = resource.res.array.array;
        const cudaError_t status = cudaMalloc3DArray(&array, &format, {nx, ny, nz});
        if (status == cudaErrorMemoryAllocation) {
            cudaGetLastError();
            throw InputError(
                "a 3D texture is a second copy of the table, of {}, and this GPU has no room for that.",
                formatBytes(store.bytes() / 3 * 4));
        }
        checkCuda(status, "making a texture");
        arrays_.emplace_back(array);
        (isHalf ? fillArray<Half> : fillArray<float>)(array, store, grid);
        textures_.emplace_back(resource, sampling);
    }
}

}  // namespace gyro
