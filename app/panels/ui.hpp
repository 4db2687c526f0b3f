#pragma once

#include <map>

#include "app/panels/file_prompt.hpp"
#include "app/window/session.hpp"
#include "app/window/theme.hpp"

namespace gyro {

/// What every panel is handed: the session, and the state that panels share.
struct Ui {
    explicit Ui(Session& running) : session(running), wantedTab(firstTabFor(running.scene())) {}

    /// Empty where any tab will do.
    static std::string firstTabFor(const Scene& scene) {
        return scene.flow.enabled ? "Flow" : (scene.regions.empty() ? "" : "Regions");
    }

    void beginFrame();

    /// Notes where the last widget is, under a name by which a test can find and click it.
    void mark(const std::string& name) {
        landmarks[name] = {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
    }

    Session& session;
    FilePrompt filePrompt;
    bool showsControls = true, showsPlots = true, showsModeEditor = false;
    bool showsComparison = false;
    bool stirs = false, isObstacleSelected = false;
    bool wantsToQuit = false;
    std::optional<std::size_t> selectedRegion;
    std::string wantedTab;  ///< Comes to the front in the next frame.

    std::map<std::string, Area> landmarks;        ///< Of this frame.
    std::map<std::string, double> sliderCenters;  ///< Of the sliders that span decades around a value.
    std::uint64_t opening = 0;                    ///< The scene that those belong to.
    std::map<ImGuiID, std::string> drafts;        ///< Text that is being typed.
};

inline void Ui::beginFrame() {
    landmarks.clear();
    if (std::exchange(opening, session.opening()) != session.opening()) {
        sliderCenters.clear();
        selectedRegion.reset();
        stirs = isObstacleSelected = false;
        wantedTab = firstTabFor(session.scene());
    }
    if (selectedRegion >= session.scene().regions.size()) selectedRegion.reset();
}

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
