#pragma once

#include <filesystem>
#include <string>

#include "sim/scene/scene.hpp"

namespace gyro {

/// Every key in use, as text that reads back to exactly these values. Paths are relative to `folder`.
std::string toToml(const Scene& scene, const std::filesystem::path& folder);

void saveScene(const Scene& scene, const std::filesystem::path& file);

/// The KEY=VALUE settings that turn `from` into `to`, but for mode edits, which no setting can make.
Words settingsBetween(const Scene& from, const Scene& to);

/// docs/scenes.md's tables of keys.
std::string sceneReference();

}  // namespace gyro
