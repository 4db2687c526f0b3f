#pragma once

/// Marks physics that is written once and compiled for both back ends.
#ifdef __CUDACC__
#define GYRO_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define GYRO_HOST_DEVICE inline
#endif

/// The same for a long function that many kernels call, so that it is compiled once and leaves their
/// registers alone.
#ifdef __CUDACC__
#define GYRO_OUT_OF_LINE __host__ __device__ __noinline__ inline
#else
#define GYRO_OUT_OF_LINE inline
#endif

/// Marks the body of a CPU's hot loop, into which all that it calls is inlined.
#ifdef __CUDACC__
#define GYRO_FLATTEN
#else
#define GYRO_FLATTEN [[gnu::flatten]]
#endif

/// Keeps a seldom used function out of such a body too.
#ifdef __CUDACC__
#define GYRO_SELDOM GYRO_OUT_OF_LINE
#else
#define GYRO_SELDOM [[gnu::noinline]] inline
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
