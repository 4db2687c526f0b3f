#pragma once

#include <chrono>
#include <cstdint>

namespace gyro {

class Stopwatch {
public:
    double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

    /// Starts again, and returns the time until now.
    double lap() {
        const Clock::time_point previous = start_;
        start_ = Clock::now();
        return std::chrono::duration<double>(start_ - previous).count();
    }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start_ = Clock::now();
};

/// Events a second, averaged over about the last second.
class RateMeter {
public:
    void tick(std::int64_t events = 1) {
        events_ += static_cast<double>(events);
        if (since_.seconds() < 1) return;
        rate_ = events_ / since_.lap();
        events_ = 0;
    }
    double rate() const { return rate_; }

private:
    Stopwatch since_;
    double events_ = 0;
    double rate_ = 0;
};

}  // namespace gyro
