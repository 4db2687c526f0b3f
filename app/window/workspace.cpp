#include "app/window/workspace.hpp"

#include "app/panels/panels.hpp"
#include "app/widgets/parameter_widgets.hpp"
#include "app/widgets/widgets.hpp"
#include "app/window/dropped_files.hpp"
#include "app/window/top_bar.hpp"
#include "render/image.hpp"
#include "sim/io/files.hpp"

namespace gyro {
namespace {

/// In a presentation, the panels leave the scene at least this share of the width.
constexpr float kPresentedShare = 0.58F;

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
    session_.selection().select(mainThingOf(editor().scene()), false);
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
        if (!lesson_) showedControls_ = std::exchange(layout_.showsControls, false);
        lessonVisit_ = 0;
        lab_.step = nullptr;
        lesson_.reset();
        lesson_ = std::make_unique<LessonPlayer>(session_, std::move(loaded), step);
        lessonSource_ = fileOrName;
    });
}

void Workspace::closeLesson() {
    if (lesson_) layout_.showsControls = showedControls_;
    lesson_.reset();
    lab_.step = nullptr;
    lab_.exhibit = Exhibit::Scene;
    lab_.order.only.clear();
}

void Workspace::beginFrame() {
    ui_.landmarks.clear();
    editor().history().setDragging(ImGui::IsMouseDown(ImGuiMouseButton_Left));
    if (lesson_) lesson_->update();
    PlotMemory& plots = ui_.plots;
    plots.marks = playback().snapshot().timeline.marks;
    if (!std::exchange(plots.wasEnlargedDrawn, false) &&
        std::exchange(enlarged_, plots.enlarged) == plots.enlarged)
        plots.enlarged = enlarged_ = "";
}

void Workspace::followScene() {
    if (std::exchange(opening_, editor().opening()) != editor().opening()) {
        ui_.sliderCenters.clear();
        session_.selection() = {};
        session_.selection().select(mainThingOf(editor().scene()), false);
        layout_.tool = Tool::None;
        ui_.wantedTab = "Scene";
        ui_.plots.shown.clear();
        if (lesson_ && !editor().document().isOfLesson) closeLesson();
    }
    if (lesson_ && std::exchange(lessonVisit_, lesson_->visits()) != lesson_->visits()) followLesson();
    if (std::exchange(keepings_, playback().keepings()) != playback().keepings())
        ui_.plots.kept = ui_.plots.shown;
    if (!playback().isKeeping()) ui_.plots.kept.clear();
    session_.selection().dropIfGone(editor().scene());
    // The ruler takes the mouse, and so would hide the handles of what was just added or chosen.
    const std::string& selected = session_.selection().path();
    if (std::exchange(selected_, selected) != selected && layout_.tool == Tool::Ruler)
        layout_.tool = Tool::None;
    lab_.step = lesson_ ? &lesson_->step() : nullptr;
    lab_.hidesResults = lesson_ && lesson_->stage() == LessonPlayer::Stage::Asking;
}

void Workspace::followLesson() {
    const LessonStep& step = lesson_->step();
    lab_.chosenRow.clear();
    lab_.exhibit = step.exhibit;
    if (!step.bench) return;
    if (step.exhibit == Exhibit::Bench) lab_.order = *step.bench;
    if (step.exhibit == Exhibit::Launch && !step.bench->only.empty()) lab_.kernel = step.bench->only.front();
}

void Workspace::drawLesson(Area area) {
    const LessonRequest request = drawLessonPanel(lab_, *lesson_, layout_.presents, area);
    if (request == LessonRequest::Reload) openLesson(std::string(lessonSource_), lesson_->index());
    if (request == LessonRequest::Close) closeLesson();
}

