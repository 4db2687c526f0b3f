#include "app/widgets/list_widgets.hpp"

#include "app/model/list_edits.hpp"
#include "app/widgets/parameter_widgets.hpp"
#include "app/widgets/widgets.hpp"

namespace gyro {

void listEditor(const Form& form, Selection& selection, const std::string& list) {
    const SceneTable& table = *findTable(list);
    const float half = (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2;
    ImGui::PushID(list.c_str());
    if (ImGui::Button("Add", {half, 0})) {
        form.edit([&](Scene& scene) { table.append(scene, std::nullopt); });
        if (const std::size_t size = table.size(form.scene()); size > 0)
            selection.select(table.pathOf(size - 1));
    }
    form.ui.mark(list + " Add");
    ImGui::SameLine();
    ImGui::BeginDisabled(!selection.indexIn(list));
    if (ImGui::Button("Delete", {half, 0})) {
        form.edit([&](Scene& scene) { deleteThing(scene, selection.path()); });
        selection.select("");
    }
    ImGui::EndDisabled();
    for (const TableRef& item : itemsOf(form.scene(), table)) {
        if (ImGui::Selectable((asLabel(itemName(item)) + "##" + item.path()).c_str(),
                              item.path() == selection.path()))
            selection.select(item.path());
        form.ui.mark(item.path());
    }
    if (selection.indexIn(list)) allControls(form, selection.path());
    ImGui::PopID();
}

}  // namespace gyro
