#include "app/window/top_bar.hpp"

#include <fmt/format.h>

#include <array>

#include "app/widgets/widgets.hpp"
#include "app/window/actions.hpp"
#include "sim/base/text.hpp"

namespace gyro {
namespace {

/// The slider's top end stands for no limit.
constexpr float kTopSpeed = 1000;

/// A button that opens a menu under itself. If it returns true, close the menu with ImGui::EndPopup().
bool beginMenu(Workspace& workspace, const char* title) {
    ImGui::PushStyleColor(ImGuiCol_Button, {0, 0, 0, 0});
    if (button(workspace.ui(), title)) ImGui::OpenPopup(title);
    ImGui::PopStyleColor();
    ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y + em(0.2F)});
    ImGui::SameLine(0, 0);
    if (!ImGui::BeginPopup(title)) return false;
    if (ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
    return true;
}

/// The scenes that were open before.
void drawEarlierScenes(Workspace& workspace) {
    const std::vector<std::string> recent = workspace.preferences().recent;
    const bool isOpen = ImGui::BeginMenu("Open recent", !recent.empty());
    if (isOpen) {
        for (std::size_t i = 0; i < recent.size(); ++i) {
            const std::filesystem::path file = recent[i];
            if (ImGui::MenuItem(fmt::format("{}##{}", asLabel(file.filename().string()), i).c_str()))
                workspace.open(recent[i]);
            workspace.ui().mark("recent " + file.filename().string());
            tooltip(recent[i]);
        }
        ImGui::EndMenu();
    }
    workspace.ui().mark("Open recent");
    if (const std::string previous = workspace.editor().previousName();
        !previous.empty() && menuItem(workspace.ui(), ("Back to " + asLabel(previous)).c_str()))
        workspace.editor().goBack();
}

void drawActions(Workspace& workspace, const char* menu) {
    if (!beginMenu(workspace, menu)) return;
    for (const Action& action : actions()) {
        if (action.menu != std::string_view(menu)) continue;
        const bool chosen =
            ImGui::MenuItem(action.label, action.keysName, action.isOn != nullptr && action.isOn(workspace),
                            action.isPossible == nullptr || action.isPossible(workspace));
        workspace.ui().mark(action.label);
        if (chosen) action.run(workspace);
        if (action.label == std::string_view("Open...")) drawEarlierScenes(workspace);
        if (action.endsGroup) ImGui::Separator();
    }
    ImGui::EndPopup();
}

void drawShortcuts(Workspace& workspace) {
    constexpr std::array<std::pair<const char*, const char*>, 8> kGestures{
        {{"Drag", "Orbit"},
         {"Right-drag, Shift-drag", "Pan"},
         {"Scroll", "Zoom"},
         {"Click a particle", "Follow it"},
         {"Click a region or obstacle", "Show its handles"},
         {"Ctrl-drag", "Stir a flow"},
         {"Drop a file", "Open or use it"},
         {"Arrows, 1 to 9", "Step and predict in a lesson"}}};
    ImGui::PushStyleVarX(ImGuiStyleVar_CellPadding, em(1));
    if (ImGui::BeginTable("sheet", 2, ImGuiTableFlags_BordersInnerV | ImGuiTableFlags_SizingStretchSame,
                          {em(44), 0})) {
        ImGui::TableNextColumn();
        for (const auto& [input, effect] : kGestures) figure(input, effect, "");
        for (const bool withCtrl : {false, true}) {
            if (withCtrl) ImGui::TableNextColumn();
            for (const Action& action : actions()) {
                if (action.keys != 0 && ((action.keys & ImGuiMod_Ctrl) != 0) == withCtrl)
                    figure(action.keysName, replaceAll(action.label, "...", ""), "");
            }
        }
        ImGui::EndTable();
    }
    ImGui::PopStyleVar();
    workspace.ui().mark("shortcuts");
    ImGui::Separator();
    text("Any value can be typed with its unit: 5 uG, 100 pc. This is gyrolume " GYRO_VERSION ".",
         theme::kQuiet);
}

void drawLessonMenu(Workspace& workspace) {
    static std::vector<LessonEntry> lessons;  // The folder is read when the menu opens.
    if (ImGui::IsWindowAppearing()) lessons = listLessons();
    std::string topic;
    for (const LessonEntry& entry : lessons) {
        if (std::exchange(topic, entry.topic) != entry.topic) ImGui::SeparatorText(topic.c_str());
        if (ImGui::MenuItem((asLabel(entry.title) + "##" + entry.name).c_str()))
            workspace.openLesson(entry.name);
        workspace.ui().mark("lesson " + entry.name);
        tooltip(entry.summary + entry.problem);
    }
    ImGui::Separator();
    if (menuItem(workspace.ui(), "Open a lesson..."))
        workspace.ui().filePrompt.toOpen(
            "Open a lesson", ".toml",
            [&workspace](const std::filesystem::path& file) { workspace.openLesson(file.string()); });
    ImGui::SeparatorText("Measure this machine");
    for (const auto& [title, exhibit] : kLabPages) {
        if (!menuItem(workspace.ui(), title)) continue;
        workspace.closeLesson();
        workspace.lab().exhibit = exhibit;
    }
}

void drawMenus(Workspace& workspace) {
    for (const char* menu : {"File", "Edit", "Panels"}) drawActions(workspace, menu);
    if (beginMenu(workspace, "Lessons")) {
        drawLessonMenu(workspace);
        ImGui::EndPopup();
    }
    if (beginMenu(workspace, "Help")) {
        drawShortcuts(workspace);
        ImGui::EndPopup();
    }
}

void drawPresets(Workspace& workspace) {
    ImGui::SetNextItemWidth(em(11.5F));
    const bool isUnsaved = workspace.editor().document().isUnsaved();
    const std::string shown = (isUnsaved ? "* " : "") + asLabel(workspace.editor().name());
    if (!ImGui::BeginCombo("##preset", shown.c_str(), ImGuiComboFlags_HeightLargest)) {
        workspace.ui().mark("preset");
        return tooltip(isUnsaved ? "Open one of the presets. The star marks unsaved edits."
                                 : "Open one of the presets.");
    }
    for (const Preset& preset : presets()) {
        if (ImGui::Selectable(preset.name.c_str(), preset.name == workspace.editor().name()))
            workspace.open(preset.name);
        workspace.ui().mark("preset=" + preset.name);
        ImGui::SameLine(em(9.5F));
        text(std::string(preset.summary), theme::kQuiet);
    }
    ImGui::EndCombo();
}

void drawTransport(Workspace& workspace) {
    Playback& playback = workspace.playback();
    if (button(workspace.ui(), playback.isPaused() ? "Resume" : "Pause", "Space", em(4.6F)))
        playback.setPaused(!playback.isPaused());
    ImGui::SameLine();
    if (button(workspace.ui(), "Step", "Take one step and pause (right arrow).")) playback.step();
    ImGui::SameLine();
    if (button(workspace.ui(), "Reset", "Start again (R).")) playback.send(command::Reset{});

    ImGui::SameLine(0, em(1.4F));
    text("Speed", theme::kQuiet);
    ImGui::SameLine();
    float speed = std::min(static_cast<float>(playback.speed()), kTopSpeed);
    ImGui::SetNextItemWidth(em(8));
    if (ImGui::SliderFloat(
            "##speed", &speed, 1, kTopSpeed, "",
            ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat)) {
        playback.setSpeed(speed < kTopSpeed ? std::round(speed) : INFINITY);
    }
    workspace.ui().mark("speed");
    ImGui::SameLine();
    const std::string limit =
        speed < kTopSpeed ? fmt::format("up to {:.0f} steps/s", speed) : "as fast as it can";
    if (ImGui::CalcTextSize(limit.c_str()).x < ImGui::GetContentRegionAvail().x) text(limit, theme::kQuiet);
}

}  // namespace

void drawTopBar(Workspace& workspace, Area area) {
    beginPanel("top", area, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    handleShortcuts(workspace);
    if (workspace.lesson() != nullptr) handleLessonKeys(workspace.ui(), *workspace.lesson());
    ImGui::SetCursorPos({em(0.4F), (area.size().y - ImGui::GetFrameHeight()) / 2});
    drawMenus(workspace);
    ImGui::SameLine(area.size().x > em(62) ? em(22.5F) : 0);
    drawPresets(workspace);
    ImGui::SameLine(0, em(0.2F));
    if (button(workspace.ui(), "Gallery", "Every preset, with its picture (G).")) workspace.gallery().open();
    ImGui::SameLine(0, em(1.4F));
    drawTransport(workspace);
    ImGui::End();
}

}  // namespace gyro
