#pragma once

#include <memory>
#include <vector>

#include "sim/compute/cuda_texture.hpp"
#include "sim/field/table/store.hpp"

namespace gyro {

/// The textures through which one read path sees a store. All but the 3D one lie over the store's own memory.
class TableTextures {
public:
    TableTextures() = default;

    /// Refuses a table that is past the device's limit for this kind of texture.
    TableTextures(const TableStore& store, ReadPath path, bool wraps);

    cudaTextureObject_t first() const { return textures_.front().handle(); }
    const cudaTextureObject_t* onDevice() const { return handles_.data(); }

    /// Each of several textures, or each row of a 2D one, holds 2 to this power of chunks.
    int chunkBits() const { return chunkBits_; }

private:
    struct FreeArray {
        void operator()(cudaArray_t array) const { cudaFreeArray(array); }
    };

    void layEndToEnd(const TableStore& store, bool several);
    void layInRows(const TableStore& store);
    void copyToArrays(const TableStore& store, bool wraps);

    std::vector<std::unique_ptr<cudaArray, FreeArray>> arrays_;
    std::vector<CudaTexture> textures_;
    Buffer<cudaTextureObject_t> handles_;
    int chunkBits_ = 0;
};

}  // namespace gyro
