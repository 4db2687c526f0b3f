#pragma once

#include "sim/field/analytic/loop.hpp"

namespace gyro {

struct SolenoidSettings : LoopSettings {
    double length = 0.4;

    bool operator==(const SolenoidSettings&) const = default;
};

/// A cylindrical current sheet.
struct Solenoid {
    using Settings = SolenoidSettings;
    static constexpr const char* kType = "solenoid";
    static constexpr const char* kHelp = "A coil along the part's own z, as an even sheet of current.";

    // clang-format off
    static void declareKeys(auto& keys) {
        declareCoilKeys(keys);
        keys.add("length", "Length", &Settings::length).in(Unit::Metre).within(kMinLength, kMaxLength).logSlider().help("The coil's full length.");
    }
    // clang-format on

    Solid sheet;
    double strength = 0;  ///< μ₀NI/L, the field of an endless one.

    static Solenoid of(const Settings& settings, const Pose& pose) {
        return {{pose.center,
                 {settings.radius, settings.radius, settings.length / 2},
                 pose.rotation,
                 Shape::Cylinder},
                kVacuumPermeability * settings.turns * settings.current / settings.length};
    }

    GYRO_HOST_DEVICE Vec3d magneticAt(Vec3d x, double /*time*/) const {
        return sheet.rotation.toWorld(fieldOfSheet(sheet.half.x, sheet.half.z, sheet.toBody(x)) * strength);
    }

    FieldScales scalesFrom(Vec3d start) const {
        return {.length = std::max(sheet.half.x / 4, sheet.distanceToEdge(start))};
    }
    FieldFeature feature() const { return {FieldFeature::Kind::Around, sheet}; }
    FieldShape shapeFrom(Vec3d /*start*/) const {
        return FieldShape::of(sheet, std::fabs(strength), FieldShape::Kind::Coil);
    }

    bool operator==(const Solenoid&) const = default;
};

}  // namespace gyro
