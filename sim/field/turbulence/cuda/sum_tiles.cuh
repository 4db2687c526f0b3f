#pragma once

// The tuned mode sum. Its plain twin is in textbook.cu.
//
// A multiprocessor issues eight instructions in the time that one hardware cosine takes, so the limit is
// how few a wave needs at a point: three integer multiply-adds for a phase that is exact at any distance,
// a shift and two multiplications to hand it to the cosine unit, the cosine, and three multiply-adds for
// the sum. That is ten, which caps the kernel at 80% of the cosine unit's rate. Fetching the wave takes two
// more, so each thread spends one fetch on several points. Nothing here needs fast double precision.

#include <climits>
#include <cstring>

#include "sim/field/turbulence/cuda/readers.cuh"
#include "sim/field/turbulence/cuda/sum_rows.cuh"

namespace gyro {

struct HardwareCosine {
    __device__ static float of(Turns phase) { return hardwareCosine(phase); }
};

template <typename Wave, typename Word>
__device__ Wave fetchWave(Word word, int index) {
    uint4 words[kWordsPerWave<Wave>];
#pragma unroll
    for (int i = 0; i < kWordsPerWave<Wave>; ++i) words[i] = word(index * kWordsPerWave<Wave> + i);
    Wave wave;
    memcpy(&wave, words, sizeof wave);
    return wave;
}

template <typename Reader, typename Wave, typename Cosine, int Points>
__device__ void addTile(const TilePass& pass, Tile tile, const typename Wave::Position (&positions)[Points],
                        Vec3<typename Wave::Real> (&totals)[Points]) {
    constexpr int kUnroll = std::is_same_v<Cosine, HardwareCosine> ? 32 / Points : 1;
    Vec3<typename Wave::Real> sums[Points];
    Reader::template read<Wave>(pass, tile, [&](auto word) {
#pragma unroll kUnroll
        for (int index = 0; index < tile.count; ++index) {
            const Wave wave = fetchWave<Wave>(word, index);
#pragma unroll
            for (int p = 0; p < Points; ++p) sums[p] += wave.b * Cosine::of(wave.phaseAt(positions[p]));
        }
    });
#pragma unroll
    for (int p = 0; p < Points; ++p) totals[p] += sums[p];
}

template <typename Reader, typename Wave, typename Cosine, int Points>
__global__ void sumTiles(const TilePass pass) {
    using Total = Vec3<typename Wave::Real>;
    waitForKernelAhead();
    const int firstTile = pass.rows != nullptr ? blockIdx.y : 0;
    const int endTile = pass.rows != nullptr ? firstTile + 1 : pass.tileCount;

    // Every thread of a block takes every turn, for the barriers; those past the end repeat the last point.
    for (unsigned first = blockIdx.x * blockDim.x * Points; first < pass.count;
         first += gridDim.x * blockDim.x * Points) {
        const auto pointOf = [&](int p) { return first + p * blockDim.x + threadIdx.x; };
        typename Wave::Position positions[Points];
        Total totals[Points];
        int exponent = INT_MIN;
        for (int t = firstTile; t < endTile; ++t) {
            const Tile tile = static_cast<const Tile*>(pass.tiles)[t];
            if (tile.exponent != exponent) {
                exponent = tile.exponent;
#pragma unroll
                for (int p = 0; p < Points; ++p)
                    positions[p] = Wave::locate(pass.points[min(pointOf(p), pass.count - 1)], exponent);
            }
            addTile<Reader, Wave, Cosine>(pass, tile, positions, totals);
        }
#pragma unroll
        for (int p = 0; p < Points; ++p) {
            if (pointOf(p) >= pass.count) break;
            if (pass.rows != nullptr) {
                static_cast<Total*>(pass.rows)[std::size_t{blockIdx.y} * pass.count + pointOf(p)] = totals[p];
            } else {
                Vec3d& b = pass.field[pointOf(p)];
                b = {finishTotal(pass, totals[p].x, b.x), finishTotal(pass, totals[p].y, b.y),
                     finishTotal(pass, totals[p].z, b.z)};
            }
        }
    }
}

}  // namespace gyro
