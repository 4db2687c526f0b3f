#include "sim/compute/cpu_device.hpp"

#include <cstring>
#include <new>

#include "sim/base/error.hpp"
#include "sim/base/platform.hpp"
#include "sim/base/text.hpp"

namespace gyro {
namespace {

constexpr std::align_val_t kCacheLine{64};

}  // namespace

std::string CpuDevice::name() const {
    return platform::processorName();
}

std::size_t CpuDevice::availableBytes() const {
    return platform::availableMemory();
}

std::size_t CpuDevice::maxHeavyItems() const {
    return 8192 * static_cast<std::size_t>(options().threads);
}

std::size_t CpuDevice::usedBytes() const {
    return platform::residentMemory();
}

void* CpuDevice::allocate(std::size_t bytes) {
    void* memory = ::operator new(bytes, kCacheLine, std::nothrow);
    if (memory == nullptr) throw InputError("this machine has no {} of memory left.", formatBytes(bytes));
    return memory;
}

void CpuDevice::release(void* memory) noexcept {
    ::operator delete(memory, kCacheLine);
}

void CpuDevice::upload(void* to, const void* from, std::size_t bytes) {
    std::memcpy(to, from, bytes);
}

void CpuDevice::zero(void* memory, std::size_t bytes) {
    if (bytes > 0) std::memset(memory, 0, bytes);
}

void CpuDevice::configure(CpuOptions options) {
    const int threads = options.threads > 0 ? options.threads : platform::usableCores();
    if (!pool_ || pool_->threads() != threads) pool_ = std::make_unique<ThreadPool>(threads);
    lanes_ = options.lanes;
}

}  // namespace gyro
