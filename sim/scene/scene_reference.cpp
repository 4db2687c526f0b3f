#include "sim/scene/scene_reference.hpp"

#include <fmt/ranges.h>

#include "sim/scene/scene_writer.hpp"

namespace gyro {
namespace {

std::string rowOf(const Key& key) {
    constexpr std::array kRoles{"physics", "method", "view"};
    const std::string absent = key.required ? "required" : "absent";
    std::string row = fmt::format(
        "| `{}` | {} | {} | {} | {}", key.name,
        isAbsent(key.defaultValue) || key.required ? absent : formatValue(key, key.defaultValue, 5),
        kRoles.at(static_cast<std::size_t>(key.role)), key.effect == Effect::Restart ? "restarts" : "live",
        replaceAll(key.help, "|", "\\|"));
    if (!key.choices.empty())
        row += fmt::format(" {} of `{}`.", key.kind == Kind::List ? "Any" : "One",
                           fmt::join(key.choices, "`, `"));
    return row + " |\n";
}

std::string keyTable(const Section& section, const std::function<bool(const Key&)>& isListed) {
    std::string text = "| Key | Default | Role | Edit | Meaning |\n|---|---|---|---|---|\n";
    for (const Key& key : section.keys) text += isListed(key) ? rowOf(key) : "";
    return text;
}

/// The keys that all of a list's types have are listed once, and then each type's own.
std::string referenceOf(const SceneTable& table) {
    const auto isCommon = [&](const Key& key) {
        return std::ranges::all_of(table.sections, [&](const Section* section) {
            const Key* other = section->find(key.name, nullptr);
            return table.sections.size() == 1 || (other != nullptr && other->help == key.help);
        });
    };
    std::string text = keyTable(*table.sections.front(), isCommon);
    for (const Section* section : table.sections) {
        if (!section->type.empty())
            text += fmt::format("\n#### `type = \"{}\"`\n\n{}\n\n{}", section->type, section->help,
                                keyTable(*section, std::not_fn(isCommon)));
    }
    return text;
}

}  // namespace

std::string sceneReference() {
    std::string text;
    for (const SceneTable& table : sceneTables()) {
        if (!table.path.empty()) text += fmt::format("\n### `{}`\n\n", headingOf(table));
        const SceneTable& first = *std::ranges::find(sceneTables(), table.sections, &SceneTable::sections);
        text += &first == &table ? referenceOf(table)
                                 : fmt::format("Each takes the keys of `{}`.\n", headingOf(first));
    }
    return text;
}

}  // namespace gyro
