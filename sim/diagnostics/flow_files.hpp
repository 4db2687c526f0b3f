#pragma once

#include <filesystem>

#include "sim/flow/flow.hpp"

namespace gyro {

/// Writes flow.csv from `rows`, and the present velocity, field and tracers as NumPy files.
void writeFinalFlow(const std::filesystem::path& folder, Flow& flow, std::vector<FlowSample> rows);

/// A VTK image file with a point at each cell's centre, in the flow's own units.
void writeVtkImage(const std::filesystem::path& file, Flow& flow);

}  // namespace gyro
