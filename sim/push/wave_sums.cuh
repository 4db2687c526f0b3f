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
            // Unlike C++, the hardware gives zero for a shift that is negative or too long.
            asm("{ .reg .b64 a, b; shr.b64 a, %1, %2; shl.b64 b, %1, %3; or.b64 %0, a, b; }"
                : "=l"(sizes_[axis])
                : "l"(mantissa), "r"(shift), "r"(-shift));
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

__device__ __forceinline__ void addWave(Vec3f& sum, Vec3f amplitude, float angle) {
    const float cosine = __cosf(angle);
    sum = {fmaf(amplitude.x, cosine, sum.x), fmaf(amplitude.y, cosine, sum.y),
           fmaf(amplitude.z, cosine, sum.z)};
}

/// One thread's share of a tile. Entry j is for the point of the thread whose number is this one's xor j. All
/// threads of a warp must make their shares together.
template <int kPoints>
struct Share {
    LatticeWave::Position places[kPoints];
    Vec3f sums[kPoints];

    __device__ __forceinline__ explicit Share(LatticeWave::Position own) : places{own} {
#pragma unroll
        for (int j = 1; j < kPoints; ++j) places[j] = fromNeighbour(places[0], j);
    }

    /// Adds this thread's next waves, and moves `waves` past them.
    template <int kWaves>
    __device__ __forceinline__ void add(const LatticeWave*& waves) {
#pragma unroll
        for (int k = 0; k < kWaves; ++k, waves += kSharers) {
            const LatticeWave wave = *waves;
#pragma unroll
            for (int j = 0; j < kPoints; ++j)
                addWave(sums[j], wave.b, hardwareAngle(wave.phaseAt(places[j])));
        }
    }
};

/// The sum for a thread's own point, from the shares of four threads in the order of Share's.
__device__ __forceinline__ Vec3f gathered(const Vec3f (&shares)[kSharers]) {
    return (shares[0] + fromNeighbour(shares[1], 1)) +
           (fromNeighbour(shares[2], 2) + fromNeighbour(shares[3], 3));
}

/// What the sums have in common in which each thread steps a particle.
struct ParticlePerThread {
    static constexpr int kMostThreads = 128, kParticles = kMostThreads;

    static unsigned threadsFor(const InlineWaves& /*waves*/) { return kMostThreads; }

    /// Which of its block's particles this thread steps; negative if none.
    __device__ static int ownParticle() { return static_cast<int>(threadIdx.x); }
    __device__ static bool takesSteps() { return true; }
    __device__ static int countOf(bool own) { return __popc(__ballot_sync(kAllLanes, own ? 1 : 0)); }

    template <typename Wave>
    __device__ static void copyToShared(uint4* words, const Wave* waves, int count) {
        for (unsigned word = threadIdx.x; word < count * sizeof(Wave) / sizeof(uint4); word += kMostThreads)
            words[word] = reinterpret_cast<const uint4*>(waves)[word];
        __syncthreads();
    }
};

/// For many particles. The waves wait in shared memory.
class InQuads : public ParticlePerThread {
public:
    struct alignas(8) ShortTile {
        int wavesInShare, exponent;
    };

    struct Board {
        uint4 words[InlineWaves::kMostInShared * sizeof(LatticeWave) / sizeof(uint4)];
        ShortTile
            tiles[InlineWaves::kMostInShared / kSharers + 1];  ///< The last is empty, and out of any reach.
    };

    __device__ InQuads(const InlineWaves& waves, Board& board) : board_(board) {
        for (int t = static_cast<int>(threadIdx.x); t <= waves.tileCount; t += kMostThreads) {
            const Tile tile = t < waves.tileCount ? waves.tiles[t] : Tile{0, 0, 1 << 30};
            board.tiles[t] = {tile.count / kSharers, tile.exponent};
        }
        copyToShared(board.words, waves.waves, waves.waveCount);
    }

    __device__ __forceinline__ Vec3f at(Vec3d x) const {
        const LatticeWave* waves =
            reinterpret_cast<const LatticeWave*>(board_.words) + threadIdx.x % kSharers;
        const ShortTile* next = board_.tiles;
        Vec3f totals[kSharers];
#pragma unroll 1
        for (ShortTile tile = *next; tile.wavesInShare > 0;) {
            const Locator locator(x, tile.exponent);
#pragma unroll 1
            do {
                Share<kSharers> share(locator.at(tile.exponent));
                int left = tile.wavesInShare;
                tile = *++next;
                if (left % 2 != 0) {
                    share.add<1>(waves);
                } else {
                    share.add<2>(waves);
                }
#pragma unroll 1
                for (; left > 2; left -= 2) share.add<2>(waves);
#pragma unroll
                for (int j = 0; j < kSharers; ++j) totals[j] += share.sums[j];
            } while (locator.reaches(tile.exponent));
        }
        return gathered(totals);
    }

private:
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
            Share<kPooled> share(Locator(point, tile.exponent).at(tile.exponent));
            const LatticeWave* waves = waves_.waves + tile.first + threadIdx.x % kSharers;
#pragma unroll 1
            for (int done = 0; done < InlineWaves::kLongestTile; done += kSharers * kCosinesAtOnce / kPooled)
                share.template add<kCosinesAtOnce / kPooled>(waves);
            if (first > 0) __syncthreads();
#pragma unroll
            for (int j = 0; j < kPooled; ++j) {
                const Vec3f sum = tile.count > 0 ? share.sums[j] : Vec3f{};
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
