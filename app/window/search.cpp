#include "app/window/search.hpp"

#include <imgui_stdlib.h>

#include "app/panels/panels.hpp"
#include "app/widgets/parameter_widgets.hpp"
#include "app/widgets/widgets.hpp"
#include "app/window/actions.hpp"

namespace gyro {
namespace {

constexpr std::size_t kMaxMatches = 12;

void addKeys(std::vector<Search::Entry>& entries, const Scene& scene) {
    const std::vector<Thing> things = thingsOf(scene, "field");
    for (const SceneTable& table : sceneTables()) {
        if (table.path == "field.turbulence.edit") continue;  // They have the mode editor.
        for (const TableRef& item : itemsOf(scene, table)) {
            const auto thing = std::ranges::find(things, item.path(), &Thing::path);
            for (const Key& key : item.section().keys) {
                if (item.uses(key))
                    entries.push_back({thing != things.end() ? thing->name + ": " + key.label : key.label,
                                       item.keyOf(key),
                                       key.help,
                                       item.keyOf(key),
                                       {}});
            }
        }
    }
}

std::vector<Search::Entry> entriesOf(Workspace& workspace) {
    std::vector<Search::Entry> entries;
    addKeys(entries, workspace.editor().scene());
    for (const Action& action : actions()) {
        if (action.isPossible == nullptr || action.isPossible(workspace))
            entries.push_back({action.label, *action.keysName != 0 ? action.keysName : "command", action.menu,
                               "", [&workspace, &action] { action.run(workspace); }});
    }
    for (const NewThing& thing : newThings())
        entries.push_back({"Add: " + thing.label, "new thing", thing.help, "", [&workspace, &thing] {
                               addThing(workspace.form(), workspace.session().selection(), thing);
                           }});
    for (const Preset& preset : presets())
        entries.push_back({preset.name, "preset", std::string(preset.summary), "",
                           [&workspace, &preset] { workspace.open(preset.name); }});
    for (const LessonEntry& lesson : listLessons())
        entries.push_back({lesson.title, "lesson", lesson.summary, "",
                           [&workspace, name = lesson.name] { workspace.openLesson(name); }});
    return entries;
}

/// Those that have every word. One whose name has them comes before one that has them only in its help.
std::vector<const Search::Entry*> matchesOf(std::span<const Search::Entry> entries,
                                            const std::string& typed) {
    const std::string wanted = lowerCase(typed);
    const auto hasAll = [&](const std::string& words) {
        return std::ranges::all_of(split(wanted, ' '), [lower = lowerCase(words)](std::string_view word) {
            return lower.find(word) != std::string::npos;
        });
    };
    std::multimap<int, const Search::Entry*> ranked;
    for (const Search::Entry& entry : entries) {
        const std::string name = entry.label + " " + entry.kind;
        if (!hasAll(name + " " + entry.help)) continue;
        ranked.emplace(entry.key == wanted || lowerCase(entry.label) == wanted ? 0 : (hasAll(name) ? 1 : 2),
                       &entry);
    }
    std::vector<const Search::Entry*> matches;
    for (const auto& [rank, entry] : ranked) {
        if (matches.size() < kMaxMatches) matches.push_back(entry);
    }
    return matches;
}

}  // namespace

void Search::drawMatches(Workspace& workspace, bool isConfirmed) {
    if (trim(typed_).empty())
        return remark("Type a few letters of a setting, a command, a thing to add, a preset or a lesson.");
    const std::vector<const Entry*> matches = matchesOf(entries_, typed_);
    if (matches.empty()) return remark("Nothing in this scene has those words.");
    highlighted_ +=
        (ImGui::IsKeyPressed(ImGuiKey_DownArrow) ? 1 : 0) - (ImGui::IsKeyPressed(ImGuiKey_UpArrow) ? 1 : 0);
    highlighted_ = std::clamp(highlighted_, 0, static_cast<int>(matches.size()) - 1);
    for (int i = 0; const Entry* entry : matches) {
        const bool isHighlighted = i == highlighted_;
        if (ImGui::Selectable(fmt::format("{}##{}", asLabel(entry->label), i++).c_str(), isHighlighted,
                              ImGuiSelectableFlags_NoAutoClosePopups) ||
            (isHighlighted && isConfirmed)) {
            key_ = entry->key;
            chosen_ = entry->run;
            isControlNew_ = true;
        }
        workspace.ui().mark("found " + entry->label);
        ImGui::SameLine();
        alignRight(ImGui::CalcTextSize(entry->kind.c_str()).x);
        text(entry->kind, theme::colours().quiet);
    }
    ImGui::Separator();
    remark(matches[static_cast<std::size_t>(highlighted_)]->help);
}

void Search::draw(Workspace& workspace) {
    if (std::exchange(isDue_, false)) {
        entries_ = entriesOf(workspace);
        typed_ = key_ = "";
        ImGui::OpenPopup("search");
    }
    const ImVec2 room = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({room.x / 2, em(2.6F)}, ImGuiCond_Always, {0.5F, 0});
    ImGui::SetNextWindowSize({std::min(room.x, em(30)), 0});
    isOpen_ = ImGui::BeginPopup("search");
    if (!isOpen_) return;
    if (key_.empty()) {
        if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
        ImGui::SetNextItemWidth(-FLT_MIN);
        const bool isConfirmed = ImGui::InputText("##words", &typed_, ImGuiInputTextFlags_EnterReturnsTrue);
        workspace.ui().mark("search words");
        if (ImGui::IsItemEdited()) highlighted_ = 0;
        drawMatches(workspace, isConfirmed);
    } else if (!workspace.session().messages().attempt([this, &workspace] {
                   const Parameter parameter = parameterFor(key_, workspace.editor().scene());
                   workspace.ui().focusesNextField = std::exchange(isControlNew_, false);
                   control(workspace.form(), parameter);
                   workspace.ui().focusesNextField = false;
                   remark(fmt::format("{}\n\n{}. Escape closes this.", parameter.help, key_));
               })) {
        ImGui::CloseCurrentPopup();
    }
    if (chosen_ || ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    if (chosen_) std::exchange(chosen_, {})();
}

}  // namespace gyro
