#pragma once

// What the kernels that sum tiles share, above all how a pass ends.

#include "sim/field/turbulence/cuda/kernels.hpp"

namespace gyro {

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

/// Hands on one component of what a thread has summed for a point.
__device__ inline void putTotal(const TilePass& pass, unsigned point, int axis, float total) {
    if (pass.rows != nullptr) {
        static_cast<float*>(pass.rows)[3 * (std::size_t{blockIdx.y} * pass.count + point) + axis] = total;
    } else {
        double& b = (&pass.field[point].x)[axis];
        b = finishTotal(pass, total, b);
    }
}

#if __CUDA_ARCH__ >= 800
/// On tensor cores: 16 points by 16 columns of halves, times those columns for 8 results.
__device__ __forceinline__ void addProductOfHalves(float (&sums)[4], const unsigned (&columns)[4],
                                                   unsigned low, unsigned high) {
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
        "{%0,%1,%2,%3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(columns[0]), "r"(columns[1]), "r"(columns[2]), "r"(columns[3]), "r"(low), "r"(high));
}
#endif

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
