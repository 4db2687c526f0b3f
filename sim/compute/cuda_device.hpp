#pragma once

#include <cuda_runtime_api.h>

#include "sim/compute/device.hpp"

namespace gyro {

/// Turns a failed CUDA call into an error that says what was being done.
void checkCuda(cudaError_t status, std::string_view doing);

struct StreamDeleter {
    void operator()(cudaStream_t stream) const { cudaStreamDestroy(stream); }
};
using CudaStream = std::unique_ptr<CUstream_st, StreamDeleter>;

/// A stream that waits for no other. An urgent one goes ahead of the simulation's work.
CudaStream makeStream(bool urgent);

struct PinnedDeleter {
    void operator()(void* memory) const { cudaFreeHost(memory); }
};
using PinnedMemory = std::unique_ptr<void, PinnedDeleter>;

/// Host memory that the GPU copies to directly.
PinnedMemory makePinned(std::size_t bytes);

/// An NVIDIA GPU, with one stream for all of a simulation's work.
class CudaDevice final : public Device {
public:
    CudaDevice();

    /// For this thread, counted round the visible GPUs.
    static void select(int index);
    static std::string whyUnusable();

    Backend backend() const override { return Backend::Cuda; }
    std::string name() const override { return properties_.name; }
    int ordinal() const override { return ordinal_; }
    std::size_t availableBytes() const override;
    std::size_t maxHeavyItems() const override;
    std::size_t usedBytes() const override;
    void* allocate(std::size_t bytes) override;
    void release(void* memory) noexcept override;
    void upload(void* to, const void* from, std::size_t bytes) override;
    void download(void* to, const void* from, std::size_t bytes) override;
    void copy(void* to, const void* from, std::size_t bytes) override;
    void zero(void* memory, std::size_t bytes) override;
    void finish() override;

    cudaStream_t stream() const { return stream_.get(); }
    const cudaDeviceProp& properties() const { return properties_; }

    /// A launch whose shape the user can set names its kernel here, for factsOfLastKernel().
    template <typename Kernel>
    void noteKernel(Kernel* kernel) {
        lastKernel_ = reinterpret_cast<const void*>(kernel);
    }
    const void* lastKernel() const { return lastKernel_; }

private:
    int ordinal_ = 0;
    const void* lastKernel_ = nullptr;
    cudaDeviceProp properties_{};
    CudaStream stream_;
    PinnedMemory mailbox_;  ///< For the few bytes that a step waits for.
};

/// Of this thread's GPU, against single precision: 2 on an H100, and 64 on a GeForce.
int doubleSlowdown();

/// Whether this build holds machine code or PTX that the GPU can run.
cudaError_t probeKernelImage();

}  // namespace gyro
