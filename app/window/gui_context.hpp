#pragma once

struct GLFWwindow;

namespace gyro {

/// Dear ImGui and ImPlot, in gyrolume's theme, on the current OpenGL context.
class GuiContext {
public:
    /// Input comes from `window`, if there is one.
    explicit GuiContext(float scale, GLFWwindow* window = nullptr);
    GuiContext(const GuiContext&) = delete;
    GuiContext& operator=(const GuiContext&) = delete;
    ~GuiContext();

    static void beginFrame();
    static void draw();
};

}  // namespace gyro
