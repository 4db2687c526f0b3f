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

#include "sim/field/cuda/readers.cuh"

namespace gyro {

struct HardwareCosine {
    __device__ static float of(Turns phase) { return hardwareCosine(phase); }
};

/// From Hopper on, a kernel may be launched before the one ahead of it ends, and waits for it here. That
/// hides the gap between launches, a sixth of a pass over 1000 points. (Letting the next one in any earlier
/// is slower.)
__device__ inline void waitForKernelAhead() {
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
#endif
}

/// One rounding, wherever a total reaches the field.
__device__ inline double finishTotal(const TilePass& pass, double total, const double& earlier) {
    return fma(total, pass.scale, pass.addsToField ? earlier : 0.0);
}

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
            const Tile tile = pass.tiles[t];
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

/// A lane adds up one component of one point. The additions must go in order, but the loads need not: all the
/// block's warps fetch a batch of rows at once, and the first adds them.
template <typename Real>
__global__ void sumRows(const TilePass pass) {
    constexpr int kBatch = 128;
    __shared__ Real values[kBatch][kRowLanes];
    waitForKernelAhead();
    const unsigned i = blockIdx.x * kRowLanes + threadIdx.x;
    const Real* __restrict__ column = static_cast<const Real*>(pass.rows) + min(i, 3 * pass.count - 1);
    Real total = 0;
    for (int first = 0; first < pass.tileCount; first += kBatch) {
        __syncthreads();
#pragma unroll
        for (int turn = 0; turn < kBatch; turn += kRowWarps) {
            const int row = turn + threadIdx.y;
            values[row][threadIdx.x] =
                first + row < pass.tileCount ? column[std::size_t{3} * pass.count * (first + row)] : 0;
        }
        __syncthreads();
        if (threadIdx.y > 0) continue;
#pragma unroll
        for (int row = 0; row < kBatch; ++row) total += values[row][threadIdx.x];
    }
    if (threadIdx.y > 0 || i >= 3 * pass.count) return;
    double& b = pass.field[i / 3][i % 3];
    b = finishTotal(pass, total, b);
}

}  // namespace gyro
