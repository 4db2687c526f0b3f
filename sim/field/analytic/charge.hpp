#pragma once

#include "sim/field/field_source.hpp"

namespace gyro {

struct ChargeSettings {
    double charge = 1e-9;

    bool operator==(const ChargeSettings&) const = default;
};

/// Coulomb's field. It is zero at the charge itself.
struct Charge {
    using Settings = ChargeSettings;
    static constexpr const char* kType = "charge";
    static constexpr const char* kHelp = "A point charge that is held in place.";

    static void declareKeys(auto& keys) {
        keys.add("charge", "Charge", &Settings::charge)
            .in(Unit::Coulomb)
            .within(-1e25, 1e25)
            .help("The signed charge.");
    }

    Vec3d center;
    double strength = 0;  ///< q/(4πε₀), in V m.

    static Charge of(const Settings& settings, const Pose& pose) {
        return {pose.center, kCoulombConstant * settings.charge};
    }

    GYRO_HOST_DEVICE Vec3d electricAt(Vec3d x, double /*time*/) const {
        const Vec3d r = x - center;
        const double r2 = dot(r, r);
        return r2 < 1e-100 ? Vec3d{} : r * (strength / (r2 * std::sqrt(r2)));
    }

    double potentialAt(Vec3d x) const { return x != center ? strength / length(x - center) : 0; }

    FieldScales scalesFrom(Vec3d start) const {
        return {.electric = length(electricAt(start, 0)),
                .length = start != center ? length(start - center) : kInfinity};
    }
    FieldFeature feature() const { return {FieldFeature::Kind::Around, point()}; }
    FieldShape shapeFrom(Vec3d /*start*/) const {
        return FieldShape::of(point(), 0, FieldShape::kindOfSign(strength));
    }
    Solid point() const { return {center, {}, {}, Shape::Sphere}; }

    bool operator==(const Charge&) const = default;
};

}  // namespace gyro
