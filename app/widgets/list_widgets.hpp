#pragma once

#include "app/model/selection.hpp"
#include "app/widgets/form.hpp"

namespace gyro {

/// The buttons and rows of a list whose items are not things in the scene, such as "orbit", and a control for
/// every key of the selected item.
void listEditor(const Form& form, Selection& selection, const std::string& list);

}  // namespace gyro
