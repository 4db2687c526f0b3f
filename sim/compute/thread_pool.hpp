#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace gyro {

/// Parallel loops for the CPU back end. It stands in for OpenMP, whose idle threads spin against a
/// software renderer on the same cores and whose runtime ThreadSanitizer cannot follow.
class ThreadPool {
public:
    using Body = std::function<void(std::size_t begin, std::size_t end)>;

    /// `threads` counts the caller.
    explicit ThreadPool(int threads);

    /// Covers [0, count) in chunks of `grain` and returns when all are done. `body` must not throw.
    void run(std::size_t count, std::size_t grain, const Body& body);

    int threads() const { return static_cast<int>(workers_.size()) + 1; }

private:
    struct Loop {
        std::size_t count, grain;
        const Body* body;
        std::atomic<std::size_t> next = 0;

        void drain();
    };

    void serve(const std::stop_token& stop);

    std::mutex mutex_;
    std::condition_variable_any started_;
    std::condition_variable finished_;
    Loop* loop_ = nullptr;
    std::uint64_t loopNumber_ = 0;
    int busy_ = 0;
    std::vector<std::jthread> workers_;  // Last, so that they stop before the rest is destroyed.
};

}  // namespace gyro
