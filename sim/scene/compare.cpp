#include "sim/scene/compare.hpp"

namespace gyro {
namespace {

/// `ours` and `theirs` are the items of one table or list, in two scenes.
bool anyItemDiffers(std::span<const TableRef> ours, std::span<const TableRef> theirs,
                    const std::function<bool(const SceneTable&, const Key&)>& matters) {
    for (const TableRef& item : ours) {
        const TableRef* other = item.index() < theirs.size() ? &theirs[item.index()] : nullptr;
        const bool isPaired = other != nullptr && &other->section() == &item.section();
        for (const Key& key : item.section().keys) {
            if (!matters(item.table(), key) || !item.uses(key)) continue;
            if (!isPaired || !other->uses(key) || key.get(item.settings()) != key.get(other->settings()))
                return true;
        }
    }
    return false;
}

}  // namespace

bool differ(const Scene& a, const Scene& b,
            const std::function<bool(const SceneTable&, const Key&)>& matters) {
    return std::ranges::any_of(sceneTables(), [&](const SceneTable& table) {
        const std::vector<TableRef> ofA = itemsOf(a, table);
        const std::vector<TableRef> ofB = itemsOf(b, table);
        return anyItemDiffers(ofA, ofB, matters) || anyItemDiffers(ofB, ofA, matters);
    });
}

bool hasEffect(const Scene& before, const Scene& after, std::initializer_list<Effect> effects) {
    return differ(before, after, [&](const SceneTable& /*table*/, const Key& key) {
        return std::ranges::count(effects, key.effect) > 0;
    });
}

Scene withMethodsAndViewOf(Scene scene, const Scene& other) {
    for (const SceneTable& table : sceneTables()) {
        const bool hasPhysics =
            std::ranges::count(table.sections.front()->keys, Role::Physics, &Key::role) > 0;
        while (table.isList() && !hasPhysics && table.size(scene) > 0)
            table.erase(scene, table.size(scene) - 1);
        for (const TableRef& item : itemsOf(other, table)) {
            if (table.isList() && !hasPhysics) table.append(scene, std::nullopt);
            if (table.isList() && item.index() >= table.size(scene)) break;
            const auto [section, settings] = table.bind(scene, item.index());
            for (const Key& key : section->keys) {
                if (section == &item.section() && key.role != Role::Physics)
                    key.set(settings, key.get(item.settings()));
            }
        }
    }
    return scene;
}

}  // namespace gyro
