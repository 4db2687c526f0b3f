#pragma once

#include "sim/bench/bench_row.hpp"
#include "sim/core/device.hpp"
#include "sim/scene/scene.hpp"

namespace gyro {

/// Times every variant of the mode sum that `device` has, on `scene`'s modes and as many points as it has
/// particles (fewer on the CPU). The timed results are checked against double precision.
void benchField(Device& device, const Scene& scene, bool quick, const RowSink& sink);

}  // namespace gyro
