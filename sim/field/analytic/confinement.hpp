#pragma once

#include "sim/field/field_source.hpp"
#include "sim/geometry/shape_settings.hpp"

namespace gyro {

/// The keys with which a part of the field is confined to a shape.
struct ConfinementSettings : ShapeSize {
    std::optional<Shape> shape;

    bool operator==(const ConfinementSettings&) const = default;
};

template <typename Settings>
void declareConfinementKeys(Keys<Settings>& keys) {
    keys.add("shape", "Shape", &Settings::shape)
        .absentIs("everywhere")
        .oneOf(solidShapeNames())
        .help("The field is zero outside this shape. Default: it fills all space.");
    declareSizeKeys(keys);
}

struct Confinement {
    Solid solid;
    bool isBounded = false;

    static Confinement of(const ConfinementSettings& settings, const Pose& pose) {
        if (!settings.shape) return {};
        return {settings.solid(*settings.shape, pose.center, pose.rotation), true};
    }

    GYRO_HOST_DEVICE bool excludes(Vec3d x) const { return isBounded && solid.gapTo(x) > 0; }
    /// The length over which a particle from `start` meets something new.
    double lengthFrom(Vec3d start) const {
        return isBounded ? std::max(length(solid.half), solid.gapTo(start)) : kInfinity;
    }

    bool operator==(const Confinement&) const = default;
};

}  // namespace gyro
