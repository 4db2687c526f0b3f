#pragma once

#include <map>

#include "app/model/messages.hpp"
#include "app/widgets/file_prompt.hpp"
#include "app/widgets/plot_memory.hpp"
#include "app/widgets/theme.hpp"

namespace gyro {

/// What the widgets themselves remember between frames. It holds nothing of the scene or the simulation.
struct Ui {
    explicit Ui(Messages& shown) : messages(shown) {}

    /// Notes where the last widget is, under a name by which a test can click it.
    void mark(const std::string& name) {
        landmarks[name] = {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
    }

    Messages& messages;
    FilePrompt filePrompt;
    PlotMemory plots;

    std::map<std::string, Area> landmarks;  ///< Of this frame.

    bool focusesNextField = false;  ///< The next text field takes the keyboard.
    std::string wantedTab;          ///< Comes to the front in the next frame.

    std::map<std::string, double> sliderCenters;  ///< Of the sliders that span decades around a value.
    std::map<ImGuiID, std::string> drafts;        ///< Text that is being typed.
};

/// Begins a window that is fixed to `area`, with no decoration and no background. Close it with ImGui::End().
inline void beginPanel(const char* name, Area area, ImGuiWindowFlags flags = 0) {
    ImGui::SetNextWindowPos(area.low);
    ImGui::SetNextWindowSize(area.size());
    ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {0, 0});
    ImGui::Begin(name, nullptr,
                 flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::PopStyleVar();
}

}  // namespace gyro
