#include "app/widgets/list_widgets.hpp"

#include "app/model/list_edits.hpp"
#include "app/widgets/parameter_widgets.hpp"
#include "app/widgets/widgets.hpp"

namespace gyro {
namespace {

/// Appends an item, lets `shape` change it, and selects it if the edit was valid.
void appendItem(const Form& form, Selection& selection, const SceneTable& list,
                std::optional<std::size_t> original, const std::function<void(Scene&, std::size_t)>& shape) {
    const std::size_t index = list.size(form.scene());
    form.edit([&](Scene& scene) {
        list.append(scene, original);
        if (shape) shape(scene, index);
        makeNameUnique(scene, list.pathOf(index));
    });
    if (list.size(form.scene()) > index) selection.select(list.pathOf(index));
}

void typeMenu(const Form& form, Selection& selection, const SceneTable& list, const NewItems& newItems) {
    if (!ImGui::BeginPopup("types")) return;
    for (std::int64_t type = 0; const Section* section : list.sections) {
        if (menuItem(form.ui, section->type.c_str())) {
            appendItem(form, selection, list, std::nullopt, [&](Scene& scene, std::size_t index) {
                parameterFor(list.pathOf(index) + ".type", scene).set(scene, type);
                if (newItems.added) newItems.added(scene, index);
            });
        }
        tooltip(section->help);
        ++type;
    }
    ImGui::EndPopup();
}

}  // namespace

void listButtons(const Form& form, Selection& selection, const std::string& list, const NewItems& newItems) {
    const SceneTable& table = *findTable(list);
    const float third = (ImGui::GetContentRegionAvail().x - 2 * ImGui::GetStyle().ItemSpacing.x) / 3;
    const auto isPressed = [&](const char* label, const std::string& help) {
        const bool pressed = button(form.ui, label, help, third);
        form.ui.mark(list + " " + label);
        return pressed;
    };
    ImGui::PushID(list.c_str());
    if (isPressed("Add", fmt::format("Add a new {}.", table.noun))) {
        if (table.sections.size() > 1) ImGui::OpenPopup("types");
        if (table.sections.size() == 1) appendItem(form, selection, table, std::nullopt, newItems.added);
    }
    typeMenu(form, selection, table, newItems);

    const std::optional<std::size_t> selected = selection.indexIn(list);
    ImGui::BeginDisabled(!selected);
    ImGui::SameLine();
    if (isPressed("Duplicate", fmt::format("Add a copy of the selected {}.", table.noun)) && selected)
        appendItem(form, selection, table, selected, newItems.duplicated);
    ImGui::SameLine();
    if (isPressed("Delete", "") && selected) {
        selection.select("");
        form.edit([&](Scene& scene) { table.erase(scene, *selected); });
    }
    ImGui::EndDisabled();
    ImGui::PopID();
}

std::vector<ListRow> rowsOf(const Scene& scene, const std::string& list) {
    std::vector<ListRow> rows;
    for (const TableRef& item : itemsOf(scene, *findTable(list))) {
        const std::string name = itemName(item);
        rows.push_back(
            {item.path(), name, name.starts_with(item.section().type) ? "" : item.section().type, "", {}});
    }
    return rows;
}

void listRows(Ui& ui, Selection& selection, std::span<const ListRow> rows, const std::string& marked) {
    if (rows.empty()) return;
    const auto shown = static_cast<float>(std::min<std::size_t>(rows.size(), 6));
    ImGui::BeginChild(rows.back().path.substr(0, rows.back().path.find('.')).c_str(),
                      {0, shown * ImGui::GetTextLineHeightWithSpacing()});
    for (const ListRow& row : rows) {
        if (ImGui::Selectable(("##" + row.path).c_str(), row.path == marked)) selection.select(row.path);
        ui.mark(row.path);
        if (row.colour) {
            const ImVec2 dot(ImGui::GetItemRectMin().x + em(0.9F),
                             (ImGui::GetItemRectMin().y + ImGui::GetItemRectMax().y) / 2);
            ImGui::GetWindowDrawList()->AddCircleFilled(dot, em(0.3F), ImGui::GetColorU32(*row.colour));
        }
        ImGui::SameLine(em(row.colour ? 1.4F : 0.3F));
        figure(row.name, row.figure, row.help);
    }
    ImGui::EndChild();
}

void listEditor(const Form& form, Selection& selection, const std::string& list, const NewItems& newItems) {
    listButtons(form, selection, list, newItems);
    listRows(form.ui, selection, rowsOf(form.scene(), list), selection.path());
    if (selection.indexIn(list)) allControls(form, selection.path());
}

}  // namespace gyro
