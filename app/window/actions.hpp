#pragma once

#include <span>

#include "app/window/workspace.hpp"

namespace gyro {

/// Something that a menu item or a key does. The menus, the keys and the sheet of shortcuts all come from one
/// list.
struct Action {
    const char* menu;  ///< Empty for a key alone.
    const char* label;
    ImGuiKeyChord keys;
    const char* keysName;
    void (*run)(Workspace&);
    bool (*isPossible)(Workspace&) = nullptr;
    bool (*isOn)(Workspace&) = nullptr;
    bool endsGroup = false;
};

std::span<const Action> actions();

/// Runs those whose keys were pressed in this frame.
void handleShortcuts(Workspace& workspace);

}  // namespace gyro
