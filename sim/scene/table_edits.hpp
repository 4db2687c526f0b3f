#pragma once

#include "sim/scene/scene.hpp"

namespace gyro {

/// Gives the scene a new table: from `file`, or baked if that is empty.
inline void startTable(Scene& scene, const std::string& file) {
    scene.table = {};
    scene.table.enabled = true;
    scene.table.file = file;
    scene.table.bake = file.empty();
}

/// Whether a table that is being made for one scene is still worth finishing for the other.
inline bool needOneTable(const Scene& a, const Scene& b) {
    return a.table == b.table && (!a.table.bake || (a.turbulence == b.turbulence && a.seed == b.seed));
}

}  // namespace gyro
