#include "app/window/workspace.hpp"

#include "app/panels/panels.hpp"
#include "app/widgets/widgets.hpp"
#include "app/window/dropped_files.hpp"
#include "app/window/top_bar.hpp"

namespace gyro {
namespace {

/// The tab that holds a key's control. An empty name stands for the device's.
std::string tabOf(std::string_view key) {
    for (const char* ofDevice : {"launch.", "field.turbulence.placement", "field.turbulence.trigonometry",
                                 "field.table.read", "field.table.sort"}) {
        if (key.starts_with(ofDevice)) return "";
    }
    if (key.starts_with("particles.") || key.starts_with("source.") || key.starts_with("run."))
        return "Particles";
    if (key.starts_with("region.") || key.starts_with("emission.") || key.starts_with("detector.") ||
        key.starts_with("field.electrodes."))
        return "Regions";
    if (key.starts_with("flow.") || key == "view.flow") return "Flow";
    return key.starts_with("view.") ? "View" : "Field";
}

/// Empty where any tab will do.
std::string firstTabFor(const Scene& scene) {
    return scene.flow.enabled
               ? "Flow"
               : (!scene.regions.empty() ? "Regions" : (scene.field.parts.empty() ? "" : "Field"));
}

}  // namespace

Workspace::Workspace(Device& device, const LoadedScene& first, const WindowOptions& options,
                     Preferences& preferences, Recovery& recovery)
    : session_(device, first, options, gl::isSoftware()),
      view_(device.backend(), options.interop),
      preferences_(preferences),
      ui_(session_.messages()),
      form_{ui_, editor(), playback()},
      capture_(session_, options.interop),
      notices_(form_, playback(), recovery, capture_),
      lab_(form_, playback(), session_.bench()) {
    ui_.wantedTab = firstTabFor(editor().scene());
}

void Workspace::update() {
    Messages& messages = session_.messages();
    messages.attempt([this] { view_.renderer().upload().finish(); });
    capture_.update(view_.camera());
    if (session_.update(frameRate_.rate())) {
        messages.attempt([this] { view_.renderer().show(playback().snapshot().picture); });
        devicePanel_.record(editor().scene(), playback());
    }
    frameRate_.tick();
}

void Workspace::open(const std::string& fileOrPreset) {
    if (!editor().open(fileOrPreset)) return;
    closeLesson();
    if (!editor().file().empty() || isCheckpointName(fileOrPreset)) preferences_.noteRecent(fileOrPreset);
}

void Workspace::openLesson(const std::string& fileOrName, std::size_t step) {
    session_.messages().attempt([&] {
        Lesson loaded = loadLesson(fileOrName);
        lesson_.reset();
        lesson_ = std::make_unique<LessonPlayer>(session_, std::move(loaded), step);
        lessonSource_ = fileOrName;
    });
}

void Workspace::closeLesson() {
    lesson_.reset();
    ui_.pointedAt.clear();
    lab_.exhibit = Exhibit::Scene;
    lab_.order.only.clear();
}

void Workspace::beginFrame() {
    ui_.landmarks.clear();
    editor().history().setDragging(ImGui::IsMouseDown(ImGuiMouseButton_Left));
    if (lesson_) lesson_->update();
    ui_.framesToReveal = std::max(0, ui_.framesToReveal - (playback().isUpToDate() ? 1 : 0));
}

void Workspace::followScene() {
    if (std::exchange(opening_, editor().opening()) != editor().opening()) {
        ui_.sliderCenters.clear();
        session_.selection() = {};
        layout_.stirs = false;
        ui_.wantedTab = firstTabFor(editor().scene());
        if (lesson_ && !editor().document().isOfLesson) closeLesson();
        if (lesson_) followLesson();
    }
    session_.selection().dropIfGone(editor().scene());
    lab_.isInLesson = lesson_ != nullptr;
    lab_.hidesResults = lesson_ && lesson_->stage() == LessonPlayer::Stage::Asking;
}

void Workspace::followLesson() {
    const LessonStep& step = lesson_->step();
    ui_.pointedAt = step.point;
    if (!step.point.empty()) {
        ui_.wantedTab = tabOf(step.point).empty() ? deviceTab() : tabOf(step.point);
        const Address address = Address::of(step.point);
        session_.selection().select(address.index ? address.table->pathOf(*address.index) : "");
        ui_.framesToReveal = 4;
    }
    lab_.exhibit = step.exhibit;
    if (!step.bench) return;
    if (step.exhibit == Exhibit::Bench) lab_.order = *step.bench;
    if (step.exhibit == Exhibit::Launch && !step.bench->only.empty()) lab_.kernel = step.bench->only.front();
}

void Workspace::drawLesson(Area area) {
    const LessonRequest request = drawLessonPanel(ui_, *lesson_, layout_.presents, area);
    if (request == LessonRequest::Reload) openLesson(std::string(lessonSource_), lesson_->index());
    if (request == LessonRequest::Close) closeLesson();
}

void Workspace::drawControls(Area area) {
    Selection& selection = session_.selection();
    beginPanel("controls", area, ImGuiWindowFlags_NoScrollbar);
    if (beginTabBar("pages")) {
        tab(ui_, "Field", [&] { drawFieldPanel(form_, selection, layout_.showsModeEditor); });
        tab(ui_, "Particles", [&] { drawParticlesPanel(form_, selection); });
        tab(ui_, "Regions", [&] {
            drawRegionsPanel(form_, selection);
            if (!drawStrategies(form_)) return;
            playback().send(command::Compare{});
            layout_.showsComparison = true;
        });
        tab(ui_, "Flow", [&] { drawFlowPanel(form_, layout_.stirs); });
        tab(ui_, deviceTab().c_str(), [&] { devicePanel_.draw(form_, playback()); });
        tab(ui_, "View", [&] { drawViewPanel(form_, camera()); });
        ImGui::EndTabBar();
    }
    ImGui::End();
}

/// The panels give way, one after the other, to keep room for the scene.
Area Workspace::drawSidePanels(Area area) {
    const auto drawPlots = [this](Area place) {
        drawPlotsPanel(ui_, editor().scene(), playback(), session_.selection(), place);
    };
    const float top = area.low.y;
    Area scene = area;
    if (lesson_) {
        scene.high.x -= std::round(std::min(em(25), 0.45F * area.size().x));
        drawLesson({{scene.high.x, top}, area.high});
    }
    followScene();
    if (layout_.showsModeEditor && scene.size().y > em(24)) {
        scene.high.y -= std::round(std::max(em(17), 0.42F * scene.size().y));
        modeEditor_.draw(form_, playback(), layout_.showsModeEditor,
                         {{0, scene.high.y}, {scene.high.x, area.high.y}});
    } else {
        modeEditor_.rest(playback());
    }
    const bool showsScene = lab_.exhibit == Exhibit::Scene;
    const bool wantsControls = lesson_ ? !ui_.pointedAt.empty() : showsScene;
    if (layout_.showsControls && wantsControls && scene.size().x > em(36)) {
        scene.low.x = std::round(em(22.5F));
        // A lesson has the right side, so the plots that it speaks of go under the controls.
        const bool stacksPlots = lesson_ && layout_.showsPlots && showsScene;
        const float middle = stacksPlots ? std::round(top + 0.36F * scene.size().y) : scene.high.y;
        drawControls({{0, top}, {scene.low.x, middle}});
        if (stacksPlots) drawPlots({{0, middle}, {scene.low.x, scene.high.y}});
    }
    if (layout_.showsPlots && showsScene && !lesson_ && scene.size().x > em(48)) {
        scene.high.x -= std::round(em(18.5F));
        drawPlots({{scene.high.x, top}, {area.high.x, scene.high.y}});
    }
    return scene;
}

void Workspace::layOut(std::span<const std::string> droppedFiles) {
    beginFrame();
    for (const std::string& file : droppedFiles) takeDroppedFile(*this, file);
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    const float top = std::round(em(2.5F));
    const float bottom = size.y - std::round(em(1.8F));
    drawTopBar(*this, {{0, 0}, {size.x, top}});
    drawStatusBar(editor().scene(), playback(), session_.bench().measurements().running().has_value(),
                  view_.renderer().upload(), frameRate_.rate(), {{0, bottom}, size});

    const Area scene = drawSidePanels({{0, top}, {size.x, bottom}});
    const bool showsScene = lab_.exhibit == Exhibit::Scene;
    view_.interact({form_, playback(), session_.selection(), layout_.stirs}, showsScene ? scene : Area{});
    if (showsScene) {
        if (scene.size().x >= 1 && scene.size().y >= 1) notices_.draw(scene);
        drawComparison(form_, layout_.showsComparison, scene);
    } else {
        drawLab(lab_, scene);
        notices_.draw({{scene.low.x, scene.high.y - em(5)}, scene.high}, true);
    }
    if (const std::optional<std::string> preset = gallery_.draw(ui_)) open(*preset);
    ui_.filePrompt.draw(ui_);
}

}  // namespace gyro
