#pragma once

#include "sim/compute/device.hpp"
#include "sim/compute/thread_pool.hpp"

namespace gyro {

/// How the CPU back end uses the processor. Neither choice changes a bit of any result.
struct CpuOptions {
    int threads = 0;  ///< 0: every core.
    int lanes = 0;    ///< Floats in a vector; 0: the widest.

    bool operator==(const CpuOptions&) const = default;
};

class CpuDevice : public Device {
public:
    explicit CpuDevice(int threads) { configure({.threads = threads}); }

    Backend backend() const override { return Backend::Cpu; }
    std::string name() const override;
    std::size_t availableBytes() const override;
    std::size_t maxHeavyItems() const override;
    std::size_t usedBytes() const override;
    void* allocate(std::size_t bytes) override;
    void release(void* memory) noexcept override;
    void upload(void* to, const void* from, std::size_t bytes) override;
    void download(void* to, const void* from, std::size_t bytes) override { upload(to, from, bytes); }
    void copy(void* to, const void* from, std::size_t bytes) override { upload(to, from, bytes); }
    void zero(void* memory, std::size_t bytes) override;
    void finish() override {}

    void configure(CpuOptions options);
    CpuOptions options() const { return {pool_->threads(), lanes_}; }
    ThreadPool& pool() { return *pool_; }

private:
    std::unique_ptr<ThreadPool> pool_;
    int lanes_ = 0;
};

}  // namespace gyro
