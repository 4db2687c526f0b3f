#pragma once

#include "sim/field/table/table_settings.hpp"
#include "sim/field/turbulence/turbulence_settings.hpp"

namespace gyro {

struct UniformSettings {
    Vec3d magnetic, electric;

    bool operator==(const UniformSettings&) const = default;
};

struct DipoleSettings {
    bool enabled = false;
    double strength = 3.1e-5;
    double radius = 6.371e6;
    bool absorbs = false;
    Vec3d center;
    Vec3d axis{0, 0, 1};

    bool operator==(const DipoleSettings&) const = default;
};

struct MirrorSettings {
    bool enabled = false;
    double strength = 0.1;
    double ratio = 4;
    double length = 2;
    Vec3d center;
    Vec3d axis{0, 0, 1};

    bool operator==(const MirrorSettings&) const = default;
};

struct FieldSettings {
    UniformSettings uniform;
    TurbulenceSettings turbulence;
    DipoleSettings dipole;
    MirrorSettings mirror;
    TableSettings table;

    /// The direction of the uniform field, or z where there is none.
    Vec3d meanAxis() const { return unit(uniform.magnetic, {0, 0, 1}); }

    bool operator==(const FieldSettings&) const = default;
};

const Keys<UniformSettings>& uniformKeys();
const Keys<DipoleSettings>& dipoleKeys();
const Keys<MirrorSettings>& mirrorKeys();

}  // namespace gyro
