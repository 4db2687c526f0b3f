// The sums of paired modes. paired_waves.hpp has the method. A band takes 96 hardware sines and cosines for
// its 1024 modes, so the limit is the product of matrices: six multiply-adds for each mode.

#include <cuda_fp16.h>

#include "sim/field/turbulence/cuda/sum_rows.cuh"
#include "sim/field/turbulence/paired_waves.hpp"

namespace gyro {
namespace {

__device__ __forceinline__ float2 cosineAndSineOf(const PairedVector& vector, Vec3<Turns> x) {
    const float radians = hardwareAngle(vector.phaseAt(x));
    return {__cosf(radians), __sinf(radians)};
}

/// The tiles that this block sums, from x up to y.
__device__ __forceinline__ int2 ownTilesOf(const TilePass& pass) {
    const auto row = static_cast<int>(blockIdx.y);
    return pass.rows != nullptr ? int2{row, row + 1} : int2{0, pass.tileCount};
}

/// In plain fp32, for every card. A band's weights wait in shared memory, and each serves a few points.
__global__ void __launch_bounds__(kMaxPairedThreads) sumPaired(const TilePass pass) {
    constexpr int kPoints = kPairedPointsPerThread<false>, kWords = sizeof(PairedWeights) / sizeof(float4);
    __shared__ float4 weights[kWords];
    waitForKernelAhead();
    const int2 own = ownTilesOf(pass);
    for (unsigned first = blockIdx.x * blockDim.x * kPoints; first < pass.count;
         first += gridDim.x * blockDim.x * kPoints) {
        const auto pointOf = [&](int point) { return first + point * blockDim.x + threadIdx.x; };
        Vec3f totals[kPoints];
        for (int t = own.x; t < own.y; ++t) {
            const PairedTile& tile = static_cast<const PairedTile*>(pass.tiles)[t];
            __syncthreads();
            for (unsigned i = threadIdx.x; i < kWords; i += blockDim.x)
                weights[i] = reinterpret_cast<const float4*>(pass.words)[std::size_t{kWords} * t + i];
            Vec3<Turns> places[kPoints];
            float2 columns[kPoints][PairedTile::kQ];
#pragma unroll
            for (int point = 0; point < kPoints; ++point) {
                places[point] =
                    LatticeWave::locate(pass.points[min(pointOf(point), pass.count - 1)], tile.exponent);
#pragma unroll
                for (int q = 0; q < PairedTile::kQ; ++q)
                    columns[point][q] = cosineAndSineOf(tile.q[q], places[point]);
            }
            __syncthreads();
            Vec3f sums[kPoints];
#pragma unroll 1
            for (int p = 0; p < PairedTile::kP; ++p) {
                Vec3f ofCosine[kPoints], ofSine[kPoints];
#pragma unroll
                for (int q = 0; q < PairedTile::kQ; ++q) {
                    const float4* words = weights + 3 * (PairedTile::kQ * p + q);
                    const float4 a = words[0], b = words[1], c = words[2];
#pragma unroll
                    for (int point = 0; point < kPoints; ++point) {
                        ofCosine[point] += Vec3f{a.x, a.y, a.z} * columns[point][q].x;
                        ofSine[point] += Vec3f{a.w, b.x, b.y} * columns[point][q].x;
                        ofCosine[point] += Vec3f{b.z, b.w, c.x} * columns[point][q].y;
                        ofSine[point] += Vec3f{c.y, c.z, c.w} * columns[point][q].y;
                    }
                }
#pragma unroll
                for (int point = 0; point < kPoints; ++point) {
                    const float2 row = cosineAndSineOf(tile.p[p], places[point]);
                    sums[point] += ofCosine[point] * row.x;
                    sums[point] += ofSine[point] * row.y;
                }
            }
#pragma unroll
            for (int point = 0; point < kPoints; ++point) totals[point] += sums[point];
        }
#pragma unroll
        for (int i = 0; i < 3 * kPoints; ++i) {
            if (pointOf(i / 3) < pass.count) putTotal(pass, pointOf(i / 3), i % 3, totals[i / 3][i % 3]);
        }
    }
}

#if __CUDA_ARCH__ >= 800

/// A lane has a part in this many of its warp's points: those that are 8 apart. Two of them share each
/// product.
constexpr int kOwnPoints = 4 * kPairedPointsPerThread<true>;

/// The low bytes of the four halves of two words.
__device__ __forceinline__ unsigned lowBytesOf(unsigned first, unsigned second) {
    return __byte_perm(first, second, 0x6420);
}

/// On tensor cores: 16 points by 32 columns of bytes, times those columns for 8 results. The sums are
/// integers in the bits of floats.
__device__ __forceinline__ void addProductOfBytes(float (&sums)[4], const unsigned (&columns)[4],
                                                  unsigned low, unsigned high) {
    int bits[4];
    memcpy(bits, sums, sizeof bits);
    asm("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
        "{%0,%1,%2,%3};"
        : "+r"(bits[0]), "+r"(bits[1]), "+r"(bits[2]), "+r"(bits[3])
        : "r"(columns[0]), "r"(columns[1]), "r"(columns[2]), "r"(columns[3]), "r"(low), "r"(high));
    memcpy(sums, bits, sizeof bits);
}

/// The left operands of a band: 16 points by the cosines and sines of eight q. Each lane of a quad makes
/// those of every fourth q.
struct Columns {
    unsigned halves[kOwnPoints / 2][2][4];
    unsigned bytes[kOwnPoints / 2][2][4];  ///< The values, and then what their halves lack.

