#pragma once

#include "app/cli/options.hpp"
#include "sim/bench/bench_row.hpp"
#include "sim/scene/scene.hpp"

namespace gyro {

/// Times the drawing of `scene`'s particles with no window and, where there is a display, the live window.
void benchFrame(Device& device, const Scene& scene, const Options& options, const RowSink& sink);

}  // namespace gyro
