#include "app/window/window.hpp"

#include <GLFW/glfw3.h>
#include <fmt/format.h>

namespace gyro {

Window::Window(Device& device, const LoadedScene& first, const Options& options)
    : options_(options),
      preferences_(options.remembers ? Preferences::load() : Preferences{}),
      savedPreferences_(preferences_),
      recovery_(options.remembers),
      display_(options.size, preferences_.place),
      gui_(display_.scale(), display_.handle()),
      workspace_(std::make_unique<Workspace>(device, first, options, preferences_, recovery_)) {
    ui().presents = options.presents;
    if (!options.lesson.empty()) ui().openLesson(options.lesson);
    if (!session().file().empty()) preferences_.noteRecent(session().file());
    display_.show();
}

Window::~Window() {
    if (!options_.size) preferences_.place = display_.place();
    session().attempt([this] { remember(true); });
}

void Window::remember(bool isLast) {
    recovery_.follow(session().document(), isLast);
    if (options_.remembers && preferences_ != savedPreferences_) (savedPreferences_ = preferences_).save();
}

void Window::moveToCpu() {
    Document document = session().document();
    const bool presents = ui().presents;
    std::unique_ptr<Device> cpu = openDevice(Backend::Cpu, options_.threads);
    Options plain;
    plain.fullSize = options_.fullSize;
    workspace_ = std::make_unique<Workspace>(*cpu, LoadedScene{{}, true, {}}, plain, preferences_, recovery_);
    cpu_ = std::move(cpu);
    session().takeOver(std::move(document));
    ui().presents = presents;
}

void Window::frame(const std::function<void()>& beforeShowing) {
    glfwPollEvents();
    if (ui().wantsCpu) moveToCpu();
    workspace_->update();
    remember(false);
    display_.setTitle(fmt::format("{}{} – gyrolume", session().name(),
                                  session().document().isUnsaved() ? " (edited)" : ""));

    // A projector shows what a small window would, larger.
    display_.setFullScreen(ui().presents);
    ImGuiStyle& style = ImGui::GetStyle();
    const ImVec2 fit = ImGui::GetIO().DisplaySize / ImVec2(960, 560);
    style.FontScaleMain = ui().presents ? std::max(1.0F, std::min(fit.x, fit.y) / style.FontScaleDpi) : 1;

    GuiContext::beginFrame();
    workspace_->layOut(display_.takeDroppedFiles());
    if (ui().wantsToQuit) display_.close();

    // The panels have no backgrounds of their own: clearing is far cheaper than blending them in software.
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glClearColor(theme::kPanel.x, theme::kPanel.y, theme::kPanel.z, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    workspace_->drawScene();
    GuiContext::draw();
    if (beforeShowing) beforeShowing();
    display_.present();
}

}  // namespace gyro
