#pragma once

#include "sim/field/field_source.hpp"

namespace gyro {

struct MirrorSettings {
    double strength = 0.1;
    double ratio = 4;
    double length = 2;
    Vec3d axis{0, 0, 1};

    bool operator==(const MirrorSettings&) const = default;
};

/// A magnetic bottle. On its axis B = B₀ (1 + (ratio − 1) s² exp(1 − s²)), with the throats at s = ±1.
/// The radial part, −r/2 dB/dz, leaves no divergence anywhere.
struct Mirror {
    using Settings = MirrorSettings;
    static constexpr const char* kType = "mirror";
    static constexpr const char* kHelp = "A magnetic bottle with two throats.";

    // clang-format off
    static void declareKeys(auto& keys) {
        keys.add("strength", "Strength", &Settings::strength).in(Unit::Tesla).within(0, kMaxMagneticField).logSlider()
            .help("The field at the centre of the bottle.");
        keys.add("ratio", "Mirror ratio", &Settings::ratio).within(1, 1000).logSlider(1, 100)
            .help("The field in a throat over that at the centre.");
        keys.add("length", "Length", &Settings::length).in(Unit::Metre).within(kMinLength, kMaxLength).logSlider()
            .help("The distance between the two throats.");
        keys.add("axis", "Axis", &Settings::axis).direction().help("The direction of the field along the bottle.");
    }
    // clang-format on

    Vec3d center, axis;
    double strength = 0, ratio = 1, halfLength = 1;

    static Mirror of(const Settings& settings, const Pose& pose) {
        return {pose.center, pose.rotation.toWorld(unit(settings.axis)), settings.strength, settings.ratio,
                settings.length / 2};
    }

    GYRO_HOST_DEVICE Vec3d magneticAt(Vec3d x, double /*time*/) const {
        const Vec3d r = (x - center) / halfLength;
        const double s = dot(r, axis);
        const double bump = (ratio - 1) * std::exp(1 - s * s);
        return (axis * (1 + bump * s * s) - (r - axis * s) * (bump * s * (1 - s * s))) * strength;
    }

    FieldScales scalesFrom(Vec3d /*start*/) const {
        return {.rise = strength * (ratio - 1), .length = halfLength / 2};
    }

    FieldShape shapeFrom(Vec3d /*start*/) const {
        FieldShape shape{{}, center, 3 * halfLength, strength, std::nullopt};
        for (const double side : {-1.0, 1.0}) shape.frame.include(center + axis * (side * halfLength));
        return shape;
    }

    bool operator==(const Mirror&) const = default;
};

}  // namespace gyro
