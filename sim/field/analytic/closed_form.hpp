#pragma once

#include <variant>

#include "sim/base/type_list.hpp"
#include "sim/field/analytic/charge.hpp"
#include "sim/field/analytic/dipole.hpp"
#include "sim/field/analytic/loop.hpp"
#include "sim/field/analytic/magnet.hpp"
#include "sim/field/analytic/mirror.hpp"
#include "sim/field/analytic/solenoid.hpp"
#include "sim/field/analytic/uniform.hpp"

namespace gyro {

/// Every field that has a closed form. Naming a struct here gives it a type of [[field.part]], with its keys,
/// widgets and reference entry. docs/architecture.md says what the struct must have.
using ClosedFormTypes = TypeList<Uniform, Dipole, Mirror, Loop, Solenoid, Magnet, Charge>;

using ClosedForm = ClosedFormTypes::Into<std::variant>;

template <typename Form>
concept HasMagnetic = requires(const Form form) { form.magneticAt(Vec3d{}, 0.0); };

template <typename Form>
concept HasElectric = requires(const Form form) { form.electricAt(Vec3d{}, 0.0); };

template <typename Form>
concept HasFeature = requires(const Form form) { form.feature(); };

template <typename Form>
concept HasShape = requires(const Form form) { form.shapeFrom(Vec3d{}); };

}  // namespace gyro
