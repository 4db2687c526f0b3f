#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gyro {

inline constexpr std::string_view kDefaultPreset = "turbulence";

/// A scene from assets/presets. Its first line is a comment that describes it, and a later one, "# Topic:
/// ...", gives its place in the gallery.
struct Preset {
    std::string name;
    std::string_view summary, text, topic;
};

/// The default first, then by name.
const std::vector<Preset>& presets();

/// Null if there is none of that name.
const Preset* findPreset(std::string_view name);

}  // namespace gyro
