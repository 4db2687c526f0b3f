#pragma once

#include "sim/field/turbulence/cuda/kernels.hpp"

// The places where a field's constants can live. Each reader calls `sum(word)` for a tile, where word(i) is
// the tile's i-th 16 bytes. All threads of a warp ask for the same word, so each fetch is a broadcast.

namespace gyro {

static __constant__ uint4 constantWords[kConstantBytes / sizeof(uint4)];

template <typename Wave>
inline constexpr int kWordsPerWave = sizeof(Wave) / sizeof(uint4);

/// The block copies the tile to shared memory once, and reads it from there.
struct FromShared {
    template <typename Wave, typename Sum>
    __device__ static void read(const TilePass& pass, Tile tile, Sum sum) {
        __shared__ uint4 staged[kWavesPerTile * kWordsPerWave<Wave>];
        __syncthreads();
        for (int i = threadIdx.x; i < tile.count * kWordsPerWave<Wave>; i += blockDim.x) {
            staged[i] = pass.words[tile.first * kWordsPerWave<Wave> + i];
        }
        __syncthreads();
        sum([&](int i) { return staged[i]; });
    }
};

/// Plain loads. The kernel also stores, so the compiler cannot assume that the words stay as they are.
struct FromGlobal {
    template <typename Wave, typename Sum>
    __device__ static void read(const TilePass& pass, Tile tile, Sum sum) {
        const uint4* words = pass.words + tile.first * kWordsPerWave<Wave>;
        sum([&](int i) { return words[i]; });
    }
};

/// Loads through the read-only data cache.
struct FromReadOnly {
    template <typename Wave, typename Sum>
    __device__ static void read(const TilePass& pass, Tile tile, Sum sum) {
        const uint4* __restrict__ words = pass.words + tile.first * kWordsPerWave<Wave>;
        sum([&](int i) { return __ldg(words + i); });
    }
};

struct FromTexture {
    template <typename Wave, typename Sum>
    __device__ static void read(const TilePass& pass, Tile tile, Sum sum) {
        sum([&](int i) { return tex1Dfetch<uint4>(pass.texture, tile.first * kWordsPerWave<Wave> + i); });
    }
};

/// Constant memory holds 64 KB, so the host refills it and launches again for each window of tiles.
struct FromConstant {
    template <typename Wave, typename Sum>
    __device__ static void read(const TilePass& pass, Tile tile, Sum sum) {
        const int first = (tile.first - pass.firstInConstant) * kWordsPerWave<Wave>;
        sum([&](int i) { return constantWords[first + i]; });
    }
};

/// One launch: what fits comes from constant memory, and the rest from global.
struct FromSplit {
    template <typename Wave, typename Sum>
    __device__ static void read(const TilePass& pass, Tile tile, Sum sum) {
        if (tile.first < pass.endOfConstant) {
            FromConstant::read<Wave>(pass, tile, sum);
        } else {
            FromGlobal::read<Wave>(pass, tile, sum);
        }
    }
};

}  // namespace gyro