void Workspace::drawSelectedKeys() {
    const Selection& selection = session_.selection();
    const std::string path = selection.path();
    const std::vector<Thing> things = thingsOf(editor().scene(), path);
    const auto thing = std::ranges::find(things, path, &Thing::path);
    if (thing == things.end())
        return remark(things.empty() ? "" : "Click a thing, here or in the scene, to edit it.");
    ImGui::SeparatorText(asLabel(thing->name).c_str());
    ImGui::BeginChild(path.c_str());
    bool stirs = layout_.tool == Tool::Stir;
    if (path == "particles" || selection.indexIn("source")) {
        drawSourceKeys(form_, selection.sourceIn(editor().scene()));
    } else if (const std::optional<std::size_t> region = selection.indexIn("region")) {
        drawRegionKeys(form_, *region);
    } else if (path == "field") {
        drawUniformKeys(form_);
    } else if (path == "field.turbulence") {
        drawTurbulenceKeys(form_, layout_.showsModeEditor);
    } else if (path == "field.table") {
        drawTableKeys(form_);
    } else if (path == "flow") {
        drawFlowKeys(form_, stirs);
    } else if (path == "flow.obstacle") {
        drawObstacleKeys(form_);
    } else if (path == "rake") {
        drawRakeKeys(form_);
    } else {
        allControls(form_, path);
    }
    if (stirs != (layout_.tool == Tool::Stir)) layout_.tool = stirs ? Tool::Stir : Tool::None;
    ImGui::EndChild();
}

void Workspace::drawControls(Area area) {
    beginPanel("controls", area, ImGuiWindowFlags_NoScrollbar);
    if (beginTabBar("pages")) {
        tab(ui_, "Scene", [&] {
            drawSceneList(form_, session_.selection());
            drawSelectedKeys();
        });
        tab(ui_, "Run", [&] { drawRunPanel(form_, session_.selection()); });
        tab(ui_, deviceTab().c_str(), [&] {
            if (drawStrategies(form_)) {
                playback().send(command::Compare{});
                layout_.showsComparison = true;
            }
            devicePanel_.draw(form_, playback(), session_.bench().measurements());
        });
        tab(ui_, "View", [&] { drawViewPanel(form_, camera()); });
        ImGui::EndTabBar();
    }
    ImGui::End();
}

