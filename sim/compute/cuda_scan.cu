#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "sim/compute/cuda_device.hpp"
#include "sim/compute/scan.hpp"
#include "sim/compute/sort.hpp"

namespace gyro {

void scanOnGpu(Device& device, std::uint64_t* values, std::size_t count, Buffer<std::byte>& scratch) {
    const cudaStream_t stream = dynamic_cast<CudaDevice&>(device).stream();
    std::size_t bytes = 0;
    checkCuda(cub::DeviceScan::ExclusiveSum(nullptr, bytes, values, values, count, stream), "scanning");
    if (bytes > scratch.size()) scratch = Buffer<std::byte>(device, 2 * bytes);
    checkCuda(cub::DeviceScan::ExclusiveSum(scratch.data(), bytes, values, values, count, stream),
              "scanning");
}

void sortOnGpu(Device& device, Buffer<std::uint64_t>& keys, Buffer<std::byte>& scratch) {
    const cudaStream_t stream = dynamic_cast<CudaDevice&>(device).stream();
    const auto count = static_cast<unsigned>(keys.size());
    std::size_t bytes = 0;
    const auto sort = [&](void* memory, std::uint64_t* to) {
        checkCuda(cub::DeviceRadixSort::SortKeys(memory, bytes, keys.data(), to, count, 32, 64, stream),
                  "sorting");
    };
    sort(nullptr, nullptr);
    scratch.reserve(device, keys.bytes() + bytes);
    sort(scratch.data() + keys.bytes(), reinterpret_cast<std::uint64_t*>(scratch.data()));
    device.copy(keys.data(), scratch.data(), keys.bytes());
}

}  // namespace gyro
