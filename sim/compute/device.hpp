#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace gyro {

inline constexpr bool kCudaBuild = GYRO_WITH_CUDA != 0;

enum class Backend : std::uint8_t { Auto, Cuda, Cpu };

std::string_view nameOf(Backend backend);

/// Thrown out of long work when the device's interrupt asks for it.
class Interrupted : public std::exception {};

/// Where a simulation keeps its arrays and runs its loops. One thread drives a device at a time,
/// and it outlives all that was made on it.
class Device {
public:
    Device() = default;
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    virtual ~Device() = default;

    virtual Backend backend() const = 0;
    virtual std::string name() const = 0;
    /// Its number among the visible devices of its kind.
    virtual int ordinal() const { return 0; }
    virtual std::size_t availableBytes() const = 0;
    /// How many items of long work in double precision one launch may take, and stay far below a display's
    /// watchdog.
    virtual std::size_t maxHeavyItems() const = 0;
    /// A GPU's memory in use by all programs; on the CPU, this program's.
    virtual std::size_t usedBytes() const = 0;

    virtual void* allocate(std::size_t bytes) = 0;
    virtual void release(void* memory) noexcept = 0;
    virtual void upload(void* to, const void* from, std::size_t bytes) = 0;
    virtual void download(void* to, const void* from, std::size_t bytes) = 0;

    virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
    virtual void zero(void* memory, std::size_t bytes) = 0;
    /// What all Buffers on this device hold at present.
    std::atomic<std::size_t> bytesInBuffers = 0;

    /// Waits for all work given so far.
    virtual void finish() = 0;

    /// Long work asks `interrupt` between slices, and is abandoned when it answers true.
    void setInterrupt(std::function<bool()> interrupt) { interrupt_ = std::move(interrupt); }
    /// While one of these lives, no work is abandoned.
    class Uninterrupted {
    public:
        explicit Uninterrupted(Device& device)
            : device_(device), held_(std::exchange(device.interrupt_, {})) {}
        Uninterrupted(const Uninterrupted&) = delete;
        Uninterrupted& operator=(const Uninterrupted&) = delete;
        ~Uninterrupted() { device_.interrupt_ = std::move(held_); }

    private:
        Device& device_;
        std::function<bool()> held_;
    };
    bool isInterrupted() const { return interrupt_ && interrupt_(); }
    void throwIfInterrupted() const {
        if (isInterrupted()) throw Interrupted();
    }

    /// Hears how far a long task has come, from 0 to 1. It may throw Interrupted to cancel the task.
    using ProgressSink = std::function<void(std::string_view task, double done)>;
    void setProgressSink(ProgressSink sink) { progress_ = std::move(sink); }
    void reportProgress(std::string_view task, double done) const {
        if (progress_) progress_(task, done);
    }

private:
    std::function<bool()> interrupt_;
    ProgressSink progress_;
};

/// Why the CUDA back end cannot run here; empty if it can.
std::string whyNoCuda();

/// `threads` is for the CPU back end; 0 takes every core. `gpu` counts round the visible GPUs.
std::unique_ptr<Device> openDevice(Backend backend, int threads = 0, int gpu = 0);

}  // namespace gyro
