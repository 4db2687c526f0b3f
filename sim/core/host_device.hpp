#pragma once

/// Marks physics that is written once and compiled for both back ends.
#ifdef __CUDACC__
#define GYRO_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define GYRO_HOST_DEVICE inline
#endif
