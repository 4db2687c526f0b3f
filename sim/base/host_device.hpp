#pragma once

/// Marks physics that is written once and compiled for both back ends.
#ifdef __CUDACC__
#define GYRO_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define GYRO_HOST_DEVICE inline
#endif

/// Before a short loop whose indices should all become constants, so that its arrays stay in registers.
#if defined(__CUDA_ARCH__)
#define GYRO_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define GYRO_UNROLL
#else
#define GYRO_UNROLL _Pragma("GCC unroll 40")
#endif

/// Before a loop that should stay a loop.
#if defined(__CUDA_ARCH__)
#define GYRO_KEEP_ROLLED _Pragma("unroll 1")
#else
#define GYRO_KEEP_ROLLED
#endif

namespace gyro {

/// The threads of a GPU that run in step.
inline constexpr unsigned kWarp = 32;
inline constexpr unsigned kAllLanes = 0xFFFF'FFFF;  ///< Of a warp, as a mask.

}  // namespace gyro
