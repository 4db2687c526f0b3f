#pragma once

#include "sim/base/vec3.hpp"

namespace gyro {

/// `v` turned by `angle` about the unit vector `axis` (Rodrigues).
GYRO_HOST_DEVICE Vec3d turned(Vec3d v, Vec3d axis, double angle) {
    const Vec3d sideways = cross(axis, v);
    return v + sideways * std::sin(angle) + cross(axis, sideways) * (1 - std::cos(angle));
}

/// A body's own axes, as the world sees them.
struct Rotation {
    Vec3d x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};

    /// Around the world's x, then y, then z, in radians.
    static Rotation fromAngles(Vec3d angles) {
        return Rotation{}.then({1, 0, 0}, angles.x).then({0, 1, 0}, angles.y).then({0, 0, 1}, angles.z);
    }

    Vec3d angles() const {
        const double level = std::hypot(x.x, x.y);
        if (level < 1e-9) return {0, std::atan2(-x.z, level), std::atan2(-y.x, y.y)};
        return {std::atan2(y.z, z.z), std::atan2(-x.z, level), std::atan2(x.y, x.x)};
    }

    Rotation then(Vec3d about, double angle) const {
        return {turned(x, about, angle), turned(y, about, angle), turned(z, about, angle)};
    }

    GYRO_HOST_DEVICE Vec3d axis(int which) const { return which == 0 ? x : (which == 1 ? y : z); }
    GYRO_HOST_DEVICE Vec3d toBody(Vec3d v) const { return {dot(v, x), dot(v, y), dot(v, z)}; }
    GYRO_HOST_DEVICE Vec3d toWorld(Vec3d v) const { return x * v.x + y * v.y + z * v.z; }

    bool operator==(const Rotation&) const = default;
};

/// A body's axes, with its z along `direction`.
inline Rotation rotationAlong(Vec3d direction) {
    const Vec3d z = unit(direction, {0, 0, 1});
    const Vec3d x = unit(cross({0, 0, 1}, z), {1, 0, 0});
    return {x, cross(z, x), z};
}

}  // namespace gyro
