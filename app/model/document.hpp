#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "sim/scene/scene.hpp"

namespace gyro {

/// The scene in the window, and where it came from.
struct Document {
    Scene scene;
    std::string name;
    std::filesystem::path file;      ///< Where Save writes; empty if it must ask.
    std::optional<Scene> stored;     ///< As it was opened or saved; absent if it is nowhere else.
    std::optional<Scene> otherSize;  ///< Of a scene that was scaled down, the size that is not running.
    bool isOfLesson = false;

    /// A turn of the camera does not count.
    bool isUnsaved() const;

    /// Copies `target` aside, unless it holds just what saving wrote there: it may have comments, or changes
    /// from an editor. Returns the copy, or an empty path.
    std::filesystem::path backUp(const std::filesystem::path& target) const;

    /// A command that simulates this scene, as its file or preset with --set. Refuses mode edits that are not
    /// saved.
    std::string commandLine() const;
};

/// `scene`, seen from where `other` is.
Scene withCameraOf(Scene scene, const Scene& other);

}  // namespace gyro
