#pragma once

#include <filesystem>

#include "sim/flow/flow.hpp"
#include "sim/io/openpmd.hpp"

namespace gyro {

// Every rank that holds a slab of the flow must call these.

/// Writes the present velocity, field and tracers as NumPy files.
void writeFinalFlow(const std::filesystem::path& folder, Flow& flow);

/// A VTK image file with a point at each cell's centre.
void writeVtkImage(const std::filesystem::path& file, Flow& flow);

/// The present velocity, pressure and field, where they lie in the particles' world. Only the root has
/// `file`.
void addFlowMeshes(OpenPmdWriter* file, Flow& flow);

}  // namespace gyro
