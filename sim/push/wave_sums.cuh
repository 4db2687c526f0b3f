// The ways for the threads of a stride to sum waves together. All give a particle the same bits.
//
// Four threads share each tile, and each sums every fourth wave. Each of those four shares is added up over
// the tiles in order, and then the shares are added in pairs. Fetching a wave for a single point would take
// longer than its cosine, so neighbouring threads pool their points.

#pragma once

#include "sim/field/inline_field.hpp"

namespace gyro {

inline constexpr int kSharers = InlineWaves::kSharers;

/// A point that is located for one tile, and can be for the next ones with a shift. It gives the bits of
/// fractionOf().
class Locator {
public:
    __device__ __forceinline__ Locator(Vec3d x, int exponent) : exponent_(exponent) {
#pragma unroll
        for (int axis = 0; axis < 3; ++axis) {
            const unsigned long long bits = bitsOf(x[axis]);
            const unsigned long long mantissa = bits << 11 | 1ULL << 63;
            const int shift = 1023 - 1 - exponent - static_cast<int>(bits >> 52 & 0x7FF);
            const unsigned long long shifted =
                shift >= 0 ? mantissa >> (shift & 63) : mantissa << (-shift & 63);
            sizes_[axis] = abs(shift) < 64 ? shifted : 0;
            signs_[axis] = static_cast<int>(bits >> 32) >> 31 | 1;
        }
    }

    __device__ __forceinline__ bool reaches(int exponent) const {
        return static_cast<unsigned>(exponent - exponent_) <= 32;
    }
    __device__ __forceinline__ LatticeWave::Position at(int exponent) const {
        const auto along = [&](int axis) {
            return signs_[axis] * __funnelshift_lc(static_cast<Turns>(sizes_[axis]),
                                                   static_cast<Turns>(sizes_[axis] >> 32),
                                                   exponent - exponent_);
        };
        return {along(0), along(1), along(2)};
    }

private:
    int exponent_;
    unsigned long long sizes_[3];  ///< Fractions of a turn, in 64 bits.
    int signs_[3];
};

template <typename Real>
__device__ __forceinline__ Vec3<Real> fromNeighbour(Vec3<Real> own, int j) {
    return {__shfl_xor_sync(kAllLanes, own.x, j), __shfl_xor_sync(kAllLanes, own.y, j),
            __shfl_xor_sync(kAllLanes, own.z, j)};
}

/// This thread's share of a tile, which begins at `waves`. `sums` must be zero, and its entry j is for the
/// point of the thread whose number is this one's xor j. All threads of a warp must call it together.
template <int kUnrolled, int kPoints>
__device__ __forceinline__ void sumShare(const LatticeWave* waves, int count, LatticeWave::Position own,
                                         Vec3f (&sums)[kPoints]) {
    LatticeWave::Position places[kPoints] = {own};
#pragma unroll
    for (int j = 1; j < kPoints; ++j) places[j] = fromNeighbour(own, j);
    waves += threadIdx.x % kSharers;
#pragma unroll kUnrolled
    for (unsigned left = static_cast<unsigned>(count) / kSharers; left > 0; --left, waves += kSharers) {
        const LatticeWave wave = *waves;
#pragma unroll
        for (int j = 0; j < kPoints; ++j) {
            const float cosine = hardwareCosine(wave.phaseAt(places[j]));
            sums[j] = {fmaf(wave.b.x, cosine, sums[j].x), fmaf(wave.b.y, cosine, sums[j].y),
                       fmaf(wave.b.z, cosine, sums[j].z)};
        }
    }
}

/// For many particles: each thread steps one, and the waves wait in shared memory.
class InQuads {
public:
    static constexpr int kMostThreads = 128, kParticles = kMostThreads;

    static unsigned threadsFor(const InlineWaves& /*waves*/) { return kMostThreads; }

    struct Board {
        uint4 words[InlineWaves::kMostInShared * sizeof(LatticeWave) / sizeof(uint4)];
    };

    __device__ InQuads(const InlineWaves& waves, Board& board) : waves_(waves), board_(board) {
        for (unsigned word = threadIdx.x; word < waves.waveCount * sizeof(LatticeWave) / sizeof(uint4);
             word += kMostThreads)
            board.words[word] = reinterpret_cast<const uint4*>(waves.waves)[word];
        __syncthreads();
    }

    /// Which of its block's particles this thread steps; negative if none.
    __device__ static int ownParticle() { return static_cast<int>(threadIdx.x); }
    __device__ static bool takesSteps() { return true; }
    __device__ static int countOf(bool own) { return __popc(__ballot_sync(kAllLanes, own ? 1 : 0)); }

