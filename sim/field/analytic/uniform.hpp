#pragma once

#include "sim/field/field_source.hpp"

namespace gyro {

struct UniformSettings {
    Vec3d magnetic, electric;

    bool operator==(const UniformSettings&) const = default;
};

/// Constant B and E.
struct Uniform {
    using Settings = UniformSettings;
    static constexpr const char* kType = "uniform";
    static constexpr const char* kHelp = "Constant B and E, given along the part's own axes.";

    // clang-format off
    static void declareKeys(auto& keys, const char* magneticName = "b", const char* electricName = "e") {
        keys.add(magneticName, "Magnetic field", &Settings::magnetic).in(Unit::Tesla).within(-kMaxMagneticField, kMaxMagneticField)
            .help("A uniform magnetic field. The parts of the field add up.");
        keys.add(electricName, "Electric field", &Settings::electric).in(Unit::VoltPerMetre).within(-kMaxElectricField, kMaxElectricField)
            .help("A uniform electric field.");
    }
    // clang-format on

    Vec3d magnetic, electric;

    static Uniform of(const Settings& settings, const Pose& pose) {
        return {pose.rotation.toWorld(settings.magnetic), pose.rotation.toWorld(settings.electric)};
    }

    GYRO_HOST_DEVICE Vec3d magneticAt(Vec3d /*x*/, double /*time*/) const { return magnetic; }
    GYRO_HOST_DEVICE Vec3d electricAt(Vec3d /*x*/, double /*time*/) const { return electric; }
    static FieldScales scalesFrom(Vec3d /*start*/) { return {}; }

    bool operator==(const Uniform&) const = default;
};

}  // namespace gyro
