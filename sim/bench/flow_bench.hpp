#pragma once

#include "sim/bench/bench_row.hpp"
#include "sim/core/device.hpp"

namespace gyro {

/// Times the solver in each storage, on a grid of awkward size, with walls and with a magnetic field. Each
/// KEY=VALUE of `settings` applies to all of them.
void benchFlow(Device& device, std::span<const std::string> settings, bool quick, const RowSink& sink);

}  // namespace gyro
