#pragma once

#include <string_view>

#include "sim/field/packed_modes.hpp"

namespace gyro {

/// Runs of this many points fill every vector at any width.
inline constexpr std::size_t kSimdBlockPoints = 64;

/// Sums lattice or free waves on the calling thread, with vectors of at most `lanes` floats (0: the widest).
void simdSum(const PackedModes& packed, const Vec3d* points, Vec3d* field, std::size_t count, int lanes);

/// The instruction set chosen for this processor, and the floats in one of its vectors.
std::string_view simdName();
int simdLanes();

}  // namespace gyro
