#pragma once

#include "sim/base/vec3.hpp"

namespace gyro {

/// A uniformly magnetised sphere: a point dipole outside, a uniform field inside.
struct Dipole {
    Vec3d center;
    Vec3d equatorial;  ///< The field on the equator at `radius`, in tesla.
    double radius = 1;

    bool operator==(const Dipole&) const = default;

    GYRO_HOST_DEVICE Vec3d at(Vec3d x) const {
        const Vec3d r = (x - center) / radius;
        const double r2 = dot(r, r);
        if (r2 < 1) return equatorial * -2;
        return (equatorial - r * (3 * dot(equatorial, r) / r2)) / (r2 * std::sqrt(r2));
    }
};

/// A magnetic bottle. On its axis B = B0 (1 + (ratio - 1) s² exp(1 - s²)), with the throats at s = ±1.
/// The radial part, -r/2 dB/dz, leaves no divergence anywhere.
struct Mirror {
    Vec3d center, axis;
    double strength = 0, ratio = 1, halfLength = 1;

    bool operator==(const Mirror&) const = default;

    GYRO_HOST_DEVICE Vec3d at(Vec3d x) const {
        const Vec3d r = (x - center) / halfLength;
        const double s = dot(r, axis);
        const double bump = (ratio - 1) * std::exp(1 - s * s);
        return (axis * (1 + bump * s * s) - (r - axis * s) * (bump * s * (1 - s * s))) * strength;
    }
};

/// The parts of the magnetic field that have a closed form.
struct Background {
    Vec3d uniform;
    Dipole dipole;
    Mirror mirror;
    bool hasDipole = false, hasMirror = false;

    bool operator==(const Background&) const = default;

    GYRO_HOST_DEVICE Vec3d at(Vec3d x) const {
        Vec3d field = uniform;
        if (hasDipole) field += dipole.at(x);
        if (hasMirror) field += mirror.at(x);
        return field;
    }
};

/// Writes the background at each point, on top of the other parts if there are any.
struct WriteBackground {
    Background background;
    const Vec3d* points;
    Vec3d* field;
    bool adds;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        field[i] = adds ? field[i] + background.at(points[i]) : background.at(points[i]);
    }
};

}  // namespace gyro
