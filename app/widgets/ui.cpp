#include "app/widgets/ui.hpp"

#include <algorithm>

#include "sim/scene/parameter.hpp"

namespace gyro {
namespace {

/// The tab that holds a key's control. An empty name stands for the device's.
std::string tabOf(std::string_view key) {
    for (const char* ofDevice : {"launch.", "field.turbulence.placement", "field.turbulence.trigonometry",
                                 "field.table.read", "field.table.sort"}) {
        if (key.starts_with(ofDevice)) return "";
    }
    if (key.starts_with("particles.") || key.starts_with("run.")) return "Particles";
    if (key.starts_with("region.") || key.starts_with("emission.")) return "Regions";
    if (key.starts_with("flow.") || key == "view.flow") return "Flow";
    return key.starts_with("view.") ? "View" : "Field";
}

}  // namespace

void Ui::beginFrame() {
    landmarks.clear();
    session.history().setDragging(ImGui::IsMouseDown(ImGuiMouseButton_Left));
    if (lesson) lesson->update();
    framesToReveal = std::max(0, framesToReveal - (session.isUpToDate() ? 1 : 0));
}

void Ui::followScene() {
    if (std::exchange(opening, session.opening()) != session.opening()) {
        sliderCenters.clear();
        selectedRegion.reset();
        stirs = isObstacleSelected = false;
        wantedTab = firstTabFor(session.scene());
        if (lesson && !session.document().isOfLesson) closeLesson();
        if (lesson) followLesson();
    }
    if (selectedRegion >= session.scene().regions.size()) selectedRegion.reset();
}

void Ui::followLesson() {
    const LessonStep& step = lesson->step();
    pointedAt = step.point;
    if (!pointedAt.empty()) {
        wantedTab = tabOf(pointedAt).empty() ? deviceTab() : tabOf(pointedAt);
        selectedRegion = pointedAt.starts_with("region.") ? Address::of(pointedAt).index : std::nullopt;
        framesToReveal = 4;
    }
    lab.exhibit = step.exhibit;
    if (!step.bench) return;
    if (step.exhibit == Exhibit::Bench) lab.order = *step.bench;
    if (step.exhibit == Exhibit::Launch && !step.bench->only.empty()) lab.kernel = step.bench->only.front();
}

void Ui::mark(const std::string& name) {
    const Area area = landmarks[name] = {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
    if (pointedAt.empty() || (name != pointedAt && name != pointedAt + " z")) return;
    landmarks["pointer"] = area;
    const float left = ImGui::GetWindowPos().x + 1;
    const float right = left + ImGui::GetWindowWidth() - 2;
    const float pulse = 0.75F + 0.25F * std::sin(4 * static_cast<float>(ImGui::GetTime()));
    ImDrawList& canvas = *ImGui::GetForegroundDrawList();
    if (ImGui::IsItemVisible() && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) {
        canvas.AddRect({left - em(0.4F), area.low.y - em(0.2F)}, {right + em(0.3F), area.high.y + em(0.2F)},
                       ImGui::GetColorU32(theme::faded(theme::kWarning, pulse)), em(0.3F), 0, em(0.12F));
    }
    if (framesToReveal > 0 && !ImGui::IsItemVisible()) ImGui::SetScrollHereY();
}

void Ui::open(const std::string& fileOrPreset) {
    if (!session.open(fileOrPreset)) return;
    closeLesson();
    if (!session.file().empty() || isCheckpointName(fileOrPreset)) preferences.noteRecent(fileOrPreset);
}

void Ui::openLesson(const std::string& fileOrName, std::size_t step) {
    session.attempt([&] {
        Lesson loaded = loadLesson(fileOrName);
        lesson.reset();
        lesson = std::make_unique<LessonPlayer>(session, std::move(loaded), step);
        lessonSource = fileOrName;
    });
}

void Ui::closeLesson() {
    lesson.reset();
    pointedAt.clear();
    lab.exhibit = Exhibit::Scene;
    lab.order.only.clear();
}

}  // namespace gyro
