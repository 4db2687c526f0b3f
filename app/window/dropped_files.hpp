#pragma once

#include "app/window/workspace.hpp"

namespace gyro {

/// Opens a file that was dropped on the window, or puts it into the scene, as its kind suggests.
void takeDroppedFile(Workspace& workspace, const std::string& file);

}  // namespace gyro
