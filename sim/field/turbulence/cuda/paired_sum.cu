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

/// A warp's sums over one band, in the tile's unit. The left operands are 16 points by the cosines and sines
/// of eight q. Each lane of a quad makes those of every fourth q, and is left with the sums for every fourth
/// p. A float is a high and a low half. The first product has the high ones, the second the weights' low
/// ones, and the third those of the cosines and sines.
template <int kProducts>
__device__ __forceinline__ void addBand(const PairedTile& tile, const uint4* words,
                                        const Vec3<Turns> (&places)[kOwnPoints], Vec3f (&sums)[kOwnPoints]) {
    const int inQuad = threadIdx.x % 4;
    unsigned high[kOwnPoints / 2][2][4], low[kOwnPoints / 2][2][4];
#pragma unroll
    for (int fourQ = 0; fourQ < PairedTile::kQ / 4; ++fourQ) {
        const PairedVector q = tile.q[4 * fourQ + inQuad];
#pragma unroll
        for (int point = 0; point < kOwnPoints; ++point) {
            const float2 exact = cosineAndSineOf(q, places[point]);
            const __half2 rounded = __float22half2_rn(exact);
            const __half2 rest =
                __floats2half2_rn(exact.x - __low2float(rounded), exact.y - __high2float(rounded));
            memcpy(&high[point / 2][fourQ / 2][2 * (fourQ % 2) + point % 2], &rounded, sizeof rounded);
            memcpy(&low[point / 2][fourQ / 2][2 * (fourQ % 2) + point % 2], &rest, sizeof rest);
        }
    }
#pragma unroll 1
    for (int fourP = 0; fourP < PairedTile::kP / 4; ++fourP) {
        float products[3][kOwnPoints / 2][4] = {};
#pragma unroll
        for (int i = 0; i < 6; ++i) {
            const int axis = i % 3, eightQ = i / 3;
            const uint4 weights = __ldg(words + ((3 * fourP + axis) * 2 + eightQ) * kWarp);
#pragma unroll
            for (int two = 0; two < kOwnPoints / 2; ++two) {
                addProductOfHalves(products[axis][two], high[two][eightQ], weights.x, weights.y);
                if (kProducts > 1)
                    addProductOfHalves(products[axis][two], high[two][eightQ], weights.z, weights.w);
                if (kProducts > 2)
                    addProductOfHalves(products[axis][two], low[two][eightQ], weights.x, weights.y);
            }
        }
        const PairedVector p = tile.p[4 * fourP + inQuad];
#pragma unroll
        for (int point = 0; point < kOwnPoints; ++point) {
            const float2 row = cosineAndSineOf(p, places[point]);
#pragma unroll
            for (int axis = 0; axis < 3; ++axis) {
                const float* own = products[axis][point / 2] + 2 * (point % 2);
                sums[point][axis] = fmaf(own[1], row.y, fmaf(own[0], row.x, sums[point][axis]));
            }
        }
    }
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
            if (tile.products == 3) addBand<3>(tile, words, places, sums);
            if (tile.products == 2) addBand<2>(tile, words, places, sums);
            if (tile.products == 1) addBand<1>(tile, words, places, sums);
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
