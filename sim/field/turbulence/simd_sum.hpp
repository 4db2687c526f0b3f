#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "sim/field/turbulence/packed_modes.hpp"

namespace gyro {

/// Runs of this many points fill every vector at any width.
inline constexpr std::size_t kSimdBlockPoints = 64;

/// A lattice wave in pairs of 16-bit integers, for processors that add two such products in one instruction.
struct ShortWave {
    Turns xy, zAndHighPhase, zAndLowPhase;
    Vec3f b;
};

/// Empty unless the modes are on the lattice.
std::vector<ShortWave> shortWavesOf(const PackedModes& packed);

/// Sums lattice or free waves on the calling thread, with vectors of at most `lanes` floats (0: the widest).
/// `shortWaves` is shortWavesOf(packed).
void simdSum(const PackedModes& packed, std::span<const ShortWave> shortWaves, const Vec3d* points,
             Vec3d* field, std::size_t count, int lanes);

/// The instruction set chosen for this processor, and the floats in one of its vectors.
std::string_view simdName();
int simdLanes();

}  // namespace gyro
