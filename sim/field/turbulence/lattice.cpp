#include "sim/field/turbulence/lattice.hpp"

#include <algorithm>

#include "sim/base/constants.hpp"

namespace gyro {
namespace {

LatticeVector nearest(Vec3d k) {
    const Vec3d turns = k / kTwoPi;
    LatticeVector result;
    // The nudge and the clamp keep a rounded vector in its octave, so that rounding it again changes nothing.
    constexpr long kLargest = (1 << kLatticeBits) - 1;
    std::frexp(largestOf(turns) * (1 + 1e-12), &result.exponent);
    result.exponent -= kLatticeBits;
    for (int axis = 0; axis < 3; ++axis) {
        result.n[axis] = static_cast<std::int32_t>(
            std::clamp(std::lround(std::ldexp(turns[axis], -result.exponent)), -kLargest, kLargest));
    }
    return result;
}

Vec3d waveVectorOf(LatticeVector vector) {
    return vecCast<double>(vector.n) * std::ldexp(kTwoPi, vector.exponent);
}

}  // namespace

std::optional<LatticeVector> asLatticeVector(Vec3d k) {
    const LatticeVector vector = nearest(k);
    return waveVectorOf(vector) == k ? std::optional(vector) : std::nullopt;
}

Mode roundedTransverse(Mode mode) {
    mode.k = waveVectorOf(nearest(mode.k));
    const Vec3d along = unit(mode.k);
    const double size = length(mode.b);
    // An amplitude that is already perpendicular keeps its bits, so rounding twice changes nothing.
    if (std::fabs(dot(mode.b, along)) <= 1e-14 * size) return mode;

    const Vec3d across = cross(along, cross(mode.b, along));
    mode.b = (length(across) > 1e-9 * size ? unit(across) : perpendicular(along, 0)) * size;
    return mode;
}

}  // namespace gyro
