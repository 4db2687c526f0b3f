#include "app/panels/panels.hpp"
#include "app/widgets/widgets.hpp"

namespace gyro {
namespace {

/// The slider's top end stands for no limit.
constexpr float kTopSpeed = 100'000;

void drawSpeed(Ui& ui, Playback& playback) {
    float speed = std::min(static_cast<float>(playback.speed()), kTopSpeed);
    text("Speed", theme::colours().quiet);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(em(5));
    if (ImGui::SliderFloat(
            "##speed", &speed, 1, kTopSpeed, "",
            ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat))
        playback.setSpeed(speed < kTopSpeed ? std::round(speed) : INFINITY);

    ui.mark("speed");
    tooltip(speed < kTopSpeed ? fmt::format("Up to {:.0f} steps a second.", speed) : "As fast as it can.");
}

void drawTrack(Ui& ui, Playback& playback, float width) {
    const Snapshot& snapshot = playback.snapshot();
    const TimelineView& timeline = snapshot.timeline;
    ImGui::InvisibleButton("timeline", {width, ImGui::GetFrameHeight()});
    ui.mark("timeline");
    const Area whole = ui.landmarks.at("timeline");
    const float left = whole.low.x + em(0.45F);
    const float length = width - em(0.9F);
    const auto steps = static_cast<double>(timeline.last - timeline.first);
    const auto placeOf = [&](std::int64_t step) {
        const double share =
            steps > 0 ? std::clamp(static_cast<double>(step - timeline.first) / steps, 0.0, 1.0) : 0;
        return ImVec2(left + length * static_cast<float>(share), whole.center().y);
    };
    const ImGuiIO& io = ImGui::GetIO();
    const std::int64_t pointed =
        timeline.first + std::llround(steps * std::clamp((io.MousePos.x - left) / length, 0.0F, 1.0F));
    if (ImGui::IsItemActivated() || (ImGui::IsItemActive() && io.MouseDelta.x != 0)) playback.seek(pointed);

    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    const ImVec2 half(0, em(0.14F));
    const ImVec2 start(left, whole.center().y);
    canvas.AddRectFilled(start - half, start + ImVec2(length, 0) + half, ImGui::GetColorU32(ImGuiCol_Button),
                         half.y);
    canvas.AddRectFilled(start - half, placeOf(snapshot.steps) + half,
                         ImGui::GetColorU32(theme::faded(theme::colours().accent, 0.7F)), half.y);
    std::string help = "Drag to go back in the run. It then plays on as it did, unless you change something.";
    for (const TimelineMark& mark : timeline.marks) {
        canvas.AddLine(placeOf(mark.step) - half * 4, placeOf(mark.step) + half * 4,
                       ImGui::GetColorU32(theme::colours().warning), em(0.1F));
        if (std::fabs(placeOf(mark.step).x - io.MousePos.x) < em(0.4F))
            help = fmt::format("At {}: {}", formatQuantity(mark.time, Unit::Second), mark.label);
    }
    canvas.AddCircleFilled(
        placeOf(ImGui::IsItemActive() ? pointed : snapshot.steps), em(0.42F),
        ImGui::GetColorU32(snapshot.isSeeking ? theme::colours().warning : theme::colours().accent));
    tooltip(help);
}

}  // namespace

void drawTimelineBar(Ui& ui, Playback& playback, bool isFlowAlone, Area area) {
    beginPanel("timeline bar", area, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::SetCursorPosY((area.size().y - ImGui::GetFrameHeight()) / 2);
    if (button(ui, playback.isPaused() ? "Resume" : "Pause", "Space", em(4.6F)))
        playback.setPaused(!playback.isPaused());
    ImGui::SameLine();
    if (button(ui, "Step", "Take one step and pause (right arrow).")) playback.step();
    ImGui::SameLine();
    if (button(ui, "Reset", "Start again (R).")) playback.send(command::Reset{});
    ImGui::SameLine();
    if (area.size().x > em(46)) {
        drawSpeed(ui, playback);
        ImGui::SameLine();
    }

    const char* keep = area.size().x > em(56) ? "Keep for comparison" : "Keep";
    const float keepWidth = ImGui::CalcTextSize(keep).x + 2 * ImGui::GetStyle().FramePadding.x;
    drawTrack(ui, playback, std::max(em(2), ImGui::GetContentRegionAvail().x - keepWidth - em(6.4F)));
    ImGui::SameLine();
    const Snapshot& snapshot = playback.snapshot();
    text(isFlowAlone ? fmt::format("t = {:.2f} L/U", snapshot.flow.time)
                     : "t = " + formatQuantity(snapshot.time, Unit::Second));
    ImGui::SameLine();
    alignRight(keepWidth);
    if (toggle(ui, keep, playback.isKeeping(),
               "Leaves the present trails and curves as grey ghosts, and holds the camera, the axes and the "
               "colours (K)."))
        playback.keep(!playback.isKeeping());
    ImGui::End();
}

}  // namespace gyro