Area Workspace::drawCaption(Area area) {
    const std::string caption = editor().caption();
    if (caption.empty() || area.size().x < em(12)) return area;
    const float lines = ImGui::CalcTextSize(caption.c_str(), nullptr, false,
                                            area.size().x - 2 * ImGui::GetStyle().WindowPadding.x)
                            .y;
    const float bottom = area.low.y + std::round(std::min(lines, em(3)) + em(0.8F));
    beginPanel("caption", {area.low, {area.high.x, bottom}},
               ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::SetCursorPosY(em(0.25F));
    remark(caption, theme::colours().text);
    ui_.mark("caption");
    ImGui::End();
    return {{area.low.x, bottom}, area.high};
}

/// The panels give way, one after the other, to keep room for the scene.
Area Workspace::drawSidePanels(Area area) {
    const float top = area.low.y;
    Area scene = area;
    const auto hasRoomFor = [&](float width, float least) {
        return scene.size().x - width > (layout_.presents ? kPresentedShare * area.size().x : least);
    };
    if (lesson_) {
        scene.high.x -=
            std::round(std::min(em(layout_.presents ? 25 : 27), (1 - kPresentedShare) * area.size().x));
        drawLesson({{scene.high.x, top}, area.high});
    }
    followScene();
    const bool showsScene = lab_.exhibit == Exhibit::Scene;
    if (showsScene) {
        const float bottom = std::exchange(scene.high.y, scene.high.y - std::round(em(2.3F)));
        drawTimelineBar(ui_, playback(), editor().scene().isFlowAlone(),
                        {{0, scene.high.y}, {scene.high.x, bottom}});
    }
    ui_.plots.stage = scene;
    if (layout_.showsModeEditor && scene.size().y > em(24)) {
        const float bottom =
            std::exchange(scene.high.y, scene.high.y - std::round(std::max(em(17), 0.42F * scene.size().y)));
        modeEditor_.draw(form_, playback(), layout_.showsModeEditor,
                         {{0, scene.high.y}, {scene.high.x, bottom}});
    } else {
        modeEditor_.rest(playback());
    }
    if (!showsScene) return scene;
    if (layout_.showsControls && hasRoomFor(em(22.5F), em(13.5F))) {
        scene.low.x = std::round(em(22.5F));
        drawControls({{0, top}, {scene.low.x, scene.high.y}});
    }
    // Where the plots have no room at the side, a lesson's or a presentation's first ones go under the scene.
    if (layout_.showsPlots && !lesson_ && hasRoomFor(em(19.5F), em(29.5F))) {
        scene.high.x -= std::round(em(19.5F));
        drawPlotsPanel(form_, playback(), session_.selection(),
                       {{scene.high.x, top}, {area.high.x, scene.high.y}});
    } else if (layout_.showsPlots && (lesson_ || layout_.presents) && scene.size().y > em(26) &&
               hasPlots(form_)) {
        const float bottom =
            std::exchange(scene.high.y, scene.high.y - std::round(std::max(em(10), 0.25F * scene.size().y)));
        drawPlotStrip(form_, session_.selection(), {{scene.low.x, scene.high.y}, {scene.high.x, bottom}});
    }
    return drawCaption(scene);
}

void Workspace::layOut(std::span<const std::string> droppedFiles) {
    beginFrame();
    for (const std::string& file : droppedFiles) takeDroppedFile(*this, file);
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    const float top = std::round(em(2.5F));
    const float bottom = size.y - (layout_.presents ? 0 : std::round(em(1.6F)));
    drawTopBar(*this, {{0, 0}, {size.x, top}});
    search_.draw(*this);
    if (!layout_.presents)
        drawStatusBar(form_, session_.bench().measurements().running().has_value(), view_.renderer().upload(),
                      frameRate_.rate(), {{0, bottom}, size});

    const Area scene = drawSidePanels({{0, top}, {size.x, bottom}});
    const bool showsScene = lab_.exhibit == Exhibit::Scene;
    const bool isForClass = layout_.presents || lesson_ != nullptr;
    const bool isCovered = ui_.plots.wasEnlargedDrawn;
    view_.interact({form_, playback(), session_.selection(), layout_.tool, preferences_.snaps, isForClass},
                   showsScene && !isCovered ? scene : Area{});

    if (showsScene && !isCovered) {
        if (scene.size().x >= 1 && scene.size().y >= 1)
            notices_.draw({scene.low + ImVec2(0, em(1.9F)), scene.high}, lesson_ != nullptr, isForClass);
        drawComparison(form_, layout_.showsComparison, scene);
    } else {
        if (!showsScene) drawLab(lab_, scene);
        if (ui_.plots.framesToPicture == 0)
            notices_.draw({{scene.low.x, scene.high.y - em(5)}, scene.high}, true, isForClass);
    }
    if (const std::optional<std::string> preset = gallery_.draw(ui_)) open(*preset);
    ui_.filePrompt.draw(ui_);
}

void Workspace::finishFrame() {
    PlotMemory& plots = ui_.plots;
    if (plots.framesToPicture == 0) return;
    --plots.framesToPicture;
    if (plots.framesToPicture > 0 || !plots.wasEnlargedDrawn) return;
    const ImGuiIO& io = ImGui::GetIO();
    const ImVec2 size = plots.pictureArea.size() * io.DisplayFramebufferScale;
    const ImVec2 corner = ImVec2(plots.pictureArea.low.x, io.DisplaySize.y - plots.pictureArea.high.y) *
                          io.DisplayFramebufferScale;
    if (session_.messages().attempt([&] {
            writeFile(plots.pictureFile,
                      encodePng(readPixels(glm::vec2(size.x, size.y), glm::vec2(corner.x, corner.y))));
        }))
        session_.messages().tell(fmt::format("Wrote {}.", plots.pictureFile.string()));
}

}  // namespace gyro
