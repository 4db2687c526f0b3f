#pragma once

#include <span>

#include "sim/scene/scene.hpp"

namespace gyro {

/// Where one module's settings stand in a scene: as a table such as [run], or as a list such as [[region]].
/// The reader, --set, the writer, the widgets and the reference page know the modules only through these.
struct SceneTable {
    /// A settings struct, and the keys that describe it.
    struct Binding {
        const Section* section = nullptr;
        void* settings = nullptr;
    };

    std::string path;  ///< Such as "field.turbulence". It is empty for the top of the file.
    std::vector<const Section*> sections;  ///< One, or in a list whose items have types, one for each type.
    std::function<Binding(Scene&, std::size_t index)> bind;
    bool* (*switchIn)(Scene&) = nullptr;      ///< For a table that can be absent: whether it is present.
    bool (*applies)(const Scene&) = nullptr;  ///< False where the rest of the scene leaves it unused.

    // Only a list has these.
    std::string noun;  ///< What one item is called.
    std::size_t maxItems = 0;
    std::function<std::size_t(const Scene&)> size;
    /// Appends a copy of the item `original`, or else an item with default values.
    std::function<void(Scene&, std::optional<std::size_t> original)> append;
    std::function<void(Scene&, std::size_t index)> erase;

    bool isList() const { return maxItems > 0; }
    /// "run" for a table, and "region.3" for an item of a list.
    std::string pathOf(std::size_t index) const {
        return isList() ? fmt::format("{}.{}", path, index) : path;
    }
    /// Refuses a list of so many items, if that is past its limit.
    void checkSize(std::size_t items) const;
};

/// In the order of a file.
std::span<const SceneTable> sceneTables();

/// Null if no table or list has this path.
const SceneTable* findTable(std::string_view path);

/// A key such as "region.3.rate", taken apart. `name` is empty where it names a whole table, list or item.
struct Address {
    const SceneTable* table = nullptr;
    std::optional<std::size_t> index;
    std::string name;

    static Address of(std::string_view key);
};

/// One table of a particular scene, or one item of a list. It is valid until that scene changes.
class TableRef {
public:
    TableRef(const Scene& scene, const SceneTable& table, std::size_t index = 0);

    const SceneTable& table() const { return *table_; }
    std::size_t index() const { return index_; }
    const Section& section() const { return *binding_.section; }
    const void* settings() const { return binding_.settings; }
    std::string path() const { return table_->pathOf(index_); }
    std::string keyOf(const Key& key) const {
        return table_->path.empty() ? key.name : path() + "." + key.name;
    }

    /// False only for a table that can be absent, and is.
    bool isPresent() const { return isPresent_; }
    bool isInUse() const { return isInUse_; }
    bool uses(const Key& key) const { return isInUse_ && section().uses(key, settings()); }
    /// The value of one of its keys, or an absent value if the key is not in use.
    Value usedValue(const Key& key) const { return uses(key) ? key.get(settings()) : Value(); }

private:
    const SceneTable* table_;
    std::size_t index_;
    SceneTable::Binding binding_;
    bool isPresent_, isInUse_;
};

/// The items of a list, or a table by itself.
std::vector<TableRef> itemsOf(const Scene& scene, const SceneTable& table);
/// Every table and every item, in the order of a file.
std::vector<TableRef> tablesOf(const Scene& scene);

}  // namespace gyro
