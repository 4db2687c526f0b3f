#pragma once

#include <filesystem>
#include <string>

#include "sim/scene/scene_tables.hpp"

namespace gyro {

/// Every key in use, as text that reads back to exactly these values. Paths are relative to `folder`.
std::string toToml(const Scene& scene, const std::filesystem::path& folder);

void saveScene(const Scene& scene, const std::filesystem::path& file);

/// The KEY=VALUE settings that turn `from` into `to`.
Words settingsBetween(Scene from, const Scene& to);

/// "[run]" or "[[region]]".
std::string headingOf(const SceneTable& table);

}  // namespace gyro
