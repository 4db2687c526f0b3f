#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/scene/scene.hpp"

namespace gyro {

inline constexpr std::string_view kModeEditsKey = "field.turbulence.edit";

/// The edit of `mode`, which is added in its place if there is none.
ModeEdit& editOf(std::vector<ModeEdit>& edits, std::int64_t mode);

/// Appends a mode of the user's own.
ModeEdit& addMode(std::vector<ModeEdit>& edits);

bool changesNothing(const ModeEdit& edit);

/// Sets one key of an edit (mode, state, k, b or phase) from its text.
void setEditValue(ModeEdit& edit, std::string_view name, std::string_view text);

std::string toToml(const std::vector<ModeEdit>& edits);

}  // namespace gyro
