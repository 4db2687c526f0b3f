#pragma once

#include <filesystem>

#include "sim/flow/flow.hpp"

namespace gyro {

// Every rank that holds a slab of the flow must call these.

/// Writes the present velocity, field and tracers as NumPy files.
void writeFinalFlow(const std::filesystem::path& folder, Flow& flow);

/// A VTK image file with a point at each cell's centre.
void writeVtkImage(const std::filesystem::path& file, Flow& flow);

}  // namespace gyro
