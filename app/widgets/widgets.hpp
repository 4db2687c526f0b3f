#pragma once

#include <optional>
#include <span>

#include "app/widgets/ui.hpp"
#include "sim/base/units.hpp"

// Small pieces that the panels share. None treats its text as a format.

namespace gyro {

void text(const std::string& words, ImVec4 colour = theme::colours().text);

/// The user's words as a widget's label, where "##" would hide all that follows.
std::string asLabel(std::string_view words);

/// Quiet text that wraps.
void remark(const std::string& words, ImVec4 colour = theme::colours().quiet);

/// The title of what follows.
void heading(const std::string& title, const std::string& help);

/// For the last widget.
void tooltip(const std::string& words);

/// Starts a row: a label on the left, and the cursor where its control goes.
void rowLabel(const std::string& label, const std::string& help);

/// A row that shows a figure.
void figure(const std::string& label, const std::string& value, const std::string& help);

/// The next cell of a table.
void tableCell(const std::string& words, ImVec4 colour = theme::colours().text);

bool button(Ui& ui, const char* label, const std::string& help = "", float width = 0);

bool menuItem(Ui& ui, const char* label, const char* keys = nullptr);

/// Moves the cursor so that `width` is left of the line.
void alignRight(float width);

/// A button that is lit while `on`.
bool toggle(Ui& ui, const char* label, bool on, const std::string& help);

/// A heading that folds away what follows.
bool section(Ui& ui, const char* title, bool openAtFirst);

/// If true, close it with ImGui::EndTabBar().
bool beginTabBar(const char* id);

/// A page of a tab bar. Tells whether it is the one shown.
bool tab(Ui& ui, const char* title, const std::function<void()>& content);

/// A field that shows `shown`. It gives the text once the user has changed it and left it or pressed Enter.
/// A bare number keeps the unit that was shown: whoever types 2 over "1 mT" means millitesla.
std::optional<std::string> textField(Ui& ui, const char* id, const std::string& shown, float width,
                                     const std::string& hint = "", bool keepsUnit = true);

/// A drop-down list as wide as the rest of the row. It gives the index that the user picks.
std::optional<std::size_t> dropDown(Ui& ui, const std::string& name, std::span<const std::string> choices,
                                    const std::string& shown);

}  // namespace gyro
