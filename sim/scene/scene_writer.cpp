#include "sim/scene/scene_writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "sim/base/text.hpp"
#include "sim/io/files.hpp"
#include "sim/scene/scene_tables.hpp"
#include "sim/schema/toml_text.hpp"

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

std::string tomlVector(const KeyInfo& key, Vec3d vector) {
    Words components(static_cast<std::size_t>(key.components));
    for (int axis = 0; std::string& component : components)
        component = tomlQuantity(vector[axis++], key.unit);
    return fmt::format("[{}]", fmt::join(components, ", "));
}

std::string tomlValue(const KeyInfo& key, const Value& value, const std::filesystem::path& folder) {
    switch (key.kind) {
        case Kind::Integer: return fmt::format("{}", std::get<std::int64_t>(value));
        case Kind::Real: return tomlQuantity(std::get<double>(value), key.unit);
        case Kind::Vector: return tomlVector(key, std::get<Vec3d>(value));
        case Kind::Points: {
            Words points;
            for (const Vec3d point : std::get<std::vector<Vec3d>>(value))
                points.push_back(tomlVector(key, point));
            return fmt::format("[{}]", fmt::join(points, ", "));
        }
        case Kind::Constants: {
            Words items = std::get<Words>(value);
            for (std::string& item : items) {
                const auto [name, quantity] = splitConstant(item);
                item = fmt::format("{} = {}", name, tomlString(quantity));
            }
            return fmt::format("{{ {} }}", fmt::join(items, ", "));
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
        case Kind::Choice: return tomlString(formatValue(key, value));
        case Kind::Path:
            return tomlString(std::filesystem::proximate(std::get<std::string>(value), folder).string());
        default: return formatValue(key, value);
    }
}

/// As after --set, where text needs no escapes, and quotes only if it has some of its own.
std::string settingValue(const KeyInfo& key, const Value& value) {
    if (const auto* text = std::get_if<std::string>(&value))
        return unquote(*text) == *text ? *text : '"' + *text + '"';
    const std::string toml = tomlValue(key, value, {});
    return key.kind == Kind::List || key.kind == Kind::Constants
               ? toml
               : replaceAll(replaceAll(toml, "\"", ""), " ", "");
}

/// The item of `scene` from which settings lead to `wanted`. Where the scene has no item of that type there,
/// it gets one.
TableRef startingPointFor(const TableRef& wanted, Scene& scene, bool& isNew) {
    const SceneTable& table = wanted.table();
    isNew = table.isList() && wanted.index() == table.size(scene);
    if (isNew) table.append(scene, std::nullopt);
    if (const auto [section, settings] = table.bind(scene, wanted.index()); section != &wanted.section()) {
        section->keys.front().set(settings, wanted.section().keys.front().get(wanted.settings()));
        isNew = true;
    }
    return {scene, table, wanted.index()};
}

/// `isNew` tells that `before` holds only defaults, and that it takes at least one setting to create it.
void addSettings(Words& settings, const TableRef& before, const TableRef& wanted, bool isNew) {
    bool mustCreate = isNew;
    for (const Key& key : wanted.section().keys) {
        const Value value = wanted.usedValue(key);
        if (!isAbsent(value)) {
            if (std::exchange(mustCreate, false) || value != key.get(before.settings()))
                settings.push_back(fmt::format("{}={}", wanted.keyOf(key), settingValue(key, value)));
        } else if (!isAbsent(before.usedValue(key)) &&
                   (wanted.uses(key) || wanted.section().isReplaced(key, wanted.settings()))) {
            if (!isNew) settings.push_back(wanted.keyOf(key) + "=");
        }
    }
}

}  // namespace

std::string toToml(const Scene& scene, const std::filesystem::path& folder) {
    std::string text = fmt::format("format = {}\n", kSceneFormat);
    for (const TableRef& table : tablesOf(scene)) {
        std::string lines;
        for (const Key& key : table.section().keys) {
            if (const Value value = table.usedValue(key); !isAbsent(value))
                lines += fmt::format("{} = {}\n", key.name, tomlValue(key, value, folder));
        }
        if (!lines.empty() && !table.table().path.empty())
            text += fmt::format("\n{}\n", headingOf(table.table()));
        text += lines;
    }
    return text;
}

void saveScene(const Scene& scene, const std::filesystem::path& file) {
    writeFile(file, toToml(scene, std::filesystem::absolute(file).parent_path()));
}

Words settingsBetween(Scene from, const Scene& to) {
    Words settings;
    for (const SceneTable& table : sceneTables()) {
        for (std::size_t size = table.isList() ? table.size(from) : 0; size > 0 && size > table.size(to);
             --size)
            settings.push_back(table.pathOf(size - 1) + "=");
        for (const TableRef& wanted : itemsOf(to, table)) {
            if (table.isList() && !wanted.isInUse()) break;
            bool isNew = false;
            const TableRef before = startingPointFor(wanted, from, isNew);
            if (before.isPresent() && !wanted.isPresent()) settings.push_back(table.path + "=");
            if (wanted.isPresent()) addSettings(settings, before, wanted, isNew || !before.isPresent());
        }
    }
    return settings;
}

std::string headingOf(const SceneTable& table) {
    return table.isList() ? "[[" + table.path + "]]" : "[" + table.path + "]";
}

}  // namespace gyro
