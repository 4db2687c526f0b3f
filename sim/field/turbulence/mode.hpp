#pragma once

#include <span>

#include "sim/base/vec3.hpp"

namespace gyro {

/// One plane wave, B = b cos(k·x + phase), with k in rad/m and b in tesla.
struct Mode {
    Vec3d k, b;
    double phase = 0;

    bool operator==(const Mode&) const = default;

    GYRO_HOST_DEVICE Vec3d at(Vec3d x) const { return b * std::cos(dot(k, x) + phase); }
};

/// The sum in double precision, against which every kernel is checked.
Vec3d referenceSum(std::span<const Mode> modes, Vec3d x);

struct ModeStatistics {
    double rms = 0;                ///< The root of the sum of b²/2, in tesla.
    double correlationLength = 0;  ///< Two-sided: π Σ(b²/k) / Σb², in metres.
    double shortest = 0, longest = 0;
    double worstObliquity =
        0;  ///< The largest cosine between a k and its b; 0 for a field with no divergence.
};

ModeStatistics statisticsOf(std::span<const Mode> modes);

/// How far ⟨B_i B_j⟩ is from a third of ⟨B²⟩ on the diagonal and zero off it:
/// 0 for an isotropic field, 1 for a field along one axis.
double anisotropyOf(std::span<const Mode> modes);

}  // namespace gyro
