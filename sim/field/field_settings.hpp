#pragma once

#include "sim/field/electrodes/electrode_settings.hpp"
#include "sim/field/field_part.hpp"
#include "sim/field/turbulence/turbulence_settings.hpp"

namespace gyro {

/// A part that has a table of its own, as [field.dipole] has.
template <typename Settings>
struct PartTable : Settings {
    bool enabled = false;
    Vec3d center;

    bool operator==(const PartTable&) const = default;
};

struct FieldSettings {
    UniformSettings uniform;
    TurbulenceSettings turbulence;
    PartTable<DipoleSettings> dipole;
    PartTable<MirrorSettings> mirror;
    TableSettings table;
    std::vector<FieldPart> parts;
    ElectrodeSettings electrodes;

    /// Every part with its place in the scene, such as "field.part.2". Those with a table of their own come
    /// first.
    std::vector<std::pair<std::string, FieldPart>> allParts() const;
    /// The settings of every table that has a file or is baked, in the same order.
    std::vector<TableSettings*> tables();
    std::vector<const TableSettings*> tables() const;
    bool isBaked() const;

    /// The sum of the uniform parts that fill all space and have no scale.
    Uniform uniformSum() const;
    /// The direction of the uniform magnetic field, or z where there is none.
    Vec3d meanAxis() const { return unit(uniformSum().magnetic, {0, 0, 1}); }

    bool operator==(const FieldSettings&) const = default;
};

const Keys<FieldSettings>& fieldKeys();
const Keys<PartTable<DipoleSettings>>& dipoleKeys();
const Keys<PartTable<MirrorSettings>>& mirrorKeys();

}  // namespace gyro
