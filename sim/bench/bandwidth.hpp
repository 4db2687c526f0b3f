// The memory's ceilings, in bytes a second.

#pragma once

#include "sim/compute/device.hpp"

namespace gyro {

double measureFillBandwidth(Device& device);

/// Counts the bytes read and those written.
double measureCopyBandwidth(Device& device);

}  // namespace gyro
