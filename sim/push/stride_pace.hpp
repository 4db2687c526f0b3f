#pragma once

#include "sim/parallel/communicator.hpp"
#include "sim/push/stepper.hpp"

namespace gyro {

/// Finds how many steps a stride may have and still be short.
class StridePace {
public:
    std::int64_t steps() const { return steps_; }

    void note(std::int64_t taken, bool wasTooLong) {
        if (wasTooLong) steps_ = std::max<std::int64_t>(1, 2 * taken / 3);
        if (!wasTooLong && taken == steps_)
            steps_ = std::min(steps_ + (steps_ + 1) / 2, Stepper::kLongestStride);
    }

    /// Takes steps of the scene's own run, as Stepper::takeSteps() does, and notes how long that took.
    void take(Stepper& stepper, std::int64_t first, std::int64_t count,
              Communicator& ranks = Communicator::alone()) {
        constexpr double kLongestSeconds = 0.1;  // A checkpoint that is due waits this long.
        const Stopwatch watch;
        stepper.takeSteps(first, count);
        if (stepper.fusesSteps()) note(count, ranks.any(watch.seconds() > kLongestSeconds));
    }

private:
    std::int64_t steps_ = 1;
};

}  // namespace gyro
