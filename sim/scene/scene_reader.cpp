#include "sim/scene/scene_reader.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/io/files.hpp"
#include "sim/scene/parameter.hpp"
#include "sim/scene/presets.hpp"
#include "sim/scene/validate.hpp"
#include "sim/schema/toml_text.hpp"

namespace gyro {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPresetSource = "the preset ";

/// A TOML value as it would be typed after --set, so that one parser serves both. Only at the `depth` zero
/// may it be a table or a list of lists.
std::string textOf(const toml::node& node, int depth = 1) {
    if (const auto* text = node.as_string()) return fmt::format("\"{}\"", text->get());
    if (const auto* whole = node.as_integer()) return fmt::format("{}", whole->get());
    if (const auto* real = node.as_floating_point()) return fmt::format("{}", real->get());
    if (const auto* flag = node.as_boolean()) return fmt::format("{}", flag->get());
    if (const auto* array = node.as_array(); array != nullptr && depth < 2) {
        std::vector<std::string> items;
        for (const toml::node& item : *array) items.push_back(textOf(item, depth + 1));
        return fmt::format("[{}]", fmt::join(items, ", "));
    }
    if (const auto* table = node.as_table(); table != nullptr && depth == 0) {
        std::vector<std::string> items;
        for (const auto& [name, item] : *table)
            items.push_back(fmt::format("\"{}\" = {}", name.str(), textOf(item, 2)));
        return fmt::format("{{{}}}", fmt::join(items, ", "));
    }
    throw InputError("needs a number, a text or a list, and has a table, a nested list or a date.");
}

void checkFormat(std::string_view text) {
    if (parseNumber(unquote(text)) == kSceneFormat) return;
    throw InputError(
        "format: this gyrolume reads format {}, and the scene has {}. It may need a newer gyrolume.",
        kSceneFormat, text);
}

/// Builds a scene key by key, and remembers where each key was given.
class SceneBuilder {
public:
    SceneBuilder(std::string source, fs::path folder)
        : source_(std::move(source)), folder_(std::move(folder)) {}

    void read(const toml::table& table, const std::string& prefix) {
        for (const int turn : {0, 1, 2}) {
            for (const auto& [name, node] : table) {
                const std::string key = prefix + std::string(name.str());
                if (turnOf(key) == turn) read(key, node);
            }
        }
    }

    void override(std::string_view setting) {
        const std::size_t equals = setting.find('=');
        if (equals == std::string_view::npos)
            throw InputError("--set: {} is not KEY=VALUE.", inQuotes(setting));
        const std::string key(trim(setting.substr(0, equals)));
        const std::string_view text = trim(setting.substr(equals + 1));
        if (text.empty()) return atPlace("--set", [&] { remove(key); });
        assign(key, [&] { return std::string(text); }, "--set", fs::current_path());
    }

    /// A file given with --set takes the place of a preset's own keys, which the user did not write.
    void dropReplacedKeys() {
        std::erase_if(places_, [this](const auto& given) {
            return given.second != "--set" && !replacerOf(given.first).empty();
        });
    }

    const Scene& draft() const { return scene_; }

    LoadedScene finish() const {
        refuseReplacedKeys();
        refuseIncompleteItems();
        LoadedScene loaded{scene_, false, warnings_};
        for (const auto& [key, place] : places_) {
            if (!Address::of(key).name.empty() && !parameterFor(key, scene_).isInUse(scene_) &&
                key != "run.steps_per_orbit")
                loaded.warnings.push_back(fmt::format("{}: {} has no effect in this scene.", place, key));
        }
        validate(scene_, [this](const std::string& key) { return fmt::format("{}: {}", placeOf(key), key); });
        sortEdits(loaded.scene.field.turbulence.edits);
        return loaded;
    }

    std::string placeOf(const toml::node& node) const {
        return fmt::format("{}:{}", source_, node.source().begin.line);
    }

private:
    /// An item's type is read first, then any key that decides what others mean, and then the rest.
    static int turnOf(const std::string& key) {
        const Address address = Address::of(key);
        for (const Section* section : address.table->sections) {
            const Key* found = section->find(address.name, nullptr);
            if (found != nullptr && found->readFirst) return found->required ? 0 : 1;
        }
        return 2;
    }

    std::string placeOf(const std::string& key) const {
        return places_.contains(key) ? places_.at(key) : source_;
    }

