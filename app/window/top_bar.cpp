#include "app/window/top_bar.hpp"

#include <fmt/format.h>

#include <array>

#include "app/panels/panels.hpp"
#include "app/widgets/widgets.hpp"
#include "app/window/actions.hpp"
#include "sim/base/text.hpp"

namespace gyro {
namespace {

/// A button that opens a menu under itself. If it returns true, close the menu with ImGui::EndPopup().
bool beginMenu(Workspace& workspace, const char* title) {
    ImGui::PushStyleColor(ImGuiCol_Button, {0, 0, 0, 0});
    if (ImGui::Button(title)) ImGui::OpenPopup(title);
    workspace.ui().mark(title == std::string_view("View") ? "View menu" : title);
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
         {"Click a thing or its name", "Show its keys and handles"},
         {"Ctrl-drag", "Stir a flow"},
         {"Drop a file", "Open or use it"},
         {"Arrows, 1 to 9", "Step and predict in a lesson"}}};
    ImGui::PushStyleVarX(ImGuiStyleVar_CellPadding, em(1));
    if (ImGui::BeginTable("sheet", 2, ImGuiTableFlags_BordersInnerV | ImGuiTableFlags_SizingStretchSame,
                          {em(44), 0})) {
        ImGui::TableNextColumn();
        for (const auto& [input, effect] : kGestures) figure(input, effect, "");
        for (const bool ofFileOrEdit : {true, false}) {
            if (!ofFileOrEdit) ImGui::TableNextColumn();
            for (const Action& action : actions()) {
                if (action.keys != 0 && (action.menu == std::string_view("File") ||
                                         action.menu == std::string_view("Edit")) == ofFileOrEdit)
                    figure(action.keysName, replaceAll(action.label, "...", ""), "");
            }
        }
        ImGui::EndTable();
    }
    ImGui::PopStyleVar();
    workspace.ui().mark("shortcuts");
    ImGui::Separator();
    text("Any value can be typed with its unit: 5 uG, 100 pc. This is gyrolume " GYRO_VERSION ".",
         theme::colours().quiet);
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
    for (const char* menu : {"File", "Edit"}) drawActions(workspace, menu);
    if (beginMenu(workspace, "Add")) {
        drawAddMenu(workspace.form(), workspace.session().selection());
        ImGui::EndPopup();
    }
    drawActions(workspace, "View");
    if (beginMenu(workspace, "Lessons")) {
        drawLessonMenu(workspace);
        ImGui::EndPopup();
    }
    if (std::exchange(workspace.layout().wantsHelp, false)) ImGui::OpenPopup("Help");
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
        text(std::string(preset.summary), theme::colours().quiet);
    }
    ImGui::EndCombo();
}

}  // namespace

void drawTopBar(Workspace& workspace, Area area) {
    beginPanel("top", area, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    handleShortcuts(workspace);
    if (workspace.lesson() != nullptr) handleLessonKeys(workspace.ui(), *workspace.lesson());
    ImGui::SetCursorPos({em(0.4F), (area.size().y - ImGui::GetFrameHeight()) / 2});
    drawMenus(workspace);
    ImGui::SameLine(area.size().x > em(48) ? em(22.5F) : 0);
    drawPresets(workspace);
    ImGui::SameLine(0, em(0.2F));
    if (button(workspace.ui(), "Gallery", "Every preset, with its picture (G).")) workspace.gallery().open();
    ImGui::SameLine();
    alignRight(em(6));
    if (button(workspace.ui(), "Search", "Find any setting or command (Ctrl+F).", em(6)))
        workspace.search().open();
    ImGui::End();
}

}  // namespace gyro
