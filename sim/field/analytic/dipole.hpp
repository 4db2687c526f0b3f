#pragma once

#include "sim/field/field_source.hpp"

namespace gyro {

struct DipoleSettings {
    double strength = 3.1e-5;
    double radius = 6.371e6;
    bool absorbs = false;
    Vec3d axis{0, 0, 1};

    bool operator==(const DipoleSettings&) const = default;
};

/// A uniformly magnetised sphere of radius a: B = (a/r)³ (B₀ − 3 (B₀·r̂) r̂) outside, and −2B₀ inside.
struct Dipole {
    using Settings = DipoleSettings;
    static constexpr const char* kType = "dipole";
    static constexpr const char* kHelp = "A magnetised sphere, such as a planet.";

    // clang-format off
    static void declareKeys(auto& keys) {
        keys.add("strength", "Strength", &Settings::strength).in(Unit::Tesla).within(0, kMaxMagneticField).logSlider()
            .help("The field on the equator at the body's radius. The default is the Earth's.");
        keys.add("radius", "Radius", &Settings::radius).in(Unit::Metre).within(kMinLength, kMaxLength).logSlider()
            .help("The body's radius. Inside it the field is uniform, as in a magnetised sphere.");
        keys.add("absorbs", "Absorbs", &Settings::absorbs).help("A particle that enters the body stops there.");
        keys.add("axis", "Axis", &Settings::axis).direction()
            .help("The direction of the field on the equator: north, for the Earth.");
    }
    // clang-format on

    Vec3d center;
    Vec3d equatorial;  ///< B₀, in tesla.
    double radius = 1;
    Vec3d axis;
    double strength = 0;
    bool absorbs = false;

    static Dipole of(const Settings& settings, const Pose& pose) {
        const Vec3d axis = pose.rotation.toWorld(unit(settings.axis));
        return {pose.center, axis * settings.strength, settings.radius,
                axis,        settings.strength,        settings.absorbs};
    }

    GYRO_HOST_DEVICE Vec3d magneticAt(Vec3d x, double /*time*/) const {
        const Vec3d r = x - center;
        const double r2 = dot(r, r);
        const bool isInside = r2 < radius * radius;
        const double nearness = overRoot(1, isInside ? 1 : r2);
        const double ratio = radius * nearness;
        const double along = (isInside ? 0 : 3) * dot(equatorial, r) * nearness * nearness;
        return (equatorial - r * along) * (isInside ? -2 : ratio * ratio * ratio);
    }

    FieldScales scalesFrom(Vec3d start) const {
        return {.rise = 2 * strength, .length = std::max(radius, length(start - center))};
    }

    FieldFeature feature() const {
        return {FieldFeature::Kind::Around, {center, Vec3d{1, 1, 1} * radius, {}, Shape::Sphere}};
    }

    /// Particles drift all the way around a dipole, so the frame holds the belt through their start.
    FieldShape shapeFrom(Vec3d start) const {
        const double distance = length(start - center);
        FieldShape shape{{},
                         center,
                         3 * std::max(2 * radius, distance),
                         strength,
                         FieldBody{center, axis, radius, absorbs}};
        shape.frame.include(center, Vec3d{1, 1, 1} * std::max(radius, 0.85 * distance));
        return shape;
    }

    bool operator==(const Dipole&) const = default;
};

}  // namespace gyro
