#include "app/window/window.hpp"

#include <GLFW/glfw3.h>
#include <fmt/format.h>

namespace gyro {

Window::Window(Device& device, const LoadedScene& first, const WindowOptions& options)
    : options_(options),
      preferences_(options.remembers ? Preferences::load() : Preferences{}),
      savedPreferences_(preferences_),
      recovery_(options.remembers),
      display_(options.size, preferences_.place),
      gui_(display_.scale(), display_.handle()),
      workspace_(std::make_unique<Workspace>(device, first, options, preferences_, recovery_)) {
    workspace_->layout().presents = options.presents;
    theme::use(options.theme.value_or(preferences_.theme));
    if (!options.lesson.empty()) workspace_->openLesson(options.lesson);
    if (!session().editor().file().empty()) preferences_.noteRecent(session().editor().file());
    display_.show();
}

Window::~Window() {
    if (!options_.size) preferences_.place = display_.place();
    session().messages().attempt([this] { remember(true); });
}

void Window::remember(bool isLast) {
    recovery_.follow(session().editor().latestDocument(), isLast);
    if (options_.remembers && preferences_ != savedPreferences_) (savedPreferences_ = preferences_).save();
}

void Window::moveToCpu() {
    Document document = session().editor().document();
    const bool presents = workspace_->layout().presents;
    std::unique_ptr<Device> cpu = openDevice(Backend::Cpu, options_.threads);
    WindowOptions plain;
    plain.fullSize = options_.fullSize;
    workspace_ = std::make_unique<Workspace>(*cpu, LoadedScene{{}, true, {}}, plain, preferences_, recovery_);
    cpu_ = std::move(cpu);
    session().editor().takeOver(std::move(document));
    workspace_->layout().presents = presents;
}

void Window::frame(const std::function<void()>& beforeShowing) {
    glfwPollEvents();
    if (workspace_->wantsCpu()) moveToCpu();
    workspace_->update();
    remember(false);
    display_.setTitle(fmt::format("{}{} – gyrolume", session().editor().name(),
                                  session().editor().document().isUnsaved() ? " (edited)" : ""));

    // A projector shows what a small window would, larger.
    display_.setFullScreen(workspace_->layout().presents);
    ImGuiStyle& style = ImGui::GetStyle();
    const ImVec2 fit = ImGui::GetIO().DisplaySize / ImVec2(960, 560);
    style.FontScaleMain =
        workspace_->layout().presents ? std::max(1.0F, std::min(fit.x, fit.y) / style.FontScaleDpi) : 1;

    GuiContext::beginFrame();
    workspace_->layOut(display_.takeDroppedFiles());
    if (workspace_->layout().wantsToQuit) display_.close();

    // The panels have no backgrounds of their own: clearing is far cheaper than blending them in software.
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glClearColor(theme::colours().panel.x, theme::colours().panel.y, theme::colours().panel.z, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    workspace_->drawScene();
    GuiContext::draw();
    workspace_->finishFrame();
    if (beforeShowing) beforeShowing();
    display_.present();
}

}  // namespace gyro
