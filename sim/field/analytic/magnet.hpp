#pragma once

#include <numbers>

#include "sim/field/analytic/axial_fields.hpp"
#include "sim/field/field_source.hpp"
#include "sim/geometry/shape_settings.hpp"

namespace gyro {

struct MagnetSettings : ShapeSize {
    Shape shape = Shape::Box;
    double polarization = 1;

    bool operator==(const MagnetSettings&) const = default;
};

/// The field at `r` from a point dipole along z, for a polarization times a volume of 1 T m³.
GYRO_HOST_DEVICE Vec3d fieldOfPointDipole(Vec3d r) {
    const double r2 = dot(r, r);
    return (r * (3 * r.z / r2) - Vec3d{0, 0, 1}) / (4 * kPi * r2 * std::sqrt(r2));
}

/// The field at `p` of a box with a polarization of 1 T along z, from the magnetic charges on its two ends.
GYRO_HOST_DEVICE Vec3d fieldOfBox(Vec3d half, Vec3d p) {
    const auto signsOf = [](int corner) {
        return Vec3d{corner % 2 == 0 ? 1.0 : -1.0, corner % 4 < 2 ? 1.0 : -1.0, corner < 4 ? 1.0 : -1.0};
    };
    Vec3d sum;
    if (dot(p, p) > square(100) * dot(half, half)) {
        // Far away the terms of the corners cancel, and dipoles at Gauss's points are more exact.
        GYRO_KEEP_ROLLED
        for (int corner = 0; corner < 8; ++corner)
            sum += fieldOfPointDipole(p + scaled(half, signsOf(corner)) * std::numbers::inv_sqrt3);
        return sum * (half.x * half.y * half.z);
    }
    // This is a + r, without cancellation for a negative a. On an edge, the floor keeps the field finite.
    const auto plusDistance = [floor = 1e-28 * dot(half, half)](double a, double r, double rest2) {
        return a > 0 ? a + r : std::fmax(rest2, floor) / std::fmax(r - a, std::sqrt(floor));
    };
    Vec3d ratios{1, 1, 0};
    GYRO_KEEP_ROLLED
    for (int corner = 0; corner < 8; ++corner) {
        const Vec3d signs = signsOf(corner);
        const Vec3d d = p + scaled(half, signs);
        const double r = length(d);
        const double alongY = plusDistance(d.y, r, d.x * d.x + d.z * d.z);
        const double alongX = plusDistance(d.x, r, d.y * d.y + d.z * d.z);
        const double sign = signs.x * signs.y * signs.z;
        ratios = scaled(ratios, sign > 0 ? Vec3d{alongY, alongX, 0} : Vec3d{1 / alongY, 1 / alongX, 0});
        const double side = d.z * signs.z > 0 ? signs.z : -signs.z;  // A point on an end counts as outside.
        sum.z -= sign * side * std::atan2(d.x * d.y, std::fabs(d.z) * r);
    }
    const auto within = [](double place, double limit) {
        return std::fabs(place) < limit ? 1 : (std::fabs(place) == limit ? 0.5 : 0);
    };
    const double inside = std::fabs(p.z) < half.z ? within(p.x, half.x) * within(p.y, half.y) : 0;
    return Vec3d{std::log(ratios.x), std::log(ratios.y), sum.z} / (4 * kPi) + Vec3d{0, 0, inside};
}

/// A permanent magnet with an even polarization, which other fields do not change.
struct Magnet {
    using Settings = MagnetSettings;
    static constexpr const char* kType = "magnet";
    static constexpr const char* kHelp =
        "A permanent magnet, with its north pole towards its own +z. Particles pass through it.";

    // clang-format off
    static void declareKeys(auto& keys) {
        keys.add("shape", "Shape", &Settings::shape).oneOf(solidShapeNames()).help("The magnet's shape.");
        declareSizeKeys(keys);
        keys.add("polarization", "Polarization", &Settings::polarization).in(Unit::Tesla).within(-kMaxMagneticField, kMaxMagneticField)
            .help("μ₀M along its own z, which is the remanence: about 1.3 T for neodymium.");
    }
    // clang-format on

    Solid solid;
    double polarization = 0;

    static Magnet of(const Settings& settings, const Pose& pose) {
        Solid solid = settings.solid(settings.shape, pose.center, pose.rotation);
        solid.rotation = pose.rotation;  // It matters for a sphere too.
        return {solid, settings.polarization};
    }

    GYRO_HOST_DEVICE Vec3d magneticAt(Vec3d x, double /*time*/) const {
        const Vec3d p = solid.toBody(x);
        const double radius = solid.half.x;
        Vec3d b;
        if (solid.shape == Shape::Box) {
            b = fieldOfBox(solid.half, p);
        } else if (solid.shape == Shape::Sphere) {
            b = length(p) < radius ? Vec3d{0, 0, 2.0 / 3} : fieldOfPointDipole(p / radius) * (4 * kPi / 3);
        } else {
            GYRO_KEEP_ROLLED
            for (int sign = 1; sign >= (solid.bore > 0 ? -1 : 1); sign -= 2)
                b += fieldOfSheet(sign > 0 ? radius : solid.bore, solid.half.z, p) * sign;
        }
        return solid.rotation.toWorld(b * polarization);
    }

    FieldScales scalesFrom(Vec3d start) const {
        return {.length = std::max(solid.thickness() / 2, solid.distanceToEdge(start))};
    }
    FieldFeature feature() const { return {FieldFeature::Kind::Around, solid}; }
    FieldShape shapeFrom(Vec3d /*start*/) const {
        return FieldShape::of(solid, std::fabs(polarization) / 2, FieldShape::kindOfSign(polarization));
    }

    bool operator==(const Magnet&) const = default;
};

}  // namespace gyro
