#include "sim/scene/scene_writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "sim/base/text.hpp"
#include "sim/io/files.hpp"
#include "sim/scene/mode_edits.hpp"
#include "sim/scene/parameter.hpp"
#include "sim/scene/toml_text.hpp"

namespace gyro {
namespace {

std::string tomlString(const std::string& text) {
    std::ostringstream out;
    out << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
    return out.str();
}

std::string tomlQuantity(double value, Unit unit) {
    const std::string text = formatExactly(value, unit);
    return parseNumber(text) ? text : tomlString(text);
}

std::string tomlValue(const Parameter& parameter, const Value& value, const std::filesystem::path& folder) {
    switch (parameter.kind) {
        case Kind::Integer: return fmt::format("{}", std::get<std::int64_t>(value));
        case Kind::Real: return tomlQuantity(std::get<double>(value), parameter.unit);
        case Kind::Vector: {
            const auto vector = std::get<Vec3d>(value);
            return fmt::format("[{}, {}, {}]", tomlQuantity(vector.x, parameter.unit),
                               tomlQuantity(vector.y, parameter.unit),
                               tomlQuantity(vector.z, parameter.unit));
        }
        case Kind::List: {
            Words items = std::get<Words>(value);
            for (std::string& item : items) {
                const std::optional<double> number = parseNumber(item);
                item = number ? fmt::format("{}", *number) : tomlString(item);
            }
            return fmt::format("[{}]", fmt::join(items, ", "));
        }
        case Kind::Text:
        case Kind::Choice: return tomlString(formatValue(parameter, value));
        case Kind::Path:
            return tomlString(std::filesystem::proximate(std::get<std::string>(value), folder).string());
        default: return formatValue(parameter, value);
    }
}

/// As after --set, where text needs no escapes, and quotes only if it has some of its own.
std::string settingValue(const Parameter& parameter, const Value& value) {
    if (const auto* text = std::get_if<std::string>(&value))
        return unquote(*text) == *text ? *text : '"' + *text + '"';
    const std::string toml = tomlValue(parameter, value, {});
    return parameter.kind == Kind::List ? toml : replaceAll(replaceAll(toml, "\"", ""), " ", "");
}

std::string headingOf(std::string_view table) {
    return regionOfKey(table) ? "[[region]]" : fmt::format("[{}]", table);
}

std::string_view describe(Effect effect) {
    return effect == Effect::Restart ? "restarts" : "live";
}

}  // namespace

std::string toToml(const Scene& scene, const std::filesystem::path& folder) {
    std::string text = fmt::format("format = {}\n", kSceneFormat);
    std::string_view table;
    for (const Parameter* listed : parametersOf(scene)) {
        const Parameter& parameter = *listed;
        const Value value = parameter.get(scene);
        if (!isInUse(parameter, scene) || isAbsent(value)) continue;
        if (parameter.table() != table) text += fmt::format("\n{}\n", headingOf(table = parameter.table()));
        text += fmt::format("{} = {}\n", parameter.name(), tomlValue(parameter, value, folder));
    }
    if (scene.turbulence.enabled) text += toToml(scene.turbulence.edits);
    return text;
}

void saveScene(const Scene& scene, const std::filesystem::path& file) {
    writeFile(file, toToml(scene, std::filesystem::absolute(file).parent_path()));
}

Words settingsBetween(const Scene& from, const Scene& to) {
    Words settings;
    for (std::size_t region = from.regions.size(); region > to.regions.size(); --region)
        settings.push_back(fmt::format("region.{}=", region - 1));
    const auto valueIn = [](const Scene& scene, const Parameter& parameter) {
        const bool exists =
            regionOfKey(parameter.key).value_or(0) < scene.regions.size() || !regionOfKey(parameter.key);
        return exists && isInUse(parameter, scene) ? parameter.get(scene) : Value();
    };
    std::string_view table;
    bool mustMakeTable = false;
    for (const Parameter* listed : parametersOf(to)) {
        const Parameter& parameter = *listed;
        if (std::exchange(table, parameter.table()) != parameter.table()) {
            const bool* present = switchOf(to, table);
            const bool wasPresent = present != nullptr && *switchOf(from, table);
            if (wasPresent && !*present) settings.push_back(fmt::format("{}=", table));
            mustMakeTable =
                present != nullptr ? *present && !wasPresent : regionOfKey(table) >= from.regions.size();
        }
        if (const bool* present = switchOf(to, table); present != nullptr && !*present) continue;
        const Value wanted = valueIn(to, parameter);
        const Value before = valueIn(from, parameter);
        if (isAbsent(wanted)) {
            const bool isReplaced = std::ranges::any_of(parameter.replacedBy, [&](const std::string& key) {
                return !isAbsent(parameterFor(key).get(to));
            });
            if (!isAbsent(before) && (isReplaced || isInUse(parameter, to)))
                settings.push_back(parameter.key + "=");
        } else if (std::exchange(mustMakeTable, false) || wanted != parameter.get(from)) {
            settings.push_back(fmt::format("{}={}", parameter.key, settingValue(parameter, wanted)));
        }
    }
    return settings;
}

std::string sceneReference() {
    constexpr std::string_view kHeader = "| Key | Default | Edit | Meaning |\n|---|---|---|---|\n";
    std::string text(kHeader);
    std::string_view table;
    Scene withRegion;
    withRegion.regions.resize(1);
    for (const Parameter* listed : parametersOf(withRegion)) {
        const Parameter& parameter = *listed;
        if (parameter.table() != table)
            text += fmt::format("\n### `{}`\n\n{}", headingOf(table = parameter.table()), kHeader);
        const Value value = parameter.get(Scene{});
        text += fmt::format("| `{}` | {} | {} | {}", parameter.name(),
                            isAbsent(value) ? "absent" : formatValue(parameter, value, 5),
                            describe(parameter.effect), parameter.help);
        if (!parameter.choices.empty())
            text += fmt::format(" {} of `{}`.", parameter.kind == Kind::List ? "Any" : "One",
                                fmt::join(parameter.choices, "`, `"));
        text += " |\n";
    }
    return text;
}

}  // namespace gyro
