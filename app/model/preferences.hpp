#pragma once

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "render/colour_map.hpp"

namespace gyro {

/// What the window remembers between runs, in settings.toml in the user's configuration folder.
struct Preferences {
    /// What is missing or damaged takes its default.
    static Preferences load();

    /// A folder that cannot be written costs only the memory.
    void save() const;

    void noteRecent(const std::filesystem::path& file);

    bool operator==(const Preferences&) const = default;

    std::optional<glm::ivec4> place;  ///< The window's corner and size.
    std::vector<std::string> recent;  ///< The latest first.
    glm::ivec2 captureSize{1920, 1080};
    Theme theme = Theme::Dark;
    bool snaps = true;  ///< Whether handles move in round steps.
};

}  // namespace gyro
