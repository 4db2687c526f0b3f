#pragma once

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sim/base/stopwatch.hpp"

struct GLFWwindow;

namespace gyro {

/// The desktop's window, with its OpenGL context current. It is hidden until show().
class Display {
public:
    /// With no `size`, it returns to the place `saved`, as far as that is still on a monitor, or else suits
    /// the monitor.
    explicit Display(std::optional<glm::ivec2> size, std::optional<glm::ivec4> saved = std::nullopt);
    Display(const Display&) = delete;
    Display& operator=(const Display&) = delete;
    ~Display() = default;

    static bool isAvailable();

    GLFWwindow* handle() const { return window_.get(); }
    void show();
    bool isOpen() const;
    void close();
    /// Those that were dropped on the window since the last call.
    std::vector<std::string> takeDroppedFiles() { return std::exchange(dropped_, {}); }
    void setTitle(const std::string& title);
    void setFullScreen(bool full);

    /// Its corner and size, outside full screen.
    glm::ivec4 place() const;

    /// How much larger than at 96 dots an inch the interface should be.
    float scale() const;

    /// Shows the frame, and waits until the next is due.
    void present();

private:
    struct Library {
        Library();
        Library(const Library&) = delete;
        Library& operator=(const Library&) = delete;
        ~Library();
    };

    Library library_;
    std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_;
    std::optional<glm::ivec4> windowed_;  ///< In full screen, the place and size to return to.
    std::string title_;
    std::vector<std::string> dropped_;
    Stopwatch clock_;
    double framePeriod_ = 1.0 / 60, nextFrameAt_ = 0;
};

}  // namespace gyro
