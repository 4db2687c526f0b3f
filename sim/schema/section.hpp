#pragma once

#include <functional>
#include <vector>

#include "sim/base/error.hpp"
#include "sim/schema/value.hpp"

namespace gyro {

/// A key, bound to a member of a settings struct. The pointers are to that struct.
struct Key : KeyInfo {
    std::function<Value(const void*)> get;
    std::function<void(void*, const Value&)> set;
    std::function<bool(const void*)> applies;  ///< False where other settings leave the key unused.
    Value defaultValue;
};

/// Names the place where a key was set, such as "storm.toml:14: field.turbulence.rms".
using PlaceOf = std::function<std::string(const std::string& key)>;

/// Lets a module refuse its settings, in a message that says where the key at fault was set.
class Checker {
public:
    Checker(std::string table, PlaceOf placeOf) : table_(std::move(table)), placeOf_(std::move(placeOf)) {}

    /// The full name of one of this table's keys.
    std::string keyOf(const std::string& name) const { return table_.empty() ? name : table_ + "." + name; }
    std::string placeOf(const std::string& name) const { return placeOf_(keyOf(name)); }

    void require(bool holds, const std::string& name, std::string_view complaint) const {
        if (!holds) throw InputError("{}: {}", placeOf(name), complaint);
    }

private:
    std::string table_;
    PlaceOf placeOf_;
};

/// The keys and checks of one settings struct, with the struct's type erased. `Keys` builds one.
struct Section {
    std::vector<Key> keys;
    std::vector<std::function<void(const void*, const Checker&)>> checks;
    std::string type, help;  ///< In a list whose items have types: this type's name and description.

    /// Null for an unknown name. Two keys may share a name if only one applies at a time; that one is given.
    const Key* find(std::string_view name, const void* settings) const;
    /// Whether another key has a value that takes the place of `key`.
    bool isReplaced(const Key& key, const void* settings) const;
    bool uses(const Key& key, const void* settings) const;
    /// Refuses a value out of its limits, a missing file, or values that contradict each other.
    void validate(const void* settings, const Checker& checker) const;
};

}  // namespace gyro
