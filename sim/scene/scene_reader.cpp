#include "sim/scene/scene_reader.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/io/files.hpp"
#include "sim/scene/mode_edits.hpp"
#include "sim/scene/parameter.hpp"
#include "sim/scene/presets.hpp"
#include "sim/scene/toml_text.hpp"
#include "sim/scene/validate.hpp"

namespace gyro {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPresetSource = "the preset ";

/// A TOML value as it would be typed after --set, so that one parser serves both.
std::string textOf(const toml::node& node, bool nested = false) {
    if (const auto* text = node.as_string()) return fmt::format("\"{}\"", text->get());
    if (const auto* whole = node.as_integer()) return fmt::format("{}", whole->get());
    if (const auto* real = node.as_floating_point()) return fmt::format("{}", real->get());
    if (const auto* flag = node.as_boolean()) return fmt::format("{}", flag->get());
    if (const auto* array = node.as_array(); array != nullptr && !nested) {
        std::vector<std::string> items;
        for (const toml::node& item : *array) items.push_back(textOf(item, true));
        return fmt::format("[{}]", fmt::join(items, ", "));
    }
    throw InputError("needs a number, a text or a list, and has a table, a nested list or a date.");
}

bool isTable(const std::string& key) {
    return std::ranges::any_of(
        parameters(), [&](const Parameter& parameter) { return parameter.table() == key && !key.empty(); });
}

void checkFormat(std::string_view text) {
    if (parseNumber(unquote(text)) == kSceneFormat) return;
    throw InputError(
        "format: this gyrolume reads format {}, and the scene has {}. It may need a newer gyrolume.",
        kSceneFormat, text);
}

/// Builds a scene key by key, and remembers where each was given.
class SceneBuilder {
public:
    SceneBuilder(std::string source, fs::path folder)
        : source_(std::move(source)), folder_(std::move(folder)) {}

    void read(const toml::table& table, const std::string& prefix) {
        for (const auto& [name, node] : table) {
            const std::string key = prefix + std::string(name.str());
            if (key == kModeEditsKey) {
                readEdits(node);
            } else if (key == "region") {
                readRegions(node);
            } else if (node.is_table() && isTable(key)) {
                switchOn(key);
                read(*node.as_table(), key + ".");
            } else {
                assign(key, [&value = node] { return textOf(value); }, placeOf(node), folder_);
            }
        }
    }

    void override(std::string_view setting) {
        const std::size_t equals = setting.find('=');
        if (equals == std::string_view::npos)
            throw InputError("--set: {} is not KEY=VALUE.", inQuotes(setting));
        const std::string key(trim(setting.substr(0, equals)));
        const std::string_view text = trim(setting.substr(equals + 1));
        if (!text.empty()) return assign(key, [&] { return std::string(text); }, "--set", fs::current_path());

        std::erase_if(places_, [&](const auto& given) {
            return given.first == key || given.first.starts_with(key + ".");
        });
        if (key == kModeEditsKey) return scene_.turbulence.edits.clear();
        if (key == "region") return scene_.regions.clear();
        if (const std::optional<std::size_t> region = regionOfKey(key)) {
            requireRegion(*region, scene_.regions.size(), "--set");
            if (key == fmt::format("region.{}", *region)) return removeRegion(*region);
        }
        if (bool* present = switchOf(scene_, key)) {
            *present = false;
            return;
        }
        atPlace("--set", [&] { parameterFor(key).set(scene_, parameterFor(key).get(Scene{})); });
    }

    /// A file given with --set takes the place of a preset's own keys, which the user did not write.
    void dropReplacedKeys() {
        std::erase_if(places_, [this](const auto& given) {
            return given.second != "--set" && !replacerOf(given.first).empty();
        });
    }

    LoadedScene finish() const {
        refuseReplacedKeys();
        LoadedScene loaded{scene_, false, warnings_};
        for (const auto& [key, place] : places_) {
            const Parameter& parameter = parameterFor(key);
            if (!isInUse(parameter, scene_) && key != "run.steps_per_orbit") {
                loaded.warnings.push_back(fmt::format("{}: {} has no effect in this scene.", place, key));
            }
        }
        validate(scene_, [this](const std::string& key) {
            return fmt::format("{}: {}", places_.contains(key) ? places_.at(key) : source_, key);
        });
        return loaded;
    }

