#pragma once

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

private:
    std::int64_t steps_ = 1;
};

}  // namespace gyro
