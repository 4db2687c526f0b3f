#pragma once
#include <functional>

struct GLFWwindow;
struct ImGuiContext;
struct ImPlotContext;

namespace gyro {

/// Dear ImGui and ImPlot, in gyrolume's theme, on the current OpenGL context. The first one made is current.
class GuiContext {
public:
    /// Input comes from `window`, if there is one.
    explicit GuiContext(float scale, GLFWwindow* window = nullptr);
    GuiContext(const GuiContext&) = delete;
    GuiContext& operator=(const GuiContext&) = delete;
    ~GuiContext();

    static void beginFrame();
    static void draw();

    /// Runs `action` with this one current.
    void use(const std::function<void()>& action) const;

private:
    ImGuiContext* gui_;
    ImPlotContext* plots_;
};

}  // namespace gyro