    /// Adding 1.5 times the right power of two leaves a number's nearest integer in its lowest byte.
    __device__ __forceinline__ Columns(const PairedTile& tile, const Vec3<Turns> (&places)[kOwnPoints]) {
        const auto restOf = [](float exact, float rounded) {
            return __float_as_uint(fmaf(exact - rounded, TensorScales::kOfRests, 0x1.8p23F));
        };
#pragma unroll
        for (int eightQ = 0; eightQ < 2; ++eightQ) {
            const PairedVector* own = tile.q + 8 * eightQ + threadIdx.x % 4;
            const PairedVector q[2] = {own[0], own[4]};
#pragma unroll
            for (int point = 0; point < kOwnPoints; ++point) {
                unsigned values[2], rests[2];
#pragma unroll
                for (int k = 0; k < 2; ++k) {
                    const float2 exact = cosineAndSineOf(q[k], places[point]);
                    const __half2 rounded = __float22half2_rn(exact);
                    const __half2 whole = __hfma2(rounded, __float2half2_rn(TensorScales::kOfValues),
                                                  __float2half2_rn(0x1.8p10F));
                    memcpy(&halves[point / 2][eightQ][2 * k + point % 2], &rounded, sizeof rounded);
                    memcpy(&values[k], &whole, sizeof whole);
                    rests[k] = __byte_perm(restOf(exact.x, __low2float(rounded)),
                                           restOf(exact.y, __high2float(rounded)), 0x5410);
                }
                bytes[point / 2][eightQ][point % 2] = lowBytesOf(values[0], values[1]);
                bytes[point / 2][eightQ][2 + point % 2] = lowBytesOf(rests[0], rests[1]);
            }
        }
    }
};

/// A warp's sums over one band, in the tile's unit. Each lane of a quad is left with those for every fourth
/// p. The product of bytes starts from a float whose last bit is worth TensorScales::kOfProducts, so the
/// product of halves can go on from its result. That offset is taken out at the end.
template <bool kIsCorrected>
__device__ __forceinline__ void addBand(const PairedTile& tile, const uint4* words,
                                        const Vec3<Turns> (&places)[kOwnPoints], Vec3f (&sums)[kOwnPoints]) {
    constexpr float kOffset = kIsCorrected ? 0x1.8p23F * TensorScales::kOfProducts : 0;
    const Columns columns(tile, places);
    const PairedVector* ownP = tile.p + threadIdx.x % 4;
    float rowSums[kOwnPoints] = {};
#pragma unroll 1
    for (int fourP = 0; fourP < PairedTile::kP / 4; ++fourP, words += 6 * kWarp, ownP += 4) {
        const PairedVector p = *ownP;
        float2 rows[kOwnPoints];
#pragma unroll
        for (int point = 0; point < kOwnPoints; ++point) {
            rows[point] = cosineAndSineOf(p, places[point]);
            rowSums[point] += rows[point].x + rows[point].y;
        }
#pragma unroll
        for (int axis = 0; axis < 3; ++axis) {
            const uint4 weights[2] = {__ldg(words + 2 * axis * kWarp), __ldg(words + (2 * axis + 1) * kWarp)};
#pragma unroll
            for (int two = 0; two < kOwnPoints / 2; ++two) {
                float products[4] = {kOffset, kOffset, kOffset, kOffset};
#pragma unroll
                for (int k = 0; k < (kIsCorrected ? 2 : 0); ++k)
                    addProductOfBytes(products, columns.bytes[two][k], weights[k].z, weights[k].w);
#pragma unroll
                for (int k = 0; k < 2; ++k)
                    addProductOfHalves(products, columns.halves[two][k], weights[k].x, weights[k].y);
#pragma unroll
                for (int k = 0; k < 2; ++k) {
                    const float2 row = rows[2 * two + k];
                    float& sum = sums[2 * two + k][axis];
                    sum = fmaf(products[2 * k + 1], row.y, fmaf(products[2 * k], row.x, sum));
                }
            }
        }
    }
#pragma unroll
    for (int point = 0; point < (kIsCorrected ? kOwnPoints : 0); ++point)
        sums[point] += Vec3f{-kOffset, -kOffset, -kOffset} * rowSums[point];
}

#endif

/// On tensor cores, from Ampere on. Three lanes of each quad keep the totals, an axis each.
__global__ void __launch_bounds__(kMaxPairedThreads)
    sumPairedOnTensors([[maybe_unused]] const TilePass pass) {
#if __CUDA_ARCH__ >= 800
    constexpr std::size_t kWordsOfTile = PairedTile::kP / 4 * 6 * kWarp;
    waitForKernelAhead();
    const unsigned lane = threadIdx.x % kWarp;
    const int ownAxis = lane % 4;
    const int2 own = ownTilesOf(pass);
    const unsigned warps = gridDim.x * (blockDim.x / kWarp);
    for (unsigned first = (blockIdx.x * (blockDim.x / kWarp) + threadIdx.x / kWarp) * 8 * kOwnPoints;
         first < pass.count; first += warps * 8 * kOwnPoints) {
        const auto pointOf = [&](int point) { return first + 8 * point + lane / 4; };
        Vec3<Turns> places[kOwnPoints];
        float totals[kOwnPoints] = {};
        for (int t = own.x, exponent = INT_MIN; t < own.y; ++t) {
            const PairedTile& tile = static_cast<const PairedTile*>(pass.tiles)[t];
            if (tile.exponent != exponent) {
                exponent = tile.exponent;
#pragma unroll
                for (int point = 0; point < kOwnPoints; ++point) {
                    const double* x = &pass.points[min(pointOf(point), pass.count - 1)].x;
                    const Turns fraction = fractionOf(x[ownAxis % 3], exponent);
#pragma unroll
                    for (int axis = 0; axis < 3; ++axis)
                        places[point][axis] = __shfl_sync(kAllLanes, fraction, axis, 4);
                }
            }
            const uint4* words = pass.words + kWordsOfTile * t + lane;
            Vec3f sums[kOwnPoints];
            if (tile.isWeak) {
                addBand<false>(tile, words, places, sums);
            } else {
                addBand<true>(tile, words, places, sums);
            }
#pragma unroll
            for (int point = 0; point < kOwnPoints; ++point) {
                // Each lane keeps half of the axes and trades the others, twice over.
                const Vec3f sum = sums[point];
                const bool isOdd = ownAxis % 2 == 1;
                const float xOrY =
                    (isOdd ? sum.y : sum.x) + __shfl_xor_sync(kAllLanes, isOdd ? sum.x : sum.y, 1);
                const float z = sum.z + __shfl_xor_sync(kAllLanes, sum.z, 1);
                const float ofQuad =
                    (ownAxis < 2 ? xOrY : z) + __shfl_xor_sync(kAllLanes, ownAxis < 2 ? z : xOrY, 2);
                totals[point] += __fmul_rn(ofQuad, tile.unit);
            }
        }
#pragma unroll
        for (int point = 0; point < kOwnPoints; ++point) {
            if (ownAxis < 3 && pointOf(point) < pass.count)
                putTotal(pass, pointOf(point), ownAxis, totals[point]);
        }
    }
#endif
}

}  // namespace

const void* pairedKernel(bool onTensors) {
    return reinterpret_cast<const void*>(onTensors ? sumPairedOnTensors : sumPaired);
}

}  // namespace gyro
