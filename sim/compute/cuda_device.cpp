#include "sim/compute/cuda_device.hpp"

#include <cstring>

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"

namespace gyro {
namespace {

constexpr std::size_t kMailboxBytes = 4096;

}  // namespace

void checkCuda(cudaError_t status, std::string_view doing) {
    if (status == cudaSuccess) return;
    cudaGetLastError();  // Clears it, so that a later launch is not blamed.
    throw GpuFailure("the GPU failed while {}: {}.", doing, cudaGetErrorString(status));
}

CudaStream makeStream(bool urgent) {
    int lowest = 0;
    int highest = 0;
    checkCuda(cudaDeviceGetStreamPriorityRange(&lowest, &highest), "starting");
    cudaStream_t stream = nullptr;
    checkCuda(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, urgent ? highest : lowest),
              "starting");
    return CudaStream(stream);
}

PinnedMemory makePinned(std::size_t bytes) {
    void* memory = nullptr;
    checkCuda(cudaMallocHost(&memory, bytes), "making room for a copy through the host");
    return PinnedMemory(memory);
}

void CudaDevice::select(int index) {
    if (int count = 0; index > 0 && cudaGetDeviceCount(&count) == cudaSuccess && count > 0)
        cudaSetDevice(index % count);
}

std::string CudaDevice::whyUnusable() {
    int driver = 0;
    if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
        return "there is no NVIDIA GPU to use, as no NVIDIA driver is installed";
    }
    int count = 0;
    cudaError_t status = cudaGetDeviceCount(&count);
    if (status == cudaSuccess) status = probeKernelImage();
    cudaGetLastError();
    switch (status) {
        case cudaSuccess: return {};
        case cudaErrorNoDevice: return "no NVIDIA GPU was found";
        case cudaErrorInsufficientDriver:
            return fmt::format("the NVIDIA driver supports CUDA {}.{} and this build needs CUDA {}",
                               driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000);
        case cudaErrorNoKernelImageForDevice:
        case cudaErrorInvalidDeviceFunction: return "this build has no code for this GPU's generation";
        default: return fmt::format("the GPU cannot be used ({})", cudaGetErrorString(status));
    }
}

CudaDevice::CudaDevice() : stream_(makeStream(false)), mailbox_(makePinned(kMailboxBytes)) {
    checkCuda(cudaGetDevice(&ordinal_), "starting");
    checkCuda(cudaGetDeviceProperties(&properties_, ordinal_), "starting");
    // By default the driver reserves 1 KiB of stack for every resident thread: 264 MiB on an H100.
    // It raises this limit by itself for a kernel that needs more.
    checkCuda(cudaDeviceSetLimit(cudaLimitStackSize, 64), "starting");
}

std::size_t CudaDevice::availableBytes() const {
    std::size_t available = 0;
    std::size_t total = 0;
    checkCuda(cudaMemGetInfo(&available, &total), "reporting its memory");
    return available;
}

int doubleSlowdown() {
    int ordinal = 0;
    int slowdown = 0;
    checkCuda(cudaGetDevice(&ordinal), "asking for the GPU's speed");
    checkCuda(cudaDeviceGetAttribute(&slowdown, cudaDevAttrSingleToDoublePrecisionPerfRatio, ordinal),
              "asking for the GPU's speed");
    return slowdown;
}

std::size_t CudaDevice::maxHeavyItems() const {
    return static_cast<std::size_t>(properties().multiProcessorCount) * 16384 /
           static_cast<std::size_t>(std::clamp(doubleSlowdown(), 2, 64));
}

std::size_t CudaDevice::usedBytes() const {
    return properties_.totalGlobalMem - availableBytes();
}

void* CudaDevice::allocate(std::size_t bytes) {
    void* memory = nullptr;
    const cudaError_t status = cudaMalloc(&memory, bytes);
    if (status == cudaErrorMemoryAllocation) {
        cudaGetLastError();
        throw GpuOutOfMemory("this GPU has no {} of memory left.", formatBytes(bytes));
    }
    checkCuda(status, "allocating memory");
    return memory;
}

void CudaDevice::release(void* memory) noexcept {
    cudaFree(memory);
}

void CudaDevice::upload(void* to, const void* from, std::size_t bytes) {
    checkCuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, stream()), "receiving data");
    finish();
}

void CudaDevice::download(void* to, const void* from, std::size_t bytes) {
    // A copy to pageable memory would wait inside the driver, where it can hold up the window's calls.
    // So the wait comes first, unless the bytes fit into the pinned mailbox.
    const bool isSmall = bytes > 0 && bytes <= kMailboxBytes;
    if (!isSmall) finish();
    checkCuda(cudaMemcpyAsync(isSmall ? mailbox_.get() : to, from, bytes, cudaMemcpyDeviceToHost, stream()),
              "returning data");
    finish();
    if (isSmall) std::memcpy(to, mailbox_.get(), bytes);
}

void CudaDevice::copy(void* to, const void* from, std::size_t bytes) {
    checkCuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream()), "copying");
}

void CudaDevice::zero(void* memory, std::size_t bytes) {
    checkCuda(cudaMemsetAsync(memory, 0, bytes, stream()), "clearing memory");
}

void CudaDevice::finish() {
    checkCuda(cudaStreamSynchronize(stream()), "running a kernel");
}

}  // namespace gyro
