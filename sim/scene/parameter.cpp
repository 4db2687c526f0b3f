#include "sim/scene/parameter.hpp"

#include <algorithm>

namespace gyro {
namespace {

Parameter bindParameter(const SceneTable& table, std::size_t index, const Key& key) {
    // The key is looked up again at each use, because an edit may have removed the item or changed its type.
    const auto lookUp = [&table, index, name = key.name](
                            const Scene& scene) -> std::pair<const Key*, std::optional<TableRef>> {
        if (table.isList() && index >= table.size(scene)) return {};
        const TableRef item(scene, table, index);
        return {item.section().find(name, item.settings()), item};
    };
    const KeyInfo& info = key;
    Parameter parameter{info, table.path.empty() ? key.name : table.pathOf(index) + "." + key.name,
                        {},   {},
                        {},   key.defaultValue};
    parameter.get = [lookUp, &key](const Scene& scene) {
        const auto [found, item] = lookUp(scene);
        return found != nullptr && item ? found->get(item->settings()) : key.defaultValue;
    };
    parameter.isInUse = [lookUp](const Scene& scene) {
        const auto [found, item] = lookUp(scene);
        return found != nullptr && item && item->uses(*found);
    };
    parameter.set = [lookUp, &table, index, name = parameter.key](Scene& scene, const Value& value) {
        if (table.isList() && index == table.size(scene)) table.append(scene, std::nullopt);
        const Key* found = lookUp(scene).first;
        if (found == nullptr) throw InputError("this scene has no {}.", name);
        found->set(table.bind(scene, index).settings, value);
    };
    return parameter;
}

/// One of the constants in `all`, as a key of its own.
Parameter bindConstant(const Parameter& all, const std::string& name) {
    const auto constantsIn = [all](const Scene& scene) {
        const Value value = all.get(scene);
        return isAbsent(value) ? Words() : std::get<Words>(value);
    };
    Parameter parameter = all;
    parameter.key += "." + name;
    parameter.name += "." + name;
    parameter.label = name;
    parameter.kind = Kind::Real;
    parameter.unit = Unit::Any;
    parameter.get = [constantsIn, name](const Scene& scene) {
        for (const std::string& word : constantsIn(scene)) {
            if (const auto [own, quantity] = splitConstant(word); own == name)
                return Value(parseQuantity(quantity, Unit::Any));
        }
        return Value();
    };
    parameter.set = [all, constantsIn, name](Scene& scene, const Value& value) {
        Words words = constantsIn(scene);
        std::erase_if(words, [&](const std::string& word) { return splitConstant(word).first == name; });
        if (!isAbsent(value)) words.push_back(fmt::format("{} = {}", name, std::get<double>(value)));
        std::ranges::sort(words);
        all.set(scene, words);
    };
    return parameter;
}

/// `sections` are those in which the key was looked for.
[[noreturn]] void refuseKey(std::string_view key, const Address& address,
                            std::span<const Section* const> sections) {
    const std::string prefix = address.table->pathOf(address.index.value_or(0)) + ".";
    if (address.name.empty() && !address.table->path.empty())
        throw InputError(R"("{}" is a table. Name a key in it, such as "{}{}".)", key, prefix,
                         sections.front()->keys.front().name);
    Words known;
    for (const Section* section : sections) {
        for (const Key& other : section->keys) known.push_back((prefix == "." ? "" : prefix) + other.name);
    }
    if (sections.size() == 1 && !sections.front()->type.empty())
        throw InputError("unknown key {} for the type {}.{}", inQuotes(key), sections.front()->type,
                         suggest(key, known));
    for (const SceneTable& table : sceneTables()) {
        if (&table == address.table || table.path.empty()) continue;
        known.push_back(table.path);
        for (const Key& other : table.sections.front()->keys)
            known.push_back(table.pathOf(0) + "." + other.name);
    }
    throw InputError("unknown key {}.{}", inQuotes(key), suggest(key, known));
}

}  // namespace

Parameter parameterFor(std::string_view key, const Scene& scene) {
    const Address address = Address::of(key);
    const SceneTable& table = *address.table;
    const std::size_t index = address.index.value_or(0);
    if (table.isList()) table.checkSize(std::min(index, table.maxItems) + 1);

    std::vector<const Section*> sections = table.sections;
    const void* settings = nullptr;
    if (!table.isList() || index < table.size(scene)) {
        const TableRef item(scene, table, index);
        sections.assign(1, &item.section());
        settings = item.settings();
    }
    for (const Section* section : sections) {
        const Key* found = section->find(address.name, settings);
        if (found != nullptr && table.isList() == address.index.has_value())
            return bindParameter(table, index, *found);
        const std::size_t dot = address.name.find('.');
        const Key* all =
            dot != std::string::npos ? section->find(address.name.substr(0, dot), settings) : nullptr;
        if (all != nullptr && all->kind == Kind::Constants && address.index)
            return bindConstant(bindParameter(table, index, *all), address.name.substr(dot + 1));
    }
    refuseKey(key, address, sections);
}

Parameter parameterOf(const TableRef& table, const Key& key) {
    return bindParameter(table.table(), table.index(), key);
}

std::vector<Parameter> filesOf(const Scene& scene) {
    std::vector<Parameter> files;
    for (const TableRef& table : tablesOf(scene)) {
        for (const Key& key : table.section().keys) {
            if (key.kind == Kind::Path && !isAbsent(table.usedValue(key)))
                files.push_back(parameterOf(table, key));
        }
    }
    return files;
}

}  // namespace gyro
