#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "sim/scene/scene.hpp"

namespace gyro {

inline constexpr std::string_view kCheckpointExtension = ".gyro";

inline bool isCheckpointName(std::string_view file) {
    return file.ends_with(kCheckpointExtension);
}

struct LoadedScene {
    Scene scene;
    bool isPreset = false;
    std::vector<std::string> warnings;  ///< Keys that were given and that the scene does not use.
};

/// Reads a scene file or a preset, applies each KEY=VALUE of `overrides`, and validates the whole.
/// An empty VALUE takes the key out. Paths come back absolute.
LoadedScene loadScene(const std::string& fileOrPreset, std::span<const std::string> overrides = {});

/// The same for text that came from `source`. Its paths are relative to `folder`.
LoadedScene parseScene(std::string_view text, const std::string& source, const std::filesystem::path& folder,
                       std::span<const std::string> overrides = {});

/// What parseScene() needs of a file or a preset.
struct SceneText {
    std::string text, source;
    std::filesystem::path folder;
};

SceneText sceneTextOf(const std::string& fileOrPreset);

/// A scene that may not be whole yet. Each key is checked, but not against the others.
Scene draftScene(const SceneText& text, std::span<const std::string> overrides);

}  // namespace gyro
