#include "app/window/display.hpp"

#include <GLFW/glfw3.h>
#include <glm/common.hpp>

#include <algorithm>
#include <thread>

#include "app/model/assets.hpp"
#include "render/gl.hpp"
#include "render/image.hpp"
#include "sim/base/error.hpp"
#include "sim/base/platform.hpp"

namespace gyro {
namespace {

std::string lastGlfwError() {
    const char* description = nullptr;
    glfwGetError(&description);
    return description != nullptr ? description : "no reason was given";
}

const GLFWvidmode* videoMode() {
    GLFWmonitor* monitor = glfwGetPrimaryMonitor();
    return monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
}

glm::ivec2 sizeForMonitor(bool software) {
    const GLFWvidmode* mode = videoMode();
    if (mode == nullptr) return {1280, 720};
    glm::ivec2 screen(mode->width, mode->height);
#ifdef GLFW_PLATFORM_WAYLAND
    // Wayland gives a monitor's size in pixels, and takes a window's in units of its scale.
    if (float scale = 1; glfwGetPlatform() == GLFW_PLATFORM_WAYLAND) {
        glfwGetMonitorContentScale(glfwGetPrimaryMonitor(), &scale, nullptr);
        screen = glm::vec2(screen) / std::max(scale, 1.0F);
    }
#endif
    const glm::ivec2 modest(1280, 720);
    return glm::min(software ? modest : glm::max(modest, screen * 5 / 6), screen);
}

/// `place`, moved and shrunk onto the monitor that holds its middle, or else onto the first.
std::optional<glm::ivec4> onMonitor(glm::ivec4 place) {
    int count = 0;
    GLFWmonitor** monitors = glfwGetMonitors(&count);
    const glm::ivec2 corner(place.x, place.y);
    const glm::ivec2 middle = corner + glm::ivec2(place.z, place.w) / 2;
    std::optional<glm::ivec4> best;
    for (int i = 0; i < count; ++i) {
        glm::ivec2 low;
        glm::ivec2 room;
        glfwGetMonitorWorkarea(monitors[i], &low.x, &low.y, &room.x, &room.y);
        if (best && glm::clamp(middle, low, low + room) != middle) continue;
        const glm::ivec2 size = glm::min(glm::max(glm::ivec2(place.z, place.w), glm::ivec2(320, 200)), room);
        best = glm::ivec4(glm::clamp(corner, low, low + room - size), size);
    }
    return best;
}

void setIcon(GLFWwindow* window) {
    const Image icon = decodePng(asset("assets/desktop/gyrolume.png"));
    const auto width = static_cast<std::size_t>(icon.size.x);
    std::vector<unsigned char> pixels;
    for (std::size_t end = icon.pixels.size(); end > 0; end -= 3 * width) {
        for (std::size_t i = end - 3 * width; i < end; i += 3)
            pixels.insert(pixels.end(), {icon.pixels[i], icon.pixels[i + 1], icon.pixels[i + 2], 255});
    }
    const GLFWimage image{icon.size.x, icon.size.y, pixels.data()};
    glfwSetWindowIcon(window, 1, &image);
}

}  // namespace

bool Display::isAvailable() {
    return !platform::environment("DISPLAY").empty() || !platform::environment("WAYLAND_DISPLAY").empty();
}

Display::Library::Library() {
    constexpr std::string_view kAdvice = R"("gyrolume render" and "gyrolume simulate" need none.)";
    if (!isAvailable())
        throw InputError("there is no display for the window: neither DISPLAY nor WAYLAND_DISPLAY is set. {}",
                         kAdvice);
#ifdef GLFW_PLATFORM_X11
    // X11, through XWayland if need be, has window borders everywhere and is where CUDA's interop is known to
    // work.
    if (!platform::environment("DISPLAY").empty()) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
    if (glfwInit() == GLFW_TRUE) return;
    // DISPLAY may be left over from a session that has ended.
    if (!platform::environment("WAYLAND_DISPLAY").empty()) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_WAYLAND);
#endif
    if (glfwInit() == GLFW_FALSE)
        throw InputError("the display cannot be opened ({}). {}", lastGlfwError(), kAdvice);
}

Display::Library::~Library() {
    glfwTerminate();
}

