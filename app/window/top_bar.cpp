#include <fmt/format.h>

#include <array>

#include "app/panels/panels.hpp"
#include "app/widgets/widgets.hpp"
#include "app/window/actions.hpp"
#include "sim/base/text.hpp"

namespace gyro {
namespace {

/// The slider's top end stands for no limit.
constexpr float kTopSpeed = 1000;

/// A button that opens a menu under itself. If it returns true, close the menu with ImGui::EndPopup().
bool beginMenu(Ui& ui, const char* title) {
    ImGui::PushStyleColor(ImGuiCol_Button, {0, 0, 0, 0});
    if (button(ui, title)) ImGui::OpenPopup(title);
    ImGui::PopStyleColor();
    ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y + em(0.2F)});
    ImGui::SameLine(0, 0);
    if (!ImGui::BeginPopup(title)) return false;
    if (ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
    return true;
}

/// The scenes that were open before.
void drawEarlierScenes(Ui& ui) {
    const std::vector<std::string> recent = ui.preferences.recent;
    const bool isOpen = ImGui::BeginMenu("Open recent", !recent.empty());
    if (isOpen) {
        for (std::size_t i = 0; i < recent.size(); ++i) {
            const std::filesystem::path file = recent[i];
            if (ImGui::MenuItem(fmt::format("{}##{}", asLabel(file.filename().string()), i).c_str()))
                ui.open(recent[i]);
            ui.mark("recent " + file.filename().string());
            tooltip(recent[i]);
        }
        ImGui::EndMenu();
    }
    ui.mark("Open recent");
    if (const std::string previous = ui.session.previousName();
        !previous.empty() && menuItem(ui, ("Back to " + asLabel(previous)).c_str()))
        ui.session.goBack();
}

void drawActions(Ui& ui, const char* menu) {
    if (!beginMenu(ui, menu)) return;
    for (const Action& action : actions()) {
        if (action.menu != std::string_view(menu)) continue;
        const bool chosen =
            ImGui::MenuItem(action.label, action.keysName, action.isOn != nullptr && action.isOn(ui),
                            action.isPossible == nullptr || action.isPossible(ui));
        ui.mark(action.label);
        if (chosen) action.run(ui);
        if (action.label == std::string_view("Open...")) drawEarlierScenes(ui);
        if (action.endsGroup) ImGui::Separator();
    }
    ImGui::EndPopup();
}

void drawShortcuts(Ui& ui) {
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
    ui.mark("shortcuts");
    ImGui::Separator();
    text("Any value can be typed with its unit: 5 uG, 100 pc. This is gyrolume " GYRO_VERSION ".",
         theme::kQuiet);
}

void drawMenus(Ui& ui) {
    for (const char* menu : {"File", "Edit", "Panels"}) drawActions(ui, menu);
    if (beginMenu(ui, "Lessons")) {
        drawLessonMenu(ui);
        ImGui::EndPopup();
    }
    if (beginMenu(ui, "Help")) {
        drawShortcuts(ui);
        ImGui::EndPopup();
    }
}

void drawPresets(Ui& ui) {
    ImGui::SetNextItemWidth(em(11.5F));
    const bool isUnsaved = ui.session.document().isUnsaved();
    const std::string shown = (isUnsaved ? "* " : "") + asLabel(ui.session.name());
    if (!ImGui::BeginCombo("##preset", shown.c_str(), ImGuiComboFlags_HeightLargest)) {
        ui.mark("preset");
        return tooltip(isUnsaved ? "Open one of the presets. The star marks unsaved edits."
                                 : "Open one of the presets.");
    }
    for (const Preset& preset : presets()) {
        if (ImGui::Selectable(preset.name.c_str(), preset.name == ui.session.name())) ui.open(preset.name);
        ui.mark("preset=" + preset.name);
        ImGui::SameLine(em(9.5F));
        text(std::string(preset.summary), theme::kQuiet);
    }
    ImGui::EndCombo();
}

void drawTransport(Ui& ui) {
    Session& session = ui.session;
    if (button(ui, session.isPaused() ? "Resume" : "Pause", "Space", em(4.6F)))
        session.setPaused(!session.isPaused());
    ImGui::SameLine();
    if (button(ui, "Step", "Take one step and pause (right arrow).")) session.step();
    ImGui::SameLine();
    if (button(ui, "Reset", "Start again (R).")) session.send(command::Reset{});

    ImGui::SameLine(0, em(1.4F));
    text("Speed", theme::kQuiet);
    ImGui::SameLine();
    float speed = std::min(static_cast<float>(session.speed()), kTopSpeed);
    ImGui::SetNextItemWidth(em(8));
    if (ImGui::SliderFloat(
            "##speed", &speed, 1, kTopSpeed, "",
            ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat)) {
        session.setSpeed(speed < kTopSpeed ? std::round(speed) : INFINITY);
    }
    ui.mark("speed");
    ImGui::SameLine();
    const std::string limit =
        speed < kTopSpeed ? fmt::format("up to {:.0f} steps/s", speed) : "as fast as it can";
    if (ImGui::CalcTextSize(limit.c_str()).x < ImGui::GetContentRegionAvail().x) text(limit, theme::kQuiet);
}

}  // namespace

void drawTopBar(Ui& ui, Area area) {
    beginPanel("top", area, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    handleShortcuts(ui);
    handleLessonKeys(ui);
    ImGui::SetCursorPos({em(0.4F), (area.size().y - ImGui::GetFrameHeight()) / 2});
    drawMenus(ui);
    ImGui::SameLine(area.size().x > em(62) ? em(22.5F) : 0);
    drawPresets(ui);
    ImGui::SameLine(0, em(0.2F));
    if (button(ui, "Gallery", "Every preset, with its picture (G).")) ui.gallery.open();
    ImGui::SameLine(0, em(1.4F));
    drawTransport(ui);
    ImGui::End();
}

}  // namespace gyro
