#pragma once

#include "sim/compute/device.hpp"

namespace gyro {

struct Timing {
    double seconds = 0;  ///< The median.
    double spread = 0;   ///< The range of the middle half, over the median.
};

/// Warms up once, and then repeats `timed` at least three times and for at least `budgetSeconds`. While its
/// times are not steady it goes on, for up to three times as long. The device's interrupt can cancel it.
Timing repeatUntilSteady(Device& device, const std::function<double()>& timed, double budgetSeconds);

/// The same for work that does not time itself.
Timing timeRepeatedly(Device& device, const std::function<void()>& work, double budgetSeconds);

}  // namespace gyro
