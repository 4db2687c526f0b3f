#pragma once

#include <string>
#include <vector>

#include "sim/field/turbulence/packed_modes.hpp"

namespace gyro {

inline constexpr const char* kLiteralKernelName = "sumLiterals";

/// Compiling takes time in proportion to the modes, and past this it is minutes on a laptop.
inline constexpr std::size_t kMaxLiteralModes = 32'768;

/// A compiler's time grows faster than its input, so the field is cut into pieces of this many tiles.
inline constexpr std::size_t kTilesPerPiece = 4;

/// CUDA sources with every constant of the field written into an instruction. Each holds a kernel
/// (const double* points, double* field, unsigned count, double scale, int addsToField).
std::vector<std::string> literalSources(const PackedModes& packed);

}  // namespace gyro
