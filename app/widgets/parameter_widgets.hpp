#pragma once

#include "app/widgets/ui.hpp"
#include "sim/scene/parameter.hpp"

namespace gyro {

/// One row that edits a scene key, built from its descriptor; nothing where the scene does not use the key.
/// A number has a slider and a field that takes units. Emptying the field of an optional key removes it.
void control(Ui& ui, const Parameter& parameter);

/// The same, whatever the scene uses.
void usedControl(Ui& ui, const Parameter& parameter);
void controls(Ui& ui, std::initializer_list<std::string_view> keys);

/// A checkbox for whether a table is present. Tells whether it is.
bool tableSwitch(Ui& ui, std::string_view table, const char* label);

}  // namespace gyro