Display::Display(std::optional<glm::ivec2> size, std::optional<glm::ivec4> saved)
    : window_(nullptr, glfwDestroyWindow) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "gyrolume");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "gyrolume");
#ifdef GLFW_WAYLAND_APP_ID
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, "gyrolume");
#endif
    const glm::ivec2 first = size.value_or(sizeForMonitor(false));
    window_.reset(glfwCreateWindow(first.x, first.y, "gyrolume", nullptr, nullptr));
    if (!window_)
        throw gl::TooOld(
            "the window needs OpenGL 4.3, and could not get it ({}). \"gyrolume simulate\" needs no "
            "graphics.",
            lastGlfwError());
    glfwMakeContextCurrent(handle());
    gl::load(reinterpret_cast<GLADloadproc>(glfwGetProcAddress));
    glfwSwapInterval(1);
    glfwSetWindowUserPointer(handle(), this);
    glfwSetDropCallback(handle(), [](GLFWwindow* window, int count, const char** paths) {
        std::vector<std::string>& dropped = static_cast<Display*>(glfwGetWindowUserPointer(window))->dropped_;
        dropped.insert(dropped.end(), paths, paths + count);
    });

    // A software renderer pays for every pixel and every frame with time that the simulation needs.
    if (gl::isSoftware()) {
        const glm::ivec2 modest = size.value_or(sizeForMonitor(true));
        glfwSetWindowSize(handle(), modest.x, modest.y);
        framePeriod_ = 1.0 / 30;
    } else if (const GLFWvidmode* mode = videoMode()) {
        framePeriod_ =
            0.99 /
            std::max(60, mode->refreshRate);  // Where the swap waits for the screen, that sets the pace.
    }
    if (const std::optional<glm::ivec4> place = saved && !size ? onMonitor(*saved) : std::nullopt) {
        glfwSetWindowSize(handle(), place->z, place->w);
        glfwSetWindowPos(handle(), place->x, place->y);
    }
    setIcon(handle());
}

void Display::show() {
    glfwShowWindow(handle());
}

bool Display::isOpen() const {
    return glfwWindowShouldClose(handle()) == GLFW_FALSE;
}

void Display::close() {
    glfwSetWindowShouldClose(handle(), GLFW_TRUE);
}

void Display::setTitle(const std::string& title) {
    if (title != title_) glfwSetWindowTitle(handle(), title.c_str());
    title_ = title;
}

void Display::setFullScreen(bool full) {
    const GLFWvidmode* mode = full != windowed_.has_value() ? videoMode() : nullptr;
    if (mode == nullptr) return;
    if (const std::optional<glm::ivec4> back = std::exchange(windowed_, std::nullopt))
        return glfwSetWindowMonitor(handle(), nullptr, back->x, back->y, back->z, back->w, GLFW_DONT_CARE);
    windowed_ = place();
    glfwSetWindowAttrib(handle(), GLFW_AUTO_ICONIFY, GLFW_FALSE);
    glfwSetWindowMonitor(handle(), glfwGetPrimaryMonitor(), 0, 0, mode->width, mode->height,
                         mode->refreshRate);
}

glm::ivec4 Display::place() const {
    glm::ivec4 now(0);
    glfwGetWindowPos(handle(), &now.x, &now.y);
    glfwGetWindowSize(handle(), &now.z, &now.w);
    return windowed_.value_or(now);
}

float Display::scale() const {
    float content = 1;
    glfwGetWindowContentScale(handle(), &content, nullptr);
    // Wayland scales the framebuffer by itself, and leaves the window's own units as they are.
    int windowWidth = 0;
    int framebufferWidth = 0;
    glfwGetWindowSize(handle(), &windowWidth, nullptr);
    glfwGetFramebufferSize(handle(), &framebufferWidth, nullptr);
    return framebufferWidth > windowWidth ? 1 : std::clamp(content, 1.0F, 4.0F);
}

void Display::present() {
    glfwSwapBuffers(handle());
    const double now = clock_.seconds();
    nextFrameAt_ = std::max(nextFrameAt_ + framePeriod_, now - framePeriod_);
    if (nextFrameAt_ > now) std::this_thread::sleep_for(std::chrono::duration<double>(nextFrameAt_ - now));
}

}  // namespace gyro
