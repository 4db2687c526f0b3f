#pragma once

#include "sim/scene/scene.hpp"

namespace gyro {

/// Gives the scene a new table: from `file`, or baked if that is empty.
inline void startTable(Scene& scene, const std::string& file) {
    scene.field.table = {};
    scene.field.table.enabled = true;
    scene.field.table.file = file;
    scene.field.table.bake = file.empty();
}

}  // namespace gyro
