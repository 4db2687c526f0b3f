#pragma once

#include <any>
#include <map>

#include "sim/schema/keys.hpp"

namespace gyro {

/// A list in the scene that belongs to a diagnostic, such as [[orbit]].
struct DiagnosticList {
    std::string path;
    const Section* keys;
    std::any defaults;
    void* (*addressOf)(std::any&);
    bool (*areEqual)(const std::any&, const std::any&);

    /// `keys` must outlive the program's scenes.
    template <typename Settings>
    static DiagnosticList of(std::string path, const Keys<Settings>& keys) {
        return {std::move(path), &keys, Settings{},
                [](std::any& item) -> void* { return std::any_cast<Settings>(&item); },
                [](const std::any& a, const std::any& b) {
                    return std::any_cast<const Settings&>(a) == std::any_cast<const Settings&>(b);
                }};
    }
};

/// The items of all such lists. Their types are erased, so that a new diagnostic needs no member in Scene.
class DiagnosticSettings {
public:
    template <typename Settings>
    std::vector<Settings> items(const std::string& path) const {
        std::vector<Settings> all;
        all.reserve(size(path));
        for (std::size_t i = 0; i < size(path); ++i)
            all.push_back(std::any_cast<Settings>(lists_.at(path)[i].value));
        return all;
    }

    std::size_t size(const std::string& path) const {
        return lists_.contains(path) ? lists_.at(path).size() : 0;
    }

    void* address(const std::string& path, std::size_t index) {
        Item& item = lists_.at(path).at(index);
        return item.addressOf(item.value);
    }

    /// Appends a copy of the item `original`, or else the defaults.
    void append(const DiagnosticList& list, std::optional<std::size_t> original) {
        std::vector<Item>& items = lists_[list.path];
        items.push_back(
            {original ? items.at(*original).value : list.defaults, list.addressOf, list.areEqual});
    }

    void erase(const std::string& path, std::size_t index) {
        std::vector<Item>& items = lists_.at(path);
        items.erase(items.begin() + static_cast<std::ptrdiff_t>(index));
        if (items.empty()) lists_.erase(path);
    }

    bool operator==(const DiagnosticSettings&) const = default;

private:
    struct Item {
        std::any value;
        void* (*addressOf)(std::any&);
        bool (*areEqual)(const std::any&, const std::any&);

        bool operator==(const Item& other) const { return areEqual(value, other.value); }
    };

    std::map<std::string, std::vector<Item>> lists_;
};

}  // namespace gyro
