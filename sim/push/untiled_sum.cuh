// The sum of waves for many particles, on a card whose tensor cores work in double precision.
//
// The phases are a matrix product. They are long enough for all waves to share one period, which saves the
// work of going from tile to tile. So the sum rounds differently from those in wave_sums.cuh.

#pragma once

#include "sim/push/wave_sums.cuh"

namespace gyro {

/// In each quad of lanes, three hold an axis of the quad's four points, and the fourth a 1 for the waves' own
/// phases. The product leaves each lane with those points in two of every eight waves.
class OnTensors : public ParticlePerThread {
public:
    /// The first compute capability that has the product.
    static constexpr int kArchitecture = 90;

    struct Board {
        /// The padding puts the axes into different banks.
        struct alignas(16) Axis {
            double ofQuad[kMostThreads / kSharers][kSharers], padding[2];
        };

        uint4 words[InlineWaves::kMostInShared * sizeof(FreeWave) / sizeof(uint4)];
        Axis places[kSharers];
    };

    __device__ OnTensors(const InlineWaves& waves, Board& board) : waves_(waves.untiled), board_(board) {
        board.places[3].ofQuad[threadIdx.x / kSharers][threadIdx.x % kSharers] = 1;
        copyToShared(board.words, waves_.waves, waves_.count);
    }

    __device__ __forceinline__ Vec3f at(Vec3d x) const {
        const unsigned quad = threadIdx.x / kSharers;
        const unsigned sharer = threadIdx.x % kSharers;
        __syncwarp();
#pragma unroll
        for (int axis = 0; axis < 3; ++axis) {
            const double periods = x[axis] * waves_.periodsPerMetre;
            board_.places[axis].ofQuad[quad][sharer] = periods - rint(periods);
        }
        __syncwarp();
        double places[kSharers];
#pragma unroll
        for (int j = 0; j < kSharers; ++j) places[j] = board_.places[sharer].ofQuad[quad][j];

        // Each quad supplies the four numbers of one wave, as a column of the product.
        const unsigned column = quad % (kWarp / kSharers);
        const FreeWave* supplied =
            reinterpret_cast<const FreeWave*>(board_.words) + column / 2 + column % 2 * kSharers;
        const FreeWave* own = reinterpret_cast<const FreeWave*>(board_.words) + sharer;
        Vec3f sums[kSharers];
#pragma unroll 2
        for (int first = 0; first < waves_.count; first += UntiledWaves::kMultiple) {
            const double factor = reinterpret_cast<const double*>(supplied + first)[sharer];
#pragma unroll
            for (int j = 0; j < kSharers; j += 2) {
                double phases[4] = {};
                multiply(phases, places[j], places[j + 1], factor);
#pragma unroll
                for (int k = 0; k < 4; ++k) {
                    const float4 b = *reinterpret_cast<const float4*>(&own[first + k % 2 * kSharers].b);
                    addWave(sums[j + k / 2], {b.x, b.y, b.z}, angleOf(phases[k]));
                }
            }
        }
        swapIf<1>(sums, sharer);
        swapIf<2>(sums, sharer);
        return gathered(sums);
    }

private:
    __device__ __forceinline__ static void multiply([[maybe_unused]] double (&phases)[4],
                                                    [[maybe_unused]] double one,
                                                    [[maybe_unused]] double other,
                                                    [[maybe_unused]] double factor) {
#if __CUDA_ARCH__ >= 900
        asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%7,%7,%7,%7};"
            : "=d"(phases[0]), "=d"(phases[1]), "=d"(phases[2]), "=d"(phases[3])
            : "d"(one), "d"(other), "d"(factor), "d"(0.0));
#endif
    }

    /// As hardwareAngle(), from the fraction of a turn that UntiledWaves::kAlignsFraction leaves in the last
    /// bits.
    __device__ __forceinline__ static float angleOf(double phase) {
        unsigned bits = 0;  // The compiler would mask them and set the exponent in two instructions.
        asm("lop3.b32 %0, %1, 0x7FFFFF, 0x3F800000, 0xEA;" : "=r"(bits) : "r"(__double2loint(phase)));
        return __uint_as_float(bits) * kRadiansPerTurn;
    }

    /// Swaps the entries whose numbers differ by `kBit`, if `sharer` has that bit.
    template <int kBit>
    __device__ __forceinline__ static void swapIf(Vec3f (&sums)[kSharers], unsigned sharer) {
        const Vec3f old[kSharers] = {sums[0], sums[1], sums[2], sums[3]};
#pragma unroll
        for (int j = 0; j < kSharers; ++j) {
#pragma unroll
            for (int axis = 0; axis < 3; ++axis)
                sums[j][axis] = (sharer & kBit) != 0 ? old[j ^ kBit][axis] : old[j][axis];
        }
    }

    const UntiledWaves& waves_;
    Board& board_;
};

}  // namespace gyro
