#pragma once

#include <filesystem>
#include <string>

#include "sim/scene/scene.hpp"

namespace gyro {

/// Every key in use, as text that reads back to exactly these values. Paths are relative to `folder`.
std::string toToml(const Scene& scene, const std::filesystem::path& folder);

void saveScene(const Scene& scene, const std::filesystem::path& file);

/// docs/scenes.md's tables of keys.
std::string sceneReference();

}  // namespace gyro