    void read(const std::string& key, const toml::node& node) {
        const SceneTable* table = key.empty() ? nullptr : findTable(key);
        if (table != nullptr && table->isList()) return readList(*table, node);
        if (table == nullptr || !node.is_table()) {
            const auto text = [&] {
                const Kind kind = key == "format" ? Kind::Integer : parameterFor(key, scene_).kind;
                return textOf(node, kind == Kind::Points || kind == Kind::Constants ? 0 : 1);
            };
            return assign(key, text, placeOf(node), folder_);
        }
        switchOn(*table);
        read(*node.as_table(), key + ".");
    }

    void readList(const SceneTable& list, const toml::node& node) {
        if (node.is_array() && node.as_array()->empty()) return;
        if (!node.is_array_of_tables())
            throw InputError("{}: write each {} as [[{}]].", placeOf(node), list.noun, list.path);
        atPlace(placeOf(node), [&] { list.checkSize(node.as_array()->size()); });
        for (const toml::node& entry : *node.as_array()) {
            const std::string path = list.pathOf(list.size(scene_));
            list.append(scene_, std::nullopt);
            places_[path] = placeOf(entry);
            // Without its type, an item's other keys cannot be told from mistakes.
            for (const Key& key : list.sections.front()->keys) {
                if (key.required && !entry.as_table()->contains(key.name)) refuseMissing(path, key);
            }
            read(*entry.as_table(), path + ".");
        }
    }

    template <typename Text>
    void assign(const std::string& key, Text text, const std::string& place, const fs::path& folder) {
        if (key == "format") return atPlace(place, [&] { checkFormat(text()); });
        const Parameter parameter = atPlace(place, [&] { return parameterFor(key, scene_); });
        const Address address = Address::of(key);
        const SceneTable& table = *address.table;
        const std::size_t index = address.index.value_or(0);
        if (table.isList() && index > table.size(scene_)) atPlace(place, [&] { refuseIndex(table, index); });
        if (table.isList() && index == table.size(scene_)) {
            places_[table.pathOf(index)] = place;
            if (table.sections.size() > 1 && !parameter.required)
                refuseMissing(table.pathOf(index), table.sections.front()->keys.front());
        }

        Value value = atPlace(place + ": " + key, [&] { return parseValue(parameter, text()); });
        if (parameter.kind == Kind::Path)
            value = fs::absolute(folder / std::get<std::string>(value)).string();
        if (parameter.unit == Unit::Joule && parseNumber(unquote(text())).value_or(0) >= 1) {
            warnings_.push_back(fmt::format("{}: {} has no unit, so it is in joules: {}.", place, key,
                                            formatValue(parameter, value)));
        }
        // An item that changes its type starts afresh.
        if (table.sections.size() > 1 && parameter.required && parameter.get(scene_) != value)
            forgetKeysIn(table.pathOf(index));
        parameter.set(scene_, value);
        switchOn(table);
        places_[parameter.key] = place;
    }

    /// Takes out a key, a table, an item of a list, or all of a list.
    void remove(const std::string& key) {
        const auto [table, index, name] = Address::of(key);
        if (index && *index >= table->size(scene_)) refuseIndex(*table, *index);
        places_.erase(key);
        forgetKeysIn(key);
        if (name.empty() && index) return removeItem(*table, *index);
        if (name.empty() && table->isList()) {
            while (table->size(scene_) > 0) table->erase(scene_, table->size(scene_) - 1);
        } else if (name.empty() && table->switchIn != nullptr) {
            *table->switchIn(scene_) = false;
        } else {
            const Parameter parameter = parameterFor(key, scene_);
            parameter.set(scene_, parameter.defaultValue);
        }
    }

    void removeItem(const SceneTable& list, std::size_t removed) {
        list.erase(scene_, removed);
        for (const auto& [key, place] : std::exchange(places_, {})) {
            const auto [table, index, name] = Address::of(key);
            const bool movesUp = table == &list && index.value_or(0) > removed;
            places_[movesUp ? list.pathOf(index.value_or(0) - 1) + (name.empty() ? "" : ".") + name : key] =
                place;
        }
    }

    void forgetKeysIn(const std::string& path) {
        places_.erase(places_.lower_bound(path + "."), places_.lower_bound(path + "/"));  // '/' follows '.'.
    }

    /// Also switches on the tables that enclose it.
    void switchOn(const SceneTable& table) {
        for (const SceneTable& other : sceneTables()) {
            if (other.switchIn != nullptr && (&other == &table || table.path.starts_with(other.path + ".")))
                *other.switchIn(scene_) = true;
        }
    }

