// The mode sum on tensor cores, for Ampere and later. Its portable twin is in sum_tiles.cuh.
//
// That kernel spends more instructions on a wave than fit in the time of its cosine. Here the phases and the
// weighted sum are matrix products, which leaves about five, so some cosines can go to a polynomial in the
// slots that are now free. The limit is still instruction issue, which waits while a product reads its
// registers.
//
// Phases. A coordinate is cut into small whole digits and a rest, which halves hold exactly. The host has
// multiplied each digit's worth by k and dropped whole turns, so the products add up to a small angle at any
// distance. It is in radians, as the hardware cosine's argument is. In each quad of lanes, three hold an axis
// each and the fourth a 1 for the wave's own phase.
//
// The sum. Cosines rounded to halves would cost 2e-4. They are rounded to 16-bit integers instead, whose two
// bytes meet the two of an amplitude in an integer product. That leaves each lane with the sum for its own
// axis.

#include <cuda_fp16.h>

#include "sim/base/constants.hpp"
#include "sim/field/turbulence/cuda/sum_rows.cuh"
#include "sim/field/turbulence/tensor_waves.hpp"

namespace gyro {
namespace {

#if __CUDA_ARCH__ >= 800

/// 16 points by the 32 bytes of 16 cosines, times the amplitudes' bytes.
__device__ __forceinline__ void addWaves(int (&sums)[4], const unsigned (&cosines)[4], uint2 amplitudes) {
    asm("mma.sync.aligned.m16n8k32.row.col.s32.u8.s8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
        "{%0,%1,%2,%3};"
        : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
        : "r"(cosines[0]), "r"(cosines[1]), "r"(cosines[2]), "r"(cosines[3]), "r"(amplitudes.x),
          "r"(amplitudes.y));
}

/// Added to 2^23, a number is rounded to a whole one in the low bits.
constexpr float kZeroInLowBits = 0x1p23F + kCosineZero;

__device__ __forceinline__ unsigned cosineByHardware(float radians) {
    return __float_as_uint(fmaf(__cosf(radians), kCosineUnit, kZeroInLowBits));
}

/// kCosineUnit (2 cos²(φ/2) - 1), with a cubic for the half angle that was fitted by least squares.
__device__ __forceinline__ unsigned cosineByPolynomial(float radians) {
    constexpr float kRoundsToWhole = 0x1.8p23F, kTurnsPerRadian = 1 / kRadiansPerTurn;
    const float turns =
        fmaf(radians, kTurnsPerRadian, kRoundsToWhole - fmaf(radians, kTurnsPerRadian, kRoundsToWhole));
    const float y = turns * turns;
    const float half = fmaf(fmaf(fmaf(-320.65797F, y, 1036.74201F), y, -1263.19824F), y, 255.991854F);
    return __float_as_uint(fmaf(half, half, kZeroInLowBits - kCosineUnit));
}

__device__ __forceinline__ unsigned wordOfHalves(__half low, __half high) {
    return __half_as_ushort(low) | static_cast<unsigned>(__half_as_ushort(high)) << 16;
}

/// A half and what it leaves over, which together keep 22 bits.
__device__ __forceinline__ __half2 inTwoHalves(float value) {
    const __half high = __float2half_rn(value);
    return {high, __float2half_rn(value - __half2float(high))};
}

/// What a lane holds of 16 points, of which it has a part in two.
template <bool OnLattice>
struct PointRows {
    static constexpr int kProducts = OnLattice ? 1 : 4;

    unsigned columns[kProducts][4];
    int sums[4];
    float totals[2] = {};

    /// `place` is a coordinate in units of the last digit.
    __device__ __forceinline__ void cut(int point, double place, bool isAxis) {
        const double whole = rint(place);
        const __half2 rest =
            inTwoHalves(isAxis ? static_cast<float>((place - whole) * (OnLattice ? kTwoPi : 1)) : 1);
        auto left = static_cast<unsigned long long>(static_cast<long long>(whole));
        const auto nextDigit = [&left](int bits) {
            const int middle = 1 << (bits - 1);
            const auto digit = static_cast<int>((left + middle) % (2 * middle)) - middle;
            left = (left + middle) >> bits;
            return digit;
        };
        if constexpr (OnLattice) {
            const __half2 digit =
                inTwoHalves(static_cast<float>(nextDigit(kLatticeDigitBits)) * kRadiansPerTurn);
            columns[0][point] = wordOfHalves(rest.x, isAxis ? rest.y : rest.x);
            columns[0][2 + point] = wordOfHalves(digit.x, digit.y);
        } else {
            columns[0][point] = wordOfHalves(rest.x, rest.x);
            columns[0][2 + point] = wordOfHalves(rest.y, rest.y);
#pragma unroll
            for (int i = 0; i < kFreeDigits; ++i) {
                const __half digit = __int2half_rn(nextDigit(kFreeDigitBits));
                columns[1 + i / 2][i % 2 * 2 + point] = wordOfHalves(digit, digit);
            }
        }
    }
};

/// What a lane holds of 16 waves.
template <bool OnLattice>
struct WaveGroup {
    static constexpr int kProducts = PointRows<OnLattice>::kProducts;
    static constexpr int kWordsOf16Bytes = (2 * kProducts + 1) * kWarp / 2;

    uint2 coefficients[2][kProducts];
    uint2 amplitudes;

