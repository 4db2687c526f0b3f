#pragma once

#include <functional>
#include <memory>

#include "app/widgets/gui_context.hpp"
#include "app/window/display.hpp"
#include "app/window/workspace.hpp"

namespace gyro {

/// The whole window, one frame at a time. It outlives a GPU that fails, and goes on with the CPU if the user
/// says so.
class Window {
public:
    Window(Device& device, const LoadedScene& first, const WindowOptions& options);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    bool isOpen() const { return display_.isOpen(); }

    /// `beforeShowing` may read the finished frame.
    void frame(const std::function<void()>& beforeShowing = {});

    Workspace& workspace() const { return *workspace_; }
    Session& session() const { return workspace_->session(); }
    GLFWwindow* handle() const { return display_.handle(); }
    std::string_view route() { return workspace_->route(); }

private:
    void moveToCpu();
    void remember(bool isLast);

    WindowOptions options_;
    Preferences preferences_, savedPreferences_;
    Recovery recovery_;
    Display display_;
    GuiContext gui_;
    std::unique_ptr<Device> cpu_;
    std::unique_ptr<Workspace> workspace_;
};

}  // namespace gyro
