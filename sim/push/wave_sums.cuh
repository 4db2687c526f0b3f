// Two ways for the threads of a stride to sum waves together. Both give a particle the same bits.
//
// Fetching a wave for a single point would take longer than its cosine. So four neighbouring threads, a quad,
// pool their four points, and each sums every fourth wave of a tile for all of them. Each of those four
// shares is added up over the tiles in order, and then the shares are added in pairs.

#pragma once

#include <climits>

#include "sim/field/inline_field.hpp"

namespace gyro {

/// Entry j of its arrays is for the point of the thread whose number is its own xor j.
struct Quad {
    static constexpr int kSize = InlineWaves::kSharers;

    LatticeWave::Position places[kSize];

    /// All threads of a warp must call it together.
    __device__ __forceinline__ void locate(Vec3d x, int exponent) {
        places[0] = LatticeWave::locate(x, exponent);
#pragma unroll
        for (int j = 1; j < kSize; ++j) places[j] = from(places[0], j);
    }

    template <typename Real>
    __device__ __forceinline__ static Vec3<Real> from(Vec3<Real> own, int j) {
        return {__shfl_xor_sync(kAllLanes, own.x, j), __shfl_xor_sync(kAllLanes, own.y, j),
                __shfl_xor_sync(kAllLanes, own.z, j)};
    }

    /// This thread's share of a tile. `sums` must be zero.
    __device__ __forceinline__ void sum(const LatticeWave* waves, Tile tile, Vec3f (&sums)[kSize]) const {
        const LatticeWave* own = waves + tile.first + threadIdx.x % kSize;
#pragma unroll 4
        for (int index = 0; index < tile.count; index += kSize) {
            const LatticeWave wave = own[index];
#pragma unroll
            for (int j = 0; j < kSize; ++j) {
                const float cosine = hardwareCosine(wave.phaseAt(places[j]));
                sums[j] = {fmaf(wave.b.x, cosine, sums[j].x), fmaf(wave.b.y, cosine, sums[j].y),
                           fmaf(wave.b.z, cosine, sums[j].z)};
            }
        }
    }
};

/// For many particles: each thread steps one, and the waves wait in shared memory.
class InQuads {
public:
    static constexpr int kThreads = 128, kParticles = kThreads;

    struct Board {
        uint4 words[InlineWaves::kMostInShared * sizeof(LatticeWave) / sizeof(uint4)];
    };

    __device__ InQuads(const InlineWaves& waves, Board& board) : waves_(waves), board_(board) {
        for (unsigned word = threadIdx.x; word < waves.waveCount * sizeof(LatticeWave) / sizeof(uint4);
             word += kThreads)
            board.words[word] = reinterpret_cast<const uint4*>(waves.waves)[word];
        __syncthreads();
    }

    /// Which of its block's particles this thread steps; negative if none.
    __device__ static int ownParticle() { return static_cast<int>(threadIdx.x); }
    __device__ static bool isTrueForAny(bool own) { return __any_sync(kAllLanes, own ? 1 : 0) != 0; }

    __device__ __forceinline__ Vec3f at(Vec3d x) const {
        Quad quad;
        Vec3f totals[Quad::kSize];
#pragma unroll 1
        for (int t = 0, exponent = INT_MIN; t < waves_.tileCount; ++t) {
            const Tile tile = waves_.tiles[t];
            if (tile.exponent != exponent) quad.locate(x, exponent = tile.exponent);
            Vec3f sums[Quad::kSize];
            quad.sum(reinterpret_cast<const LatticeWave*>(board_.words), tile, sums);
#pragma unroll
            for (int j = 0; j < Quad::kSize; ++j) totals[j] += sums[j];
        }
        return (totals[0] + Quad::from(totals[1], 1)) + (Quad::from(totals[2], 2) + Quad::from(totals[3], 3));
    }

private:
    const InlineWaves& waves_;
    Board& board_;
};

/// A few particles cannot fill the card, so a block takes only eight. The first warp steps them, and each
/// quad of the block sums a tile for four of them.
class InTeams {
public:
    static constexpr int kThreads = 128, kParticles = 8, kTilesAtOnce = kThreads / kParticles;

    struct Board {
        double points[3][kParticles];
        float sums[kTilesAtOnce][3][kParticles * Quad::kSize];
    };

    __device__ InTeams(const InlineWaves& waves, Board& board) : waves_(waves), board_(board) {}

    __device__ static int ownParticle() {
        return threadIdx.x < kWarp && threadIdx.x % Quad::kSize == 0
                   ? static_cast<int>(threadIdx.x) / Quad::kSize
                   : -1;
    }
    __device__ static bool isTrueForAny(bool own) { return __syncthreads_or(own ? 1 : 0) != 0; }

    __device__ __forceinline__ Vec3f at(Vec3d x) const {
        const auto thread = static_cast<int>(threadIdx.x);
        const int particle = thread % kParticles;
#pragma unroll
        for (int axis = 0; axis < 3; ++axis) {
            if (ownParticle() >= 0) board_.points[axis][ownParticle()] = x[axis];
        }
        __syncthreads();
        const Vec3d point{board_.points[0][particle], board_.points[1][particle], board_.points[2][particle]};
        Vec3f total;
#pragma unroll 1
        for (int first = 0; first < waves_.tileCount; first += kTilesAtOnce) {
            const int count = min(kTilesAtOnce, waves_.tileCount - first);
            const int row = thread / kParticles;
            const Tile tile = row < count ? waves_.tiles[first + row] : Tile{};
            Quad quad;
            quad.locate(point, tile.exponent);
            Vec3f sums[Quad::kSize];
            quad.sum(waves_.waves, tile, sums);
            if (first > 0) __syncthreads();
#pragma unroll
            for (int i = 0; i < 3 * Quad::kSize; ++i)
                board_.sums[row][i % 3][(particle ^ i / 3) * Quad::kSize + thread % Quad::kSize] =
                    sums[i / 3][i % 3];
            __syncthreads();
            if (threadIdx.x >= kWarp) continue;
#pragma unroll
            for (const auto& ofTile : board_.sums)
                total += Vec3f{ofTile[0][thread], ofTile[1][thread], ofTile[2][thread]};
        }
        total += Quad::from(total, 1);
        return total + Quad::from(total, 2);
    }

private:
    const InlineWaves& waves_;
    Board& board_;
};

}  // namespace gyro
