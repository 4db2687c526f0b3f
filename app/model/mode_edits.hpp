#pragma once

#include <functional>

#include "sim/field/turbulence/turbulence_settings.hpp"

namespace gyro {

/// Applies `change` to the edit of one mode, which is numbered as in ModeList::Row. The edit is created if
/// there is none, and removed if it is left with no effect.
void changeMode(std::vector<ModeEdit>& edits, std::int64_t number,
                const std::function<void(ModeEdit&)>& change);

}  // namespace gyro
