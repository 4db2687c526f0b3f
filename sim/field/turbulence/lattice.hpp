#pragma once

#include <cstdint>
#include <optional>

#include "sim/field/turbulence/mode.hpp"

namespace gyro {

/// A wave vector of `n` × 2^`exponent` turns a metre, where the largest component of `n` has eleven bits.
///
/// With such a vector the phase is a sum of integer products that wrap at a whole turn, so it is as exact
/// a million wavelengths from the origin as beside it. Rounding onto the lattice moves |k| by (1 + √3)/4096,
/// or 0.07%, at most.
struct LatticeVector {
    Vec3<std::int32_t> n;
    int exponent = 0;
};

inline constexpr int kLatticeBits = 11;

/// Empty unless `k` is exactly on the lattice.
std::optional<LatticeVector> asLatticeVector(Vec3d k);

inline bool isOnLattice(const Mode& mode) {
    return asLatticeVector(mode.k).has_value();
}

/// `mode` with its wave vector on the lattice, and its amplitude turned to be perpendicular to that.
Mode roundedTransverse(Mode mode);

}  // namespace gyro
