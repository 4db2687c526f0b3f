#pragma once

#include <utility>

#include "sim/compute/cuda_device.hpp"

namespace gyro {

/// Owns a texture object. The memory under it must outlive it.
class CudaTexture {
public:
    CudaTexture() = default;
    CudaTexture(const cudaResourceDesc& resource, const cudaTextureDesc& sampling) {
        checkCuda(cudaCreateTextureObject(&handle_, &resource, &sampling, nullptr), "making a texture");
    }
    CudaTexture(CudaTexture&& other) noexcept : handle_(std::exchange(other.handle_, 0)) {}
    CudaTexture& operator=(CudaTexture&& other) noexcept {
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~CudaTexture() {
        if (handle_ == 0) return;
        cudaDeviceSynchronize();  // A kernel may still be reading it.
        cudaDestroyTextureObject(handle_);
    }

    static constexpr cudaChannelFormatDesc kFourWords{32, 32, 32, 32, cudaChannelFormatKindUnsigned};

    /// A 1D texture over plain memory, in texels of 16 bytes.
    static CudaTexture over(void* memory, std::size_t texels) {
        cudaResourceDesc resource{};
        resource.resType = cudaResourceTypeLinear;
        resource.res.linear.devPtr = memory;
        resource.res.linear.desc = kFourWords;
        resource.res.linear.sizeInBytes = 16 * texels;
        return {resource, {}};
    }

    /// The most texels that over() takes on this GPU.
    static std::size_t longest() {
        std::size_t texels = 0;
        checkCuda(cudaDeviceGetTexture1DLinearMaxWidth(&texels, &kFourWords, 0), "reporting its limits");
        return texels;
    }

    cudaTextureObject_t handle() const { return handle_; }

private:
    cudaTextureObject_t handle_ = 0;
};

}  // namespace gyro
