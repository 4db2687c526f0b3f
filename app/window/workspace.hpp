#pragma once

#include "app/capture/capture.hpp"
#include "app/model/preferences.hpp"
#include "app/panels/device_panel.hpp"
#include "app/panels/gallery.hpp"
#include "app/panels/lab.hpp"
#include "app/panels/lesson_panel.hpp"
#include "app/panels/mode_editor.hpp"
#include "app/panels/notices.hpp"
#include "app/window/scene_view.hpp"
#include "app/window/search.hpp"
#include "app/window/window_options.hpp"

namespace gyro {

/// Which panels are open, and the window's modes.
struct Layout {
    bool showsControls = true, showsPlots = true, showsModeEditor = false, showsComparison = false;
    bool presents = false, wantsToQuit = false, wantsHelp = false;
    Tool tool = Tool::None;
};

/// All of the window that belongs to one device. It owns the model and the panels, lays the panels out, and
/// hands each the parts of the model that it uses. The menus and shortcuts act on it.
class Workspace {
public:
    Workspace(Device& device, const LoadedScene& first, const WindowOptions& options,
              Preferences& preferences, Recovery& recovery);

    /// Takes in what the simulation has to show. It comes before an ImGui frame.
    void update();
    /// The part that belongs in an ImGui frame.
    void layOut(std::span<const std::string> droppedFiles);
    /// The OpenGL part.
    void drawScene() { view_.draw(editor().scene().view); }

    /// Call once the whole frame is drawn. It saves the picture of a plot, if one is due.
    void finishFrame();

    /// Opens a preset, a scene file or a checkpoint, in the place of any lesson.
    void open(const std::string& fileOrPreset);
    /// A lesson with a mistake becomes a message, and the one that is open stays.
    void openLesson(const std::string& fileOrName, std::size_t step = 0);
    void closeLesson();
    /// Null unless a lesson is open.
    LessonPlayer* lesson() const { return lesson_.get(); }

    Session& session() { return session_; }
    Editor& editor() { return session_.editor(); }
    Playback& playback() { return session_.playback(); }
    Ui& ui() { return ui_; }
    Layout& layout() { return layout_; }
    Preferences& preferences() { return preferences_; }
    Capture& capture() { return capture_; }
    Camera& camera() { return view_.camera(); }
    const Form& form() const { return form_; }
    const SceneView& view() const { return view_; }
    Search& search() { return search_; }
    Gallery& gallery() { return gallery_; }
    Lab& lab() { return lab_; }

    bool wantsCpu() const { return notices_.wantsCpu(); }
    std::string deviceTab() { return playback().backend() == Backend::Cuda ? "GPU" : "CPU"; }
    std::string_view route() { return view_.renderer().upload().route(); }

private:
    void beginFrame();
    /// Call after whatever may have opened a scene, and before the panels that show it.
    void followScene();
    /// Turns the panels to the lesson's present step.
    void followLesson();
    void drawLesson(Area area);
    void drawSelectedKeys();
    void drawControls(Area area);
    /// Returns the area that is left for the scene.
    Area drawCaption(Area area);
    /// Returns the area that is left for the scene.
    Area drawSidePanels(Area area);

    Session session_;
    SceneView view_;  // After the session, so that it has finished with a snapshot before that is freed.
    Preferences& preferences_;
    Ui ui_;
    Form form_;
    Layout layout_;
    Capture capture_;

    Notices notices_;
    Gallery gallery_;
    Search search_;
    Lab lab_;
    DevicePanel devicePanel_;
    ModeEditor modeEditor_;
    std::unique_ptr<LessonPlayer> lesson_;
    std::string lessonSource_;
    std::string enlarged_;  ///< The plot that was last seen to be enlarged.
    std::string selected_;  ///< The thing that was last seen to be selected.

    std::uint64_t opening_ = 0;  ///< Of the scene that the panels were last turned to.
    std::uint64_t lessonVisit_ = 0, keepings_ = 0;
    bool showedControls_ = true;  ///< Before the lesson, which has the control that it needs.
    RateMeter frameRate_;
};

}  // namespace gyro
