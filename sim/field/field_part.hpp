#pragma once

#include "sim/field/analytic/closed_form.hpp"
#include "sim/field/analytic/wire_part.hpp"
#include "sim/field/formula/formula_part.hpp"
#include "sim/field/table/table_part.hpp"

namespace gyro {

/// Every type of [[field.part]]. A field with a closed form is registered in analytic/closed_form.hpp, and
/// any other here.
using PartTypes = ClosedFormTypes::Append<TablePart, WirePart, FormulaPart>;

template <typename... Types>
using SettingsOfAny = std::variant<typename Types::Settings...>;

/// One item of [[field.part]].
struct FieldPart {
    PartTypes::Into<SettingsOfAny> settings;
    std::string name;
    Vec3d center, rotation;
    std::string scale{};

    Pose pose() const { return {center, Rotation::fromAngles(rotation)}; }

    bool operator==(const FieldPart&) const = default;
};

/// The keys of each type, in the order of PartTypes.
std::span<const Keys<FieldPart>> partKeys();

}  // namespace gyro
