#pragma once

#include <map>

#include "app/capture/capture.hpp"
#include "app/lessons/lesson_player.hpp"
#include "app/model/preferences.hpp"
#include "app/model/recovery.hpp"
#include "app/model/session.hpp"
#include "app/panels/gallery.hpp"
#include "app/panels/lab.hpp"
#include "app/widgets/file_prompt.hpp"
#include "app/widgets/theme.hpp"

namespace gyro {

/// What every panel is handed: the session, and the state that panels share.
struct Ui {
    Ui(Session& running, Camera& looking, Preferences& remembered, Recovery& keeping, bool allowInterop)
        : session(running),
          camera(looking),
          preferences(remembered),
          recovery(keeping),
          capture(running, allowInterop),
          wantedTab(firstTabFor(running.scene())) {}

    /// Empty where any tab will do.
    static std::string firstTabFor(const Scene& scene) {
        return scene.flow.enabled ? "Flow" : (scene.regions.empty() ? "" : "Regions");
    }

    void beginFrame();

    /// Call after whatever may have opened a scene, and before the panels that show it.
    void followScene();

    /// Notes where the last widget is, under a name by which a lesson can point at it and a test can click
    /// it.
    void mark(const std::string& name);

    std::string deviceTab() const { return session.backend() == Backend::Cuda ? "GPU" : "CPU"; }

    /// A preset, a scene file or a checkpoint, in the place of any lesson.
    void open(const std::string& fileOrPreset);

    /// A lesson with a mistake becomes a message, and the one that is open stays.
    void openLesson(const std::string& fileOrName, std::size_t step = 0);
    void closeLesson();

    /// Turns the panels to the lesson's present step.
    void followLesson();

    Session& session;
    Camera& camera;
    Preferences& preferences;
    Recovery& recovery;
    Capture capture;
    Gallery gallery;
    FilePrompt filePrompt;
    bool showsControls = true, showsPlots = true, showsModeEditor = false;
    bool showsComparison = false;
    bool stirs = false, isObstacleSelected = false;
    bool wantsToQuit = false, wantsCpu = false, presents = false;

    Lab lab;
    std::unique_ptr<LessonPlayer> lesson;
    std::string lessonSource;
    std::vector<LessonEntry> lessons;  ///< As the menu last found them.
    std::string pointedAt;             ///< A key whose control is outlined.
    int framesToReveal = 0;            ///< For so long, sections unfold and scroll to show it.

    std::optional<std::size_t> selectedRegion;
    std::string wantedTab;  ///< Comes to the front in the next frame.

    std::map<std::string, Area> landmarks;        ///< Of this frame.
    std::map<std::string, double> sliderCenters;  ///< Of the sliders that span decades around a value.
    std::uint64_t opening = 0;                    ///< The scene that those belong to.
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
