#include "app/window/gui_context.hpp"

#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <implot.h>

#include "app/window/theme.hpp"

namespace gyro {
namespace {

bool hasWindow() {
    return ImGui::GetIO().BackendPlatformUserData != nullptr;
}

}  // namespace

GuiContext::GuiContext(float scale, GLFWwindow* window) {
    ImGui::CreateContext();
    ImPlot::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;  // It would be written into the working folder.
    theme::apply(scale);
    if (window != nullptr) ImGui_ImplGlfw_InitForOpenGL(window, true);
    ImGui_ImplOpenGL3_Init("#version 430 core");
}

GuiContext::~GuiContext() {
    ImGui_ImplOpenGL3_Shutdown();
    if (hasWindow()) ImGui_ImplGlfw_Shutdown();
    ImPlot::DestroyContext();
    ImGui::DestroyContext();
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
