#include "app/widgets/gui_context.hpp"

#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <implot.h>

#include <memory>

#include "app/widgets/theme.hpp"

namespace gyro {
namespace {

bool hasWindow() {
    return ImGui::GetIO().BackendPlatformUserData != nullptr;
}

}  // namespace

GuiContext::GuiContext(float scale, GLFWwindow* window)
    : gui_(ImGui::CreateContext()), plots_(ImPlot::CreateContext()) {
    use([&] {
        ImGui::GetIO().IniFilename = nullptr;  // It would be written into the working folder.
        theme::apply(scale);
        if (window != nullptr) ImGui_ImplGlfw_InitForOpenGL(window, true);
        ImGui_ImplOpenGL3_Init("#version 430 core");
    });
}

GuiContext::~GuiContext() {
    use([] {
        ImGui_ImplOpenGL3_Shutdown();
        if (hasWindow()) ImGui_ImplGlfw_Shutdown();
    });
    ImPlot::DestroyContext(plots_);
    ImGui::DestroyContext(gui_);
}

void GuiContext::use(const std::function<void()>& action) const {
    const std::unique_ptr<ImGuiContext, void (*)(ImGuiContext*)> otherGui(ImGui::GetCurrentContext(),
                                                                          ImGui::SetCurrentContext);
    const std::unique_ptr<ImPlotContext, void (*)(ImPlotContext*)> otherPlots(ImPlot::GetCurrentContext(),
                                                                              ImPlot::SetCurrentContext);
    ImGui::SetCurrentContext(gui_);
    ImPlot::SetCurrentContext(plots_);
    action();
}

void GuiContext::beginFrame() {
    ImGui_ImplOpenGL3_NewFrame();
    if (hasWindow()) ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
}

void GuiContext::draw() {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

}  // namespace gyro
