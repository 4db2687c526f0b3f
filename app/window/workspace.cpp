#include "app/window/workspace.hpp"

#include <fstream>

#include "app/model/flow_edits.hpp"
#include "app/model/table_edits.hpp"
#include "app/panels/panels.hpp"
#include "app/widgets/widgets.hpp"
#include "sim/base/text.hpp"

namespace gyro {
namespace {

/// Modes or starts, as its header tells.
void takeDroppedTable(Session& session, const std::string& file) {
    session.edit([&](Scene& scene) {
        std::string start(1 << 14, ' ');
        std::ifstream(file).read(start.data(), std::ssize(start));
        const bool isModes = lowerCase(start).find("kx") != std::string::npos;
        (isModes ? scene.field.turbulence.enabled : scene.particles.enabled) = true;
        (isModes ? scene.field.turbulence.file : scene.particles.file) = file;
        if (isModes) scene.field.turbulence.edits.clear();
    });
}

}  // namespace

Workspace::Workspace(Device& device, const LoadedScene& first, const Options& options,
                     Preferences& preferences, Recovery& recovery)
    : session_(device, first, options, gl::isSoftware()),
      view_(device.backend(), options.interop),
      ui_(session_, view_.camera(), preferences, recovery, options.interop) {}

void Workspace::update() {
    session_.attempt([this] { view_.renderer().upload().finish(); });
    ui_.capture.update(view_.camera());
    if (session_.update(frameRate_.rate())) {
        session_.attempt([this] { view_.renderer().show(session_.snapshot().picture); });
        devicePanel_.record(session_);
    }
    frameRate_.tick();
}

void Workspace::drawControls(Area area) {
    beginPanel("controls", area, ImGuiWindowFlags_NoScrollbar);
    if (beginTabBar("pages")) {
        tab(ui_, "Field", [&] { drawFieldPanel(ui_); });
        tab(ui_, "Particles", [&] { drawParticlesPanel(ui_); });
        tab(ui_, "Regions", [&] { drawRegionsPanel(ui_); });
        tab(ui_, "Flow", [&] { drawFlowPanel(ui_); });
        tab(ui_, ui_.deviceTab().c_str(), [&] { devicePanel_.draw(ui_); });
        tab(ui_, "View", [&] { drawViewPanel(ui_); });
        ImGui::EndTabBar();
    }
    ImGui::End();
}

void Workspace::layOut(std::span<const std::string> droppedFiles) {
    ui_.beginFrame();
    for (const std::string& file : droppedFiles) takeDropped(file);

    const ImVec2 size = ImGui::GetIO().DisplaySize;
    const float top = std::round(em(2.5F));
    const float bottom = size.y - std::round(em(1.8F));
    drawTopBar(ui_, {{0, 0}, {size.x, top}});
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
    ui_.gallery.draw(ui_);
    ui_.filePrompt.draw(ui_);
}

void Workspace::takeDropped(const std::string& file) {
    const std::string extension = lowerCase(std::filesystem::path(file).extension().string());
    if (extension == ".toml" || extension == kCheckpointExtension) return ui_.open(file);
    if (extension == ".csv") return takeDroppedTable(session_, file);
    if (std::ranges::count(split(kGridExtensions, ' '), extension) > 0)
        return session_.edit([&](Scene& scene) { startTable(scene, file); });
    if (extension != ".stl" && extension != ".obj")
        return session_.tell(
            "A dropped file can be a scene (.toml), a checkpoint (.gyro), modes or starts (.csv), a mesh "
            "(.stl, .obj) or a grid of B (.npy, .vti, .vtk, .txt).");
    if (!session_.attempt([&] { readMesh(file); })) return;
    if (!session_.scene().flow.enabled || session_.scene().flow.kind != FlowCase::Tunnel)
        session_.open("tunnel");
    session_.edit([&](Scene& scene) { putInTunnel(scene, file); });
}

}  // namespace gyro
