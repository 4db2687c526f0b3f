#pragma once

#include "app/widgets/form.hpp"
#include "sim/scene/parameter.hpp"

namespace gyro {

/// One row that edits a scene key, built from its descriptor; nothing where the scene does not use the key.
/// A number has a slider and a field that takes units. Emptying the field of an optional key removes it.
void control(const Form& form, const Parameter& parameter);

/// The same, whatever the scene uses.
void usedControl(const Form& form, const Parameter& parameter);
void controls(const Form& form, std::initializer_list<std::string_view> keys);

/// The same for keys of the table or item at `path`.
void controls(const Form& form, const std::string& path, std::initializer_list<std::string_view> names);
/// A control for every key of the table or item at `path`, in the order of their declaration.
void allControls(const Form& form, const std::string& path);

}  // namespace gyro