    __device__ __forceinline__ WaveGroup(const uint4* words, unsigned lane) {
        const auto* pairs = reinterpret_cast<const uint2*>(words);
#pragma unroll
        for (int i = 0; i < (OnLattice ? 2 : 4); ++i) {
            if constexpr (OnLattice) {
                coefficients[i][0] = __ldg(pairs + i * kWarp + lane);
            } else {
                const uint4 two = __ldg(words + i * kWarp + lane);
                coefficients[i / 2][i % 2 * 2] = {two.x, two.y};
                coefficients[i / 2][i % 2 * 2 + 1] = {two.z, two.w};
            }
        }
        amplitudes = __ldg(pairs + 2 * kProducts * kWarp + lane);
    }

    /// With `mixes`, every fourth wave takes the polynomial; more and fewer are both slower. Off the lattice,
    /// the products leave no slots free for it.
    __device__ __forceinline__ void addTo(PointRows<OnLattice>& rows, bool mixes) const {
        unsigned cosines[4];
#pragma unroll
        for (int eight = 0; eight < 2; ++eight) {
            float phases[4] = {};
#pragma unroll
            for (int i = 0; i < kProducts; ++i)
                addProductOfHalves(phases, rows.columns[i], coefficients[eight][i].x,
                                   coefficients[eight][i].y);
#pragma unroll
            for (int point = 0; point < 2; ++point) {
                const float odd = phases[2 * point + 1];
                const unsigned second = mixes && eight == 1 ? cosineByPolynomial(odd) : cosineByHardware(odd);
                cosines[2 * eight + point] = __byte_perm(cosineByHardware(phases[2 * point]), second, 0x5410);
            }
        }
        addWaves(rows.sums, cosines, amplitudes);
    }
};

#endif

/// The bounds trade a few registers for one more warp on each scheduler.
template <bool OnLattice>
__global__ void __launch_bounds__(OnLattice ? kMaxTensorThreads : 768, 1)
    sumOnTensors([[maybe_unused]] const TilePass pass) {
#if __CUDA_ARCH__ >= 800
    using Rows = PointRows<OnLattice>;
    using Group = WaveGroup<OnLattice>;
    constexpr int kSixteens = 2 * kTensorPointsPerThread<OnLattice>;
    waitForKernelAhead();
    const unsigned lane = threadIdx.x % kWarp;
    const int axis = lane % 4;
    const int firstTile = pass.rows != nullptr ? blockIdx.y : 0;
    const int endTile = pass.rows != nullptr ? firstTile + 1 : pass.tileCount;
    const unsigned warps = gridDim.x * (blockDim.x / kWarp);

    for (unsigned first = (blockIdx.x * (blockDim.x / kWarp) + threadIdx.x / kWarp) * 16 * kSixteens;
         first < pass.count; first += warps * 16 * kSixteens) {
        const auto pointOf = [&](int p) { return first + 8 * p + lane / 4; };
        Rows rows[kSixteens];
        int exponent = INT_MIN;
        for (int t = firstTile; t < endTile; ++t) {
            const TensorTile& tile = static_cast<const TensorTile*>(pass.tiles)[t];
            if (tile.exponent != exponent) {
                exponent = tile.exponent;
                const double digitsPerMetre = ldexp(1.0, exponent);
#pragma unroll
                for (int p = 0; p < 2 * kSixteens; ++p) {
                    const double* point = &pass.points[min(pointOf(p), pass.count - 1)].x;
                    rows[p / 2].cut(p % 2, axis < 3 ? point[axis] * digitsPerMetre : 0, axis < 3);
                }
            }
            const int offset = (&tile.offset.x)[axis % 3];
#pragma unroll
            for (Rows& some : rows) {
                some.sums[0] = some.sums[2] = 0;
                some.sums[1] = some.sums[3] = -offset;
            }
            const uint4* words =
                pass.words + static_cast<std::size_t>(tile.firstGroup) * Group::kWordsOf16Bytes;
            const auto addGroup = [&](int index, bool mixes) {
                const Group group(words + index * Group::kWordsOf16Bytes, lane);
#pragma unroll
                for (Rows& some : rows) group.addTo(some, mixes);
            };
            if (tile.groups == kWavesPerTile / kWavesPerGroup) {
#pragma unroll
                for (int index = 0; index < kWavesPerTile / kWavesPerGroup; ++index)
                    addGroup(index, OnLattice);
            } else {
#pragma unroll 1
                for (int index = 0; index < tile.groups; ++index) addGroup(index, false);
            }
#pragma unroll
            for (int p = 0; p < 2 * kSixteens; ++p) {
                const int* sums = rows[p / 2].sums + p % 2 * 2;
                rows[p / 2].totals[p % 2] +=
                    __fmul_rn(static_cast<float>(256 * sums[0] + sums[1]), tile.unit);
            }
        }
#pragma unroll
        for (int p = 0; p < 2 * kSixteens; ++p) {
            if (axis == 3 || pointOf(p) >= pass.count) break;
            putTotal(pass, pointOf(p), axis, rows[p / 2].totals[p % 2]);
        }
    }
#endif
}

}  // namespace

const void* tensorKernel(bool onLattice) {
    return reinterpret_cast<const void*>(onLattice ? sumOnTensors<true> : sumOnTensors<false>);
}

}  // namespace gyro
