#include "app/widgets/widgets.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include "sim/base/text.hpp"

namespace gyro {

void text(const std::string& words, ImVec4 colour) {
    ImGui::TextColored(colour, "%s", words.c_str());
}

std::string asLabel(std::string_view words) {
    return replaceAll(replaceAll(words, "##", "# #"), "##", "# #");
}

void remark(const std::string& words, ImVec4 colour) {
    ImGui::PushTextWrapPos(0);
    text(words, colour);
    ImGui::PopTextWrapPos();
}

void tooltip(const std::string& words) {
    if (words.empty() || ImGui::IsAnyItemActive() || !ImGui::IsItemHovered(ImGuiHoveredFlags_ForTooltip))
        return;
    // Beside a side panel or a menu, it covers none of their controls.
    const ImVec2 room = ImGui::GetIO().DisplaySize;
    const float left = ImGui::GetWindowPos().x - em(1);
    const float right = left + ImGui::GetWindowWidth() + em(2);
    const float top = ImGui::GetItemRectMin().y;
    if (ImGui::GetWindowWidth() < em(28) && std::max(left, room.x - right) > em(26))
        ImGui::SetNextWindowPos({room.x - right > left ? right : left, top}, ImGuiCond_Always,
                                {room.x - right > left ? 0.0F : 1.0F, top / room.y});
    if (!ImGui::BeginTooltip()) return;
    ImGui::PushTextWrapPos(em(24));
    text(words);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

void heading(const std::string& title, const std::string& help) {
    ImGui::Spacing();
    text(title);
    tooltip(help);
}

void rowLabel(const std::string& label, const std::string& help) {
    const float start = ImGui::GetCursorPosX();
    ImGui::AlignTextToFramePadding();
    text(label);
    tooltip(help);
    ImGui::SameLine(start + em(7.4F));
}

void figure(const std::string& label, const std::string& value, const std::string& help) {
    const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
    ImGui::BeginGroup();
    text(label, theme::colours().quiet);
    ImGui::SameLine();
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), right - ImGui::CalcTextSize(value.c_str()).x));
    text(value);
    ImGui::EndGroup();
    tooltip(help);
}

void tableCell(const std::string& words, ImVec4 colour) {
    ImGui::TableNextColumn();
    text(words, colour);
}

bool button(Ui& ui, const char* label, const std::string& help, float width) {
    const bool pressed = ImGui::Button(label, {width, 0});
    ui.mark(label);
    tooltip(help);
    return pressed;
}

bool menuItem(Ui& ui, const char* label, const char* keys) {
    const bool chosen = ImGui::MenuItem(label, keys);
    ui.mark(label);
    return chosen;
}

void alignRight(float width) {
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(0.0F, ImGui::GetContentRegionAvail().x - width));
}

bool toggle(Ui& ui, const char* label, bool on, const std::string& help) {
    ImGui::PushStyleColor(ImGuiCol_Button,
                          ImGui::GetStyleColorVec4(on ? ImGuiCol_ButtonActive : ImGuiCol_FrameBg));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered,
                          ImGui::GetStyleColorVec4(on ? ImGuiCol_ButtonActive : ImGuiCol_ButtonHovered));
    const bool pressed = button(ui, label, help);
    ImGui::PopStyleColor(2);
    return pressed;
}

bool section(Ui& ui, const char* title, bool openAtFirst) {
    ImGui::Spacing();

    const bool open = ImGui::CollapsingHeader(title, openAtFirst ? ImGuiTreeNodeFlags_DefaultOpen : 0);
    ui.mark(title);
    return open;
}

/// In ems, beside a tab's title.
constexpr float kTabPadding = 0.3F;

bool beginTabBar(const char* id) {
    ImGui::PushStyleVarX(ImGuiStyleVar_FramePadding, em(kTabPadding));
    const bool shown = ImGui::BeginTabBar(id, ImGuiTabBarFlags_DrawSelectedOverline);
    ImGui::PopStyleVar();
    return shown;
}

bool tab(Ui& ui, const char* title, const std::function<void()>& content) {
    const bool wanted = ui.wantedTab == title;
    if (wanted) ui.wantedTab.clear();
    ImGui::PushStyleVarX(ImGuiStyleVar_FramePadding, em(kTabPadding));
    ImGui::PushStyleVarX(ImGuiStyleVar_ItemInnerSpacing, em(0.1F));
    const bool shown = ImGui::BeginTabItem(title, nullptr, wanted ? ImGuiTabItemFlags_SetSelected : 0);
    ImGui::PopStyleVar(2);
    ui.mark(title);
    if (!shown) return false;
    ImGui::BeginChild("page");
    content();
    ImGui::EndChild();
    ImGui::EndTabItem();
    return true;
}

std::optional<std::string> textField(Ui& ui, const char* id, const std::string& shown, float width,
                                     const std::string& hint, bool keepsUnit) {
    const ImGuiID key = ImGui::GetID(id);
    auto draft = ui.drafts.extract(key);
    std::string typed = draft ? draft.mapped() : shown;
    ImGui::SetNextItemWidth(width);
    if (std::exchange(ui.focusesNextField, false)) ImGui::SetKeyboardFocusHere();
    ImGui::InputTextWithHint(id, hint.c_str(), &typed, ImGuiInputTextFlags_AutoSelectAll);
    if (ImGui::IsItemActive()) ui.drafts[key] = typed;
    if (!ImGui::IsItemDeactivatedAfterEdit() || typed == shown) return std::nullopt;
    const std::size_t space = shown.find(' ');
    return keepsUnit && parseNumber(typed) && space != std::string::npos ? typed + shown.substr(space)
                                                                         : typed;
}

std::optional<std::size_t> dropDown(Ui& ui, const std::string& name, std::span<const std::string> choices,
                                    const std::string& shown) {
    std::optional<std::size_t> picked;
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (!ImGui::BeginCombo(("##" + name).c_str(), asLabel(shown).c_str(), ImGuiComboFlags_HeightLarge)) {
        ui.mark(name);
        return picked;
    }
    for (std::size_t i = 0; i < choices.size(); ++i) {
        if (ImGui::Selectable(choices[i].c_str(), choices[i] == shown)) picked = i;
        ui.mark(name + "=" + choices[i]);
    }
    ImGui::EndCombo();
    return picked;
}

}  // namespace gyro
