#pragma once

#include "app/model/selection.hpp"
#include "app/widgets/form.hpp"

namespace gyro {

// The widgets of any list in the scene. `list` is its path, such as "region".

/// How a list wants its new items, beyond their defaults or a plain copy. Each function is given the new
/// item's index.
struct NewItems {
    std::function<void(Scene&, std::size_t)> added, duplicated;
};

/// Add, Duplicate and Delete. Where the items have types, Add opens a menu of them.
void listButtons(const Form& form, Selection& selection, const std::string& list,
                 const NewItems& newItems = {});

struct ListRow {
    std::string path, name, figure, help;
    std::optional<ImVec4> colour;
};

/// A row for each item, with its name.
std::vector<ListRow> rowsOf(const Scene& scene, const std::string& list);
/// Clicking a row selects it. The row at `marked` is shown as selected.
void listRows(Ui& ui, Selection& selection, std::span<const ListRow> rows, const std::string& marked);

/// The buttons, the rows, and a control for every key of the selected item.
void listEditor(const Form& form, Selection& selection, const std::string& list,
                const NewItems& newItems = {});

}  // namespace gyro
