#pragma once

#include "app/window/workspace.hpp"

namespace gyro {

/// Draws the menus, and handles the shortcuts.
void drawTopBar(Workspace& workspace, Area area);

}  // namespace gyro
