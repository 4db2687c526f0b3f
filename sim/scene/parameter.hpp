#pragma once

#include "sim/scene/scene_tables.hpp"

namespace gyro {

/// One key of a scene by its full name, such as "region.3.rate". A widget may wrap `get` and `set`.
struct Parameter : KeyInfo {
    std::string key;
    std::function<Value(const Scene&)> get;
    /// Setting a key of the item after a list's last appends that item.
    std::function<void(Scene&, const Value&)> set;
    std::function<bool(const Scene&)> isInUse;
    Value defaultValue;
};

/// Refuses an unknown key, and suggests the nearest known one. The keys of an item with a type depend on
/// `scene`.
Parameter parameterFor(std::string_view key, const Scene& scene = {});
Parameter parameterOf(const TableRef& table, const Key& key);

/// The keys by which `scene` reads files.
std::vector<Parameter> filesOf(const Scene& scene);

}  // namespace gyro
