#pragma once

#include "sim/bench/bench_row.hpp"
#include "sim/core/device.hpp"

namespace gyro {

/// Times every strategy on sparse, dense and skewed rates and on the presets that emit. Each KEY=VALUE of
/// `settings` applies to all of those scenes.
void benchEmission(Device& device, std::span<const std::string> settings, bool quick, const RowSink& sink);

}  // namespace gyro
