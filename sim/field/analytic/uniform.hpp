#pragma once

#include "sim/field/analytic/confinement.hpp"

namespace gyro {

struct UniformSettings : ConfinementSettings {
    Vec3d magnetic, electric;

    bool operator==(const UniformSettings&) const = default;
};

/// Constant B and E, everywhere or within a shape.
struct Uniform {
    using Settings = UniformSettings;
    static constexpr const char* kType = "uniform";
    static constexpr const char* kHelp = "Constant B and E, given along the part's own axes.";

    // clang-format off
    static void declareKeys(auto& keys) {
        declareFieldKeys(keys, "b", "e");
        declareConfinementKeys(keys);
    }
    static void declareFieldKeys(auto& keys, const char* magneticName, const char* electricName) {
        keys.add(magneticName, "Magnetic field", &Settings::magnetic).in(Unit::Tesla).within(-kMaxMagneticField, kMaxMagneticField)
            .help("A uniform magnetic field. The parts of the field add up.");
        keys.add(electricName, "Electric field", &Settings::electric).in(Unit::VoltPerMetre).within(-kMaxElectricField, kMaxElectricField)
            .help("A uniform electric field.");
    }
    // clang-format on

    Vec3d magnetic, electric;
    Confinement confinement{};

    static Uniform of(const Settings& settings, const Pose& pose) {
        return {pose.rotation.toWorld(settings.magnetic), pose.rotation.toWorld(settings.electric),
                Confinement::of(settings, pose)};
    }

    GYRO_HOST_DEVICE Vec3d magneticAt(Vec3d x, double /*time*/) const {
        return confinement.excludes(x) ? Vec3d{} : magnetic;
    }
    GYRO_HOST_DEVICE Vec3d electricAt(Vec3d x, double /*time*/) const {
        return confinement.excludes(x) ? Vec3d{} : electric;
    }

    /// A confined E has no potential.
    double potentialAt(Vec3d x) const { return confinement.isBounded ? 0 : -dot(electric, x); }

    FieldScales scalesFrom(Vec3d start) const {
        return {.electric = confinement.isBounded ? length(electric) : 0,
                .length = confinement.lengthFrom(start)};
    }
    // These two are used only if it is confined.
    FieldFeature feature() const { return {FieldFeature::Kind::Inside, confinement.solid}; }
    FieldShape shapeFrom(Vec3d /*start*/) const {
        return FieldShape::of(confinement.solid, length(magnetic));
    }

    bool operator==(const Uniform&) const = default;
};

}  // namespace gyro
