#pragma once

// The ways of fetching a chunk that only a GPU has. A warp's load is served in 32-byte sectors, so what
// counts is how few instructions ask for the two sectors of a chunk. The plain twins are in samplers.hpp.

#include "sim/field/table/cuda/textures.hpp"
#include "sim/field/table/samplers.hpp"

namespace gyro {

/// Builds a chunk from its four quarters of 16 bytes.
template <typename Quarter>
__device__ __forceinline__ Chunk fromQuarters(const Quarter& quarter) {
    Chunk chunk;
    GYRO_UNROLL
    for (int i = 0; i < 4; ++i) {
        const uint4 words = quarter(i);
        chunk.words[4 * i] = words.x;
        chunk.words[4 * i + 1] = words.y;
        chunk.words[4 * i + 2] = words.z;
        chunk.words[4 * i + 3] = words.w;
    }
    return chunk;
}

/// Eight loads through the read-only cache.
struct FetchByLdg8 {
    const uint2* pairs;

    __device__ __forceinline__ Chunk operator()(std::int64_t index) const {
        return fromQuarters([&](int i) {
            const uint2 low = __ldg(pairs + 8 * index + 2 * i);
            const uint2 high = __ldg(pairs + 8 * index + 2 * i + 1);
            return uint4{low.x, low.y, high.x, high.y};
        });
    }
};

/// Four of the widest loads that every GPU has.
struct FetchByLdg16 {
    const uint4* quarters;

    __device__ __forceinline__ Chunk operator()(std::int64_t index) const {
        return fromQuarters([&](int i) { return __ldg(quarters + 4 * index + i); });
    }
};

/// Four neighbouring lanes load a quarter each of one chunk, so that a single request asks for all of it.
/// After four rounds they transpose what they hold, and each has its own chunk. Whole warps must call it.
struct FetchByLanes {
    const uint4* quarters;

    /// A lane with `bit` set gives `low` and its partner gives `high`, and each keeps what the other gave.
    __device__ __forceinline__ static void trade(uint4& low, uint4& high, unsigned bit) {
        const bool givesLow = (threadIdx.x & bit) != 0;
        const uint4 given = givesLow ? low : high;
        const auto swapped = [bit](unsigned word) {
            return __shfl_xor_sync(kAllLanes, word, static_cast<int>(bit));
        };
        const uint4 taken{swapped(given.x), swapped(given.y), swapped(given.z), swapped(given.w)};
        low = givesLow ? taken : low;
        high = givesLow ? high : taken;
    }

    __device__ __forceinline__ Chunk operator()(std::int64_t index) const {
        uint4 held[4];
        GYRO_UNROLL
        for (int owner = 0; owner < 4; ++owner)
            held[owner] = __ldg(quarters + 4 * __shfl_sync(kAllLanes, index, owner, 4) + threadIdx.x % 4);
        trade(held[0], held[1], 1);
        trade(held[2], held[3], 1);
        trade(held[0], held[2], 2);
        trade(held[1], held[3], 2);
        return fromQuarters([&](int i) { return held[i]; });
    }
};

struct FetchByTexture {
    cudaTextureObject_t texture;

    __device__ __forceinline__ Chunk operator()(std::int64_t index) const {
        return fromQuarters(
            [&](int i) { return tex1Dfetch<uint4>(texture, 4 * static_cast<int>(index) + i); });
    }
};

/// Textures end to end, of 2^`bits` chunks each. Lanes that need different ones take turns.
struct FetchByTextures {
    const cudaTextureObject_t* textures;
    int bits;

    __device__ __forceinline__ Chunk operator()(std::int64_t index) const {
        return FetchByTexture{textures[index >> bits]}(index & ((std::int64_t{1} << bits) - 1));
    }
};

/// The same memory as rows of 2^`bits` chunks.
struct FetchByTexture2d {
    cudaTextureObject_t texture;
    int bits;

    __device__ __forceinline__ Chunk operator()(std::int64_t index) const {
        const auto row = static_cast<float>(static_cast<int>(index >> bits)) + 0.5F;
        const auto column = static_cast<float>(4 * (static_cast<int>(index) & ((1 << bits) - 1))) + 0.5F;
        return fromQuarters(
            [&](int i) { return tex2D<uint4>(texture, column + static_cast<float>(i), row); });
    }
};

/// The texture unit interpolates between nodes, with weights of only eight bits.
struct FilteringSampler {
    const cudaTextureObject_t* textures;  ///< One a grid.

    __device__ __forceinline__ Vec3f operator()(const TableView& table, const Place& place) const {
        const Vec3f at = scaled(vecCast<float>(place.cell) + place.fraction + Vec3f{0.5F, 0.5F, 0.5F},
                                vecCast<float>(table.inverseNodes));
        const float4 value = tex3D<float4>(textures[place.grid], at.x, at.y, at.z);
        return {value.x, value.y, value.z};
    }
};

}  // namespace gyro
