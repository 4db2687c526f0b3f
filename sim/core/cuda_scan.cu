#include <cub/device/device_scan.cuh>

#include "sim/core/cuda_device.hpp"
#include "sim/core/scan.hpp"

namespace gyro {

void scanOnGpu(Device& device, std::uint64_t* values, std::size_t count, Buffer<std::byte>& scratch) {
    const cudaStream_t stream = dynamic_cast<CudaDevice&>(device).stream();
    std::size_t bytes = 0;
    checkCuda(cub::DeviceScan::ExclusiveSum(nullptr, bytes, values, values, count, stream), "scanning");
    if (bytes > scratch.size()) scratch = Buffer<std::byte>(device, 2 * bytes);
    checkCuda(cub::DeviceScan::ExclusiveSum(scratch.data(), bytes, values, values, count, stream),
              "scanning");
}

}  // namespace gyro
