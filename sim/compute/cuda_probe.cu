#include "sim/compute/cuda_device.hpp"

namespace gyro {
namespace {

__global__ void emptyKernel() {}

}  // namespace

cudaError_t probeKernelImage() {
    cudaFuncAttributes attributes{};
    return cudaFuncGetAttributes(&attributes, emptyKernel);
}

}  // namespace gyro
