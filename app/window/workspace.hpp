#pragma once

#include "app/panels/device_panel.hpp"
#include "app/panels/mode_editor.hpp"
#include "app/window/scene_view.hpp"

namespace gyro {

/// All of the window that belongs to one device: the session, the scene's view, and the panels around it.
class Workspace {
public:
    Workspace(Device& device, const LoadedScene& first, const Options& options, Preferences& preferences,
              Recovery& recovery);

    /// Takes in what the simulation has to show. It comes before an ImGui frame.
    void update();

    /// The part that belongs in an ImGui frame.
    void layOut(std::span<const std::string> droppedFiles);

    /// The OpenGL part.
    void drawScene() { view_.draw(session_.scene().view); }

    Ui& ui() { return ui_; }
    std::string_view route() { return view_.renderer().upload().route(); }

private:
    void takeDropped(const std::string& file);
    void drawControls(Area area);

    Session session_;
    SceneView view_;  // After the session, so that it has finished with a snapshot before that is freed.
    Ui ui_;
    DevicePanel devicePanel_;
    ModeEditor modeEditor_;
    RateMeter frameRate_;
};

}  // namespace gyro