    /// The given key that stands in the place of `key`; empty if there is none.
    std::string replacerOf(const std::string& key) const {
        const std::size_t nameLength = Address::of(key).name.size();
        if (nameLength == 0) return {};
        for (const std::string& name : parameterFor(key, scene_).replacedBy) {
            if (std::string other = key.substr(0, key.size() - nameLength) + name; places_.contains(other))
                return other;
        }
        return {};
    }

    void refuseReplacedKeys() const {
        std::vector<std::string> keys;
        for (const auto& [key, place] : places_) {
            if (!replacerOf(key).empty() && (keys.empty() || replacerOf(key) == replacerOf(keys[0])))
                keys.push_back(key);
        }
        if (keys.empty()) return;
        const std::string other = replacerOf(keys[0]);
        throw InputError(
            "{}: {} cannot stand beside {} ({}), which replaces {}. Remove one side; --set KEY= removes a "
            "key.",
            places_.at(keys[0]), fmt::join(keys, ", "), other, places_.at(other),
            keys.size() > 1 ? "them" : "it");
    }

    void refuseIncompleteItems() const {
        for (const TableRef& item : tablesOf(scene_)) {
            for (const Key& key : item.section().keys) {
                if (key.required && !places_.contains(item.keyOf(key))) refuseMissing(item.path(), key);
            }
        }
    }

    [[noreturn]] void refuseMissing(const std::string& item, const Key& key) const {
        throw InputError(
            "{}: {} needs its {}{}.", placeOf(item), item, key.name,
            key.choices.empty() ? "" : fmt::format(" first: one of {}", fmt::join(key.choices, ", ")));
    }

    [[noreturn]] void refuseIndex(const SceneTable& list, std::size_t index) const {
        throw InputError("there is no {}: the scene has {}, counted from 0.", list.pathOf(index),
                         formatCount(static_cast<std::int64_t>(list.size(scene_)), list.noun));
    }

    std::string source_;
    fs::path folder_;
    Scene scene_;
    std::map<std::string, std::string> places_;  ///< Of the keys that were given, and of the items of lists.
    std::vector<std::string> warnings_;
};

[[noreturn]] void refuseMissingScene(const std::string& name) {
    std::vector<std::string> names;
    for (const Preset& preset : presets()) names.push_back(preset.name);
    throw InputError("{}: there is no such scene file or preset.{} The presets are {}.", name,
                     suggest(name, names), fmt::join(names, ", "));
}

SceneBuilder builderOf(std::string_view text, const std::string& source, const fs::path& folder,
                       std::span<const std::string> overrides) {
    const toml::table table = parseToml(text, source);
    SceneBuilder builder(source, folder);
    // A newer format is named as such, and not by the first of its new keys.
    if (const toml::node* format = table.get("format")) {
        atPlace(builder.placeOf(*format), [&] { checkFormat(textOf(*format)); });
    }
    builder.read(table, "");
    for (const std::string& setting : overrides) builder.override(setting);
    if (source.starts_with(kPresetSource)) builder.dropReplacedKeys();
    return builder;
}

}  // namespace

LoadedScene parseScene(std::string_view text, const std::string& source, const fs::path& folder,
                       std::span<const std::string> overrides) {
    return builderOf(text, source, folder, overrides).finish();
}

Scene draftScene(const SceneText& text, std::span<const std::string> overrides) {
    return builderOf(text.text, text.source, text.folder, overrides).draft();
}

SceneText sceneTextOf(const std::string& fileOrPreset) {
    std::error_code ignored;
    const Preset* preset = findPreset(fileOrPreset);
    // A folder of results may well carry its preset's name.
    if (preset != nullptr && !fs::is_regular_file(fileOrPreset, ignored))
        return {std::string(preset->text), kPresetSource + preset->name, fs::current_path()};
    if (!fs::exists(fileOrPreset, ignored)) refuseMissingScene(fileOrPreset);
    if (isCheckpointName(fileOrPreset))
        throw InputError(
            "{}: is a checkpoint, and a scene is needed. The window opens it, and so does simulate --resume.",
            fileOrPreset);
    return {readTextFile(fileOrPreset), fileOrPreset, fs::absolute(fileOrPreset).parent_path()};
}

LoadedScene loadScene(const std::string& fileOrPreset, std::span<const std::string> overrides) {
    const auto [text, source, folder] = sceneTextOf(fileOrPreset);
    LoadedScene loaded = parseScene(text, source, folder, overrides);
    loaded.isPreset = source != fileOrPreset;
    return loaded;
}

}  // namespace gyro
