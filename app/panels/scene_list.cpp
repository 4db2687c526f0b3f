#include "app/panels/panels.hpp"
#include "app/widgets/legend.hpp"
#include "app/widgets/widgets.hpp"

namespace gyro {
namespace {

enum class Icon : std::uint8_t { Eye, Glass };

/// A switch as high as a line of text. Tells whether it was clicked.
bool iconSwitch(Ui& ui, const std::string& name, Icon icon, bool isOn, const char* help) {
    const bool clicked = ImGui::InvisibleButton(name.c_str(), {em(1.3F), em(1)});
    ui.mark(name);
    const ImVec2 middle = ui.landmarks.at(name).center();
    const ImU32 colour =
        ImGui::GetColorU32(ImGui::IsItemHovered() ? theme::colours().accent
                                                  : theme::faded(theme::colours().quiet, isOn ? 1 : 0.55F));
    const ImVec2 corner(em(0.32F), em(0.32F));
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    if (icon == Icon::Eye) canvas.AddEllipse(middle, {em(0.48F), em(0.28F)}, colour, 0, 0, em(0.08F));
    if (icon == Icon::Eye && isOn) canvas.AddCircleFilled(middle, em(0.16F), colour);
    if (icon == Icon::Eye && !isOn) canvas.AddLine(middle - corner, middle + corner, colour, em(0.1F));
    if (icon == Icon::Glass && isOn)
        canvas.AddRectFilled(middle - corner, middle + corner, colour, em(0.08F));
    if (icon == Icon::Glass && !isOn)
        canvas.AddRect(middle - corner, middle + corner, colour, em(0.08F), 0, em(0.08F));
    tooltip(help);
    return clicked;
}

void drawRow(const Form& form, Selection& selection, const Thing& thing, std::optional<ImVec4> colour) {
    const ImVec2 start = ImGui::GetCursorScreenPos();
    const float room = ImGui::GetContentRegionAvail().x - em(2.9F);
    const bool isHidden = form.scene().view.hides(thing.path);
    if (ImGui::Selectable(("##" + thing.path).c_str(), thing.path == selection.path(), 0, {room, 0}))
        selection.select(thing.path);
    form.ui.mark(thing.path);
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    const std::string name = replaceAll(thing.name, "\n", " ");
    const float indent = em(colour ? 1.2F : 0.3F);
    const float kindPlace = std::max(room - ImGui::CalcTextSize(thing.kind.c_str()).x - em(0.2F),
                                     indent + ImGui::CalcTextSize(name.c_str()).x + em(0.6F));
    canvas.PushClipRect(start, start + ImVec2(room, em(1.2F)), true);
    if (colour)
        canvas.AddCircleFilled(start + ImVec2(em(0.6F), em(0.55F)), em(0.3F), ImGui::GetColorU32(*colour));
    canvas.AddText(start + ImVec2(indent, 0),
                   ImGui::GetColorU32(isHidden ? theme::colours().quiet : theme::colours().text),
                   name.c_str());
    canvas.AddText(start + ImVec2(kindPlace, 0), ImGui::GetColorU32(theme::colours().quiet),
                   thing.kind.c_str());
    canvas.PopClipRect();

    if (thing.isSolid) {
        const bool isGlass = ViewSettings::isListed(form.scene().view.glass, thing.path);
        ImGui::SameLine(room + em(0.3F));
        if (iconSwitch(form.ui, "glass " + thing.path, Icon::Glass, !isGlass, "Solid, or see-through."))
            form.edit([&](Scene& scene) { setListed(scene.view.glass, thing.path, !isGlass); });
    }
    if (!thing.isDrawn) return;
    ImGui::SameLine(room + em(1.6F));
    if (iconSwitch(form.ui, "hide " + thing.path, Icon::Eye, !isHidden,
                   "Shown, or hidden. What is hidden still acts."))
        form.edit([&](Scene& scene) { setListed(scene.view.hidden, thing.path, !isHidden); });
}

void drawButtons(const Form& form, Selection& selection) {
    const float third = (ImGui::GetContentRegionAvail().x - 2 * ImGui::GetStyle().ItemSpacing.x) / 3;
    if (button(form.ui, "Add...", "Add a source, a field, a solid, a detector or a flow.", third))
        ImGui::OpenPopup("add");
    if (ImGui::BeginPopup("add")) {
        drawAddMenu(form, selection);
        ImGui::EndPopup();
    }
    ImGui::SameLine();
    ImGui::BeginDisabled(!canDuplicate(selection.path()));
    if (button(form.ui, "Duplicate", "Ctrl+D", third)) duplicateSelected(form, selection);
    ImGui::EndDisabled();
    ImGui::SameLine();
    ImGui::BeginDisabled(!canDelete(form.scene(), selection.path()));
    if (button(form.ui, "Delete", "Delete", third)) deleteSelected(form, selection);
    ImGui::EndDisabled();
}

/// `change` returns the path of what it has made, which is selected if the edit was valid.
void makeAndSelect(const Form& form, Selection& selection, const std::function<std::string(Scene&)>& change) {
    std::string path;
    form.edit([&](Scene& scene) { path = change(scene); });
    if (!hasThing(form.scene(), path)) return;
    selection.select(path);
    form.ui.wantedTab = "Scene";
}

}  // namespace

void addThing(const Form& form, Selection& selection, const NewThing& thing) {
    makeAndSelect(form, selection,
                  [&](Scene& scene) { return thing.add(scene, Surroundings::of(form.snapshot())); });
}

void duplicateSelected(const Form& form, Selection& selection) {
    makeAndSelect(form, selection, [&](Scene& scene) { return duplicateThing(scene, selection.path()); });
}

void deleteSelected(const Form& form, Selection& selection) {
    form.edit([&](Scene& scene) { deleteThing(scene, selection.path()); });
    selection.select("");
}

void drawAddMenu(const Form& form, Selection& selection) {
    // The fields have a column of their own.
    for (const bool ofFields : {false, true}) {
        if (ofFields) ImGui::SameLine(0, em(1));
        ImGui::BeginGroup();
        std::string group;
        for (const NewThing& thing : newThings()) {
            if ((thing.group == "Fields") != ofFields) continue;
            if (std::exchange(group, thing.group) != thing.group) text(group, theme::colours().accent);
            if (ImGui::Selectable(("  " + thing.label).c_str(), false, 0, {em(8.5F), 0}))
                addThing(form, selection, thing);
            form.ui.mark("add " + thing.label);
            tooltip(thing.help);
        }
        ImGui::EndGroup();
    }
}

void drawSceneList(const Form& form, Selection& selection) {
    drawButtons(form, selection);
    const std::vector<Thing> things = thingsOf(form.scene(), selection.path());
    if (things.empty()) return remark("The scene is empty. Add a gun, and a field to bend its beam.");

    const float line = ImGui::GetTextLineHeightWithSpacing();
    const float rows = std::min(static_cast<float>(things.size()),
                                std::floor(0.34F * ImGui::GetContentRegionAvail().y / line) + 0.5F);
    ImGui::BeginChild("things", {0, rows * line + em(0.1F)});
    ImGui::SetCursorPosY(em(0.2F));
    const ImGuiID lastShown = ImGui::GetID("last shown");
    const auto selected = static_cast<int>(ImGui::GetID(selection.path().c_str()));
    for (std::size_t i = 0; i < things.size(); ++i) {
        const bool hasColour =
            i < form.scene().sourceCount() && form.scene().colouring() == Colouring::Source;
        const bool isNewlySelected =
            things[i].path == selection.path() && ImGui::GetStateStorage()->GetInt(lastShown) != selected;
        drawRow(form, selection, things[i],
                hasColour ? std::optional(screenColourOf(form.scene(), i)) : std::nullopt);
        if (!isNewlySelected || ImGui::IsWindowAppearing()) continue;
        if (!ImGui::IsItemVisible() || i + 1 == things.size()) ImGui::SetScrollHereY();
        ImGui::GetStateStorage()->SetInt(lastShown, selected);
    }
    ImGui::EndChild();
}

}  // namespace gyro
