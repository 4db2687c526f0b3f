#pragma once

#include <imgui.h>

#include <array>
#include <cstddef>

namespace gyro {

/// A rectangle on the screen.
struct Area {
    ImVec2 low, high;

    ImVec2 size() const { return high - low; }
    ImVec2 center() const { return (low + high) * 0.5F; }
};

/// A length in units of the font's height, so that the layout follows the monitor's scale.
inline float em(float count) {
    return count * ImGui::GetFontSize();
}

namespace theme {

inline constexpr ImVec4 kPanel{0.078F, 0.086F, 0.118F, 1};
inline constexpr ImVec4 kText{0.87F, 0.89F, 0.93F, 1};
inline constexpr ImVec4 kQuiet{0.55F, 0.59F, 0.67F, 1};
inline constexpr ImVec4 kAccent{0.33F, 0.70F, 0.96F, 1};
inline constexpr ImVec4 kSecond{0.99F, 0.62F, 0.32F, 1};
inline constexpr ImVec4 kWarning{0.98F, 0.80F, 0.36F, 1};
inline constexpr ImVec4 kError{1.0F, 0.48F, 0.46F, 1};

inline constexpr std::array<ImVec4, 3> kAxes{
    {{0.95F, 0.5F, 0.48F, 1}, {0.55F, 0.85F, 0.55F, 1}, {0.5F, 0.7F, 1, 1}}};

inline ImVec4 faded(ImVec4 colour, float opacity) {
    return {colour.x, colour.y, colour.z, opacity};
}

/// The colour of the n-th followed particle.
ImVec4 orbitColour(std::size_t index);

/// Sets the font, sizes and colours of the current ImGui and ImPlot contexts.
void apply(float scale);

}  // namespace theme
}  // namespace gyro
