#include "app/window/window.hpp"

#include <GLFW/glfw3.h>

#include "app/panels/panels.hpp"
#include "app/panels/widgets.hpp"
#include "sim/core/text.hpp"
#include "sim/scene/flow_edits.hpp"
#include "sim/scene/table_edits.hpp"

namespace gyro {

Window::Window(Device& device, const LoadedScene& first, const Options& options)
    : display_(options.size),
      gui_(display_.scale(), display_.handle()),
      session_(device, first, options, gl::isSoftware()),
      ui_(session_),
      view_(device.backend(), options.interop) {
    ui_.presents = options.presents;
    if (!options.lesson.empty()) ui_.openLesson(options.lesson);
    display_.show();
}

void Window::drawControls(Area area) {
    beginPanel("controls", area, ImGuiWindowFlags_NoScrollbar);
    if (beginTabBar("pages")) {
        tab(ui_, "Field", [&] { drawFieldPanel(ui_); });
        tab(ui_, "Particles", [&] { drawParticlesPanel(ui_); });
        tab(ui_, "Regions", [&] { drawRegionsPanel(ui_); });
        tab(ui_, "Flow", [&] { drawFlowPanel(ui_); });
        tab(ui_, ui_.deviceTab().c_str(), [&] { devicePanel_.draw(ui_); });
        tab(ui_, "View", [&] { drawViewPanel(ui_, view_.camera()); });
        ImGui::EndTabBar();
    }
    ImGui::End();
}

void Window::layOut() {
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    const float top = std::round(em(2.5F));
    const float bottom = size.y - std::round(em(1.8F));
    drawTopBar(ui_, view_.camera(), {{0, 0}, {size.x, top}});
    drawStatusBar(ui_, view_.renderer().upload(), frameRate_.rate(), {{0, bottom}, size});

    // The panels give way, one after the other, to keep room for the scene.
    Area scene{{0, top}, {size.x, bottom}};
    if (ui_.lesson) {
        scene.high.x -= std::round(std::min(em(25), 0.45F * size.x));
        drawLessonPanel(ui_, {{scene.high.x, top}, {size.x, scene.high.y}});
    }
    ui_.followScene();
    if (ui_.showsModeEditor && scene.size().y > em(24)) {
        scene.high.y -= std::round(std::max(em(17), 0.42F * scene.size().y));
        modeEditor_.draw(ui_, {{0, scene.high.y}, {scene.high.x, bottom}});
    } else {
        modeEditor_.rest(session_);
    }
    const bool showsScene = ui_.lab.exhibit == Exhibit::Scene;
    const bool wantsControls = ui_.lesson ? !ui_.pointedAt.empty() : showsScene;
    if (ui_.showsControls && wantsControls && scene.size().x > em(36)) {
        scene.low.x = std::round(em(22.5F));
        // A lesson has the right side, so the plots that it speaks of go under the controls.
        const bool stacksPlots = ui_.lesson && ui_.showsPlots && showsScene;
        const float middle = stacksPlots ? std::round(top + 0.36F * scene.size().y) : scene.high.y;
        drawControls({{0, top}, {scene.low.x, middle}});
        if (stacksPlots) drawPlotsPanel(ui_, {{0, middle}, {scene.low.x, scene.high.y}});
    }
    if (ui_.showsPlots && showsScene && !ui_.lesson && scene.size().x > em(48)) {
        scene.high.x -= std::round(em(18.5F));
        drawPlotsPanel(ui_, {{scene.high.x, top}, {size.x, scene.high.y}});
    }
    view_.interact(ui_, showsScene ? scene : Area{});
    if (showsScene) {
        drawComparison(ui_, scene);
    } else {
        drawLab(ui_, scene);
        drawNotices(ui_, {{scene.low.x, scene.high.y - em(5)}, scene.high}, true);
    }
    ui_.filePrompt.draw(ui_);
}

void Window::takeDropped(const std::string& file) {
    const std::string extension = lowerCase(std::filesystem::path(file).extension().string());
    if (extension == ".toml") return session_.open(file);
    if (std::ranges::count(split(kGridExtensions, ' '), extension) > 0)
        return session_.edit([&](Scene& scene) { startTable(scene, file); });
    if (extension != ".stl" && extension != ".obj")
        return session_.tell(
            "A dropped file can be a scene (.toml), a mesh (.stl, .obj) or a grid of B (.npy, .vti, .vtk, "
            ".txt).");
    if (!session_.attempt([&] { readMesh(file); })) return;
    if (!session_.scene().flow.enabled || session_.scene().flow.kind != FlowCase::Tunnel)
        session_.open("tunnel");
    session_.edit([&](Scene& scene) { putInTunnel(scene, file); });
}

void Window::frame(const std::function<void()>& beforeShowing) {
    glfwPollEvents();
    view_.renderer().upload().finish();
    if (session_.update(frameRate_.rate())) {
        session_.attempt([&] { view_.renderer().show(session_.snapshot().picture); });
        devicePanel_.record(session_);
    }
    display_.setTitle(session_.name() + " – gyrolume");

    // A projector shows what a small window would, larger.
    display_.setFullScreen(ui_.presents);
    ImGuiStyle& style = ImGui::GetStyle();
    const ImVec2 fit = ImGui::GetIO().DisplaySize / ImVec2(960, 560);
    style.FontScaleMain = ui_.presents ? std::max(1.0F, std::min(fit.x, fit.y) / style.FontScaleDpi) : 1;
    GuiContext::beginFrame();
    ui_.beginFrame();
    for (const std::string& file : display_.takeDroppedFiles()) takeDropped(file);
    layOut();
    if (ui_.wantsToQuit) display_.close();

    // The panels have no backgrounds of their own: clearing is far cheaper than blending them in software.
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glClearColor(theme::kPanel.x, theme::kPanel.y, theme::kPanel.z, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    view_.draw(session_.scene().view);
    GuiContext::draw();
    if (beforeShowing) beforeShowing();
    display_.present();
    frameRate_.tick();
}

}  // namespace gyro