    __device__ __forceinline__ Vec3f at(Vec3d x) const {
        Vec3f totals[kSharers];
#pragma unroll 1
        for (int t = 0; t < waves_.tileCount;) {
            const Locator locator(x, waves_.tiles[t].exponent);
#pragma unroll 1
            for (; t < waves_.tileCount && locator.reaches(waves_.tiles[t].exponent); ++t) {
                const Tile tile = waves_.tiles[t];
                Vec3f sums[kSharers];
                sumShare<4>(reinterpret_cast<const LatticeWave*>(board_.words) + tile.first, tile.count,
                            locator.at(tile.exponent), sums);
#pragma unroll
                for (int j = 0; j < kSharers; ++j) totals[j] += sums[j];
            }
        }
        return (totals[0] + fromNeighbour(totals[1], 1)) +
               (fromNeighbour(totals[2], 2) + fromNeighbour(totals[3], 3));
    }

private:
    const InlineWaves& waves_;
    Board& board_;
};

/// A few particles cannot fill the card, so a block takes only four or eight. The first warp steps them.
/// Eight threads sum each tile, for `kPooled` of them each.
template <int kPooled>
class InTeams {
public:
    static constexpr int kMostThreads = 256, kParticles = 2 * kPooled, kShares = kParticles * kSharers;
    static constexpr int kOnATile = 2 * kSharers, kTilesAtOnce = kMostThreads / kOnATile;

    /// In a row with no branch, as there are few warps to hide a wait.
    static constexpr int kCosinesAtOnce = 32;

    static unsigned threadsFor(const InlineWaves& waves) {
        return std::min<unsigned>(kMostThreads, (waves.tileCount * kOnATile + kWarp - 1) / kWarp * kWarp);
    }

    struct Board {
        double points[3][kParticles];
        float4 sums[kTilesAtOnce][kShares];
    };

    __device__ InTeams(const InlineWaves& waves, Board& board)
        : waves_(waves), board_(board), firstTile_(tileFrom(0)) {
        for (unsigned i = threadIdx.x; i < kTilesAtOnce * kShares; i += blockDim.x)
            board.sums[i / kShares][i % kShares] = {};
    }

    __device__ static int ownParticle() {
        return threadIdx.x < kShares && threadIdx.x % kSharers == 0 ? static_cast<int>(threadIdx.x) / kSharers
                                                                    : -1;
    }
    __device__ static bool takesSteps() { return threadIdx.x < kWarp; }
    __device__ static int countOf(bool own) { return __syncthreads_count(own ? 1 : 0); }

    __device__ __forceinline__ Vec3f at(Vec3d x) const {
        const unsigned particle = threadIdx.x % kOnATile / kSharers * kPooled + threadIdx.x % kPooled;
#pragma unroll
        for (int axis = 0; axis < 3; ++axis) {
            if (ownParticle() >= 0) board_.points[axis][ownParticle()] = x[axis];
        }
        __syncthreads();
        const Vec3d point{board_.points[0][particle], board_.points[1][particle], board_.points[2][particle]};
        Vec3f total;
        Tile tile = firstTile_;
#pragma unroll 1
        for (int first = 0;;) {
            Vec3f sums[kPooled];
            sumShare<kCosinesAtOnce / kPooled>(waves_.waves + tile.first, InlineWaves::kLongestTile,
                                               Locator(point, tile.exponent).at(tile.exponent), sums);
            if (first > 0) __syncthreads();
#pragma unroll
            for (int j = 0; j < kPooled; ++j) {
                const Vec3f sum = tile.count > 0 ? sums[j] : Vec3f{};
                board_.sums[threadIdx.x / kOnATile][(particle ^ j) * kSharers + threadIdx.x % kSharers] = {
                    sum.x, sum.y, sum.z, 0};
            }
            __syncthreads();
            if (takesSteps()) addRows(total);
            if ((first += kTilesAtOnce) >= waves_.tileCount) break;
            tile = tileFrom(first);
        }
        if (!takesSteps()) return {};
        total += fromNeighbour(total, 1);
        return total + fromNeighbour(total, 2);
    }

private:
    /// This thread's tile in the round that begins with `first`. It is empty if there is none left.
    __device__ __forceinline__ Tile tileFrom(int first) const {
        const int index = first + static_cast<int>(threadIdx.x) / kOnATile;
        return index < waves_.tileCount ? waves_.tiles[index] : Tile{};
    }

    __device__ __forceinline__ void addRows(Vec3f& total) const {
        constexpr unsigned kAtOnce = 8;  // The rows that no thread writes hold zeros.
#pragma unroll
        for (unsigned row = 0; row < kTilesAtOnce; ++row) {
            if (row % kAtOnce == 0 && row * kOnATile >= blockDim.x) return;
            const float4 sum = board_.sums[row][threadIdx.x % kShares];
            total += Vec3f{sum.x, sum.y, sum.z};
        }
    }

    const InlineWaves& waves_;
    Board& board_;
    Tile firstTile_;
};

}  // namespace gyro