    std::string placeOf(const toml::node& node) const {
        return fmt::format("{}:{}", source_, node.source().begin.line);
    }

private:
    /// The given key that stands in the place of `key`; empty if there is none.
    std::string replacerOf(const std::string& key) const {
        for (const std::string& other : parameterFor(key).replacedBy) {
            if (places_.contains(other)) return other;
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

    template <typename Text>
    void assign(const std::string& key, Text text, const std::string& place, const fs::path& folder) {
        if (key == "format") return atPlace(place, [&] { checkFormat(text()); });
        const Parameter& parameter = *atPlace(place, [&] { return &parameterFor(key); });
        if (const auto region = regionOfKey(key)) requireRegion(*region, scene_.regions.size() + 1, place);
        Value value = atPlace(place + ": " + key, [&] { return parseValue(parameter, text()); });
        if (parameter.kind == Kind::Path)
            value = fs::absolute(folder / std::get<std::string>(value)).string();
        if (parameter.unit == Unit::Joule && parseNumber(unquote(text())).value_or(0) >= 1) {
            warnings_.push_back(fmt::format("{}: {} has no unit, so it is in joules: {}.", place, key,
                                            formatValue(parameter, value)));
        }
        parameter.set(scene_, value);
        switchOn(parameter.table());
        places_[key] = place;
    }

    void switchOn(std::string_view table) {
        if (bool* present = switchOf(scene_, table)) *present = true;
        if (table == "flow.obstacle") switchOn("flow");
    }

    void requireRegion(std::size_t region, std::size_t limit, const std::string& place) const {
        if (region < limit) return;
        throw InputError("{}: there is no region.{}: the scene has {}, counted from 0.", place, region,
                         formatCount(std::ssize(scene_.regions), "region"));
    }

    void removeRegion(std::size_t removed) {
        scene_.regions.erase(scene_.regions.begin() + static_cast<std::ptrdiff_t>(removed));
        for (const auto& [key, place] : std::exchange(places_, {})) {
            const std::size_t region = regionOfKey(key).value_or(0);
            places_[region > removed ? fmt::format("region.{}.{}", region - 1, parameterFor(key).name())
                                     : key] = place;
        }
    }

    void readRegions(const toml::node& list) {
        if (list.is_array() && list.as_array()->empty()) return;
        if (!list.is_array_of_tables())
            throw InputError("{}: write each region as [[region]].", placeOf(list));
        if (list.as_array()->size() > kMaxRegions)
            throw InputError("{}: a scene has at most {} regions.", placeOf(list), kMaxRegions);
        for (const toml::node& entry : *list.as_array()) {
            scene_.regions.emplace_back();
            read(*entry.as_table(), fmt::format("region.{}.", scene_.regions.size() - 1));
        }
    }

    void readEdits(const toml::node& list) {
        if (!list.is_array_of_tables())
            throw InputError("{0}: write each edit as [[{1}]].", placeOf(list), kModeEditsKey);
        for (const toml::node& entry : *list.as_array()) {
            ModeEdit edit;
            for (const auto& [name, node] : *entry.as_table()) {
                atPlace(placeOf(node),
                        [&, &key = name, &value = node] { setEditValue(edit, key.str(), textOf(value)); });
            }
            if (!entry.as_table()->contains("mode")) {
                if (!edit.k || !edit.b)
                    throw InputError("{}: an edit needs a mode's number, or k and b for a new mode.",
                                     placeOf(entry));
                edit.mode = addMode(scene_.turbulence.edits).mode;
            }
            ModeEdit& slot = editOf(scene_.turbulence.edits, edit.mode);
            if (!changesNothing(slot))
                throw InputError("{}: mode {} is edited twice.", placeOf(entry), edit.mode);
            slot = edit;
        }
    }

    std::string source_;
    fs::path folder_;
    Scene scene_;
    std::map<std::string, std::string> places_;
    std::vector<std::string> warnings_;
};

[[noreturn]] void refuseMissingScene(const std::string& name) {
    std::vector<std::string> names;
    for (const Preset& preset : presets()) names.push_back(preset.name);
    throw InputError("{}: there is no such scene file or preset.{} The presets are {}.", name,
                     suggest(name, names), fmt::join(names, ", "));
}

}  // namespace

LoadedScene parseScene(std::string_view text, const std::string& source, const fs::path& folder,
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
    return builder.finish();
}

LoadedScene loadScene(const std::string& fileOrPreset, std::span<const std::string> overrides) {
    std::error_code ignored;
    const Preset* preset = findPreset(fileOrPreset);
    // A folder of results may well carry its preset's name.
    if (preset != nullptr && !fs::is_regular_file(fileOrPreset, ignored)) {
        LoadedScene loaded =
            parseScene(preset->text, kPresetSource + preset->name, fs::current_path(), overrides);
        loaded.isPreset = true;
        return loaded;
    }
    if (!fs::exists(fileOrPreset, ignored)) refuseMissingScene(fileOrPreset);
    if (isCheckpointName(fileOrPreset))
        throw InputError(
            "{}: is a checkpoint, and a scene is needed. The window opens it, and so does simulate --resume.",
            fileOrPreset);
    return parseScene(readTextFile(fileOrPreset), fileOrPreset, fs::path(fileOrPreset).parent_path(),
                      overrides);
}

}  // namespace gyro
