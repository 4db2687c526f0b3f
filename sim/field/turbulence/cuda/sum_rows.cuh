#pragma once

// How a pass ends, whichever kernel sums its tiles.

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
