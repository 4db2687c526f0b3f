#pragma once

#include "app/panels/device_panel.hpp"
#include "app/panels/mode_editor.hpp"
#include "app/window/display.hpp"
#include "app/window/gui_context.hpp"
#include "app/window/scene_view.hpp"

namespace gyro {

/// The whole window. It lays out the panels around the scene, one frame at a time.
class Window {
public:
    Window(Device& device, const LoadedScene& first, const Options& options);

    bool isOpen() const { return display_.isOpen(); }

    /// `beforeShowing` may read the finished frame.
    void frame(const std::function<void()>& beforeShowing = {});

    const Session& session() const { return session_; }
    GLFWwindow* handle() const { return display_.handle(); }
    const Ui& ui() const { return ui_; }
    std::string_view route() { return view_.renderer().upload().route(); }

private:
    void takeDropped(const std::string& file);
    void layOut();
    void drawControls(Area area);

    Display display_;
    GuiContext gui_;
    Session session_;
    Ui ui_;
    SceneView view_;  // After the session, so that it has finished with a snapshot before that is freed.
    DevicePanel devicePanel_;
    ModeEditor modeEditor_;
    RateMeter frameRate_;
};

}  // namespace gyro
