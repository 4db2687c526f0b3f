#pragma once

#include <imgui.h>

#include <array>
#include <cstddef>

#include "render/colour_map.hpp"

namespace gyro {

/// A rectangle on the screen.
struct Area {
    ImVec2 low, high;

    ImVec2 size() const { return high - low; }
    ImVec2 center() const { return (low + high) * 0.5F; }
    bool overlaps(const Area& other) const {
        return low.x < other.high.x && other.low.x < high.x && low.y < other.high.y && other.low.y < high.y;
    }
    bool holds(const Area& other) const {
        return low.x <= other.low.x && low.y <= other.low.y && other.high.x <= high.x &&
               other.high.y <= high.y;
    }
};

/// A length in units of the font's height, so that the layout follows the monitor's scale.
inline float em(float count) {
    return count * ImGui::GetFontSize();
}

/// Makes the type smaller or larger for as long as it lives.
class FontScale {
public:
    explicit FontScale(float factor) { ImGui::PushFont(nullptr, factor * ImGui::GetStyle().FontSizeBase); }
    FontScale(const FontScale&) = delete;
    FontScale& operator=(const FontScale&) = delete;
    ~FontScale() { ImGui::PopFont(); }
};

namespace theme {

struct Palette {
    ImVec4 panel, plot, text, quiet, accent, second, warning, error;
    std::array<ImVec4, 3> axes;
    /// Of what lies on a panel, from the faintest: a popup, a field, a button, a hovered one, a pressed one.
    std::array<ImVec4, 5> raised;
};

Theme current();
const Palette& colours();
/// A glowing colour of the scene, as the current theme shows it.
ImVec4 ofScene(glm::vec3 screenColour, float opacity = 1);

inline ImVec4 faded(ImVec4 colour, float opacity) {
    return {colour.x, colour.y, colour.z, opacity};
}

/// The colour of the n-th followed particle, on a dark ground.
glm::vec3 orbitColour(std::size_t index);

/// Sets the font, sizes and colours of the current ImGui and ImPlot contexts.
void apply(float scale);
/// Changes the theme, and the colours of the current contexts.
void use(Theme theme);

}  // namespace theme
}  // namespace gyro
