#include "sim/scene/scene_tables.hpp"

#include <charconv>

#include "sim/diagnostics/diagnostic.hpp"

namespace gyro {
namespace {

using Binding = SceneTable::Binding;

const Keys<Scene>& topKeys() {
    static const Keys<Scene> declared = [] {
        Keys<Scene> keys(Effect::Restart);
        keys.add("seed", "Seed", &Scene::seed)
            .within(0, 0x1p63)
            .help(
                "Seeds the random numbers: the modes, the particles' starts, and what happens in matter. The "
                "same seed gives the same "
                "result.");
        return keys;
    }();
    return declared;
}

/// `reach` returns a reference to the table's settings in a scene. Settings with a member `enabled` can be
/// absent.
template <typename Settings, typename Reach>
SceneTable mountTable(std::string path, const Keys<Settings>& keys, Reach reach,
                      bool (*applies)(const Scene&) = nullptr) {
    SceneTable table;
    table.path = std::move(path);
    table.sections = {&keys};
    table.bind = [&keys, reach](Scene& scene, std::size_t /*index*/) {
        return Binding{&keys, static_cast<Settings*>(&reach(scene))};
    };
    if constexpr (requires(Scene& scene) { reach(scene).enabled; })
        table.switchIn = [](Scene& scene) { return &Reach{}(scene).enabled; };
    table.applies = applies;
    return table;
}

/// `reach` returns a reference to the list's vector in a scene.
template <typename Item, typename Reach>
SceneTable mountList(std::string path, std::string noun, std::size_t maxItems, const Keys<Item>& keys,
                     Reach reach, bool (*applies)(const Scene&) = nullptr) {
    SceneTable list;
    list.path = std::move(path);
    list.sections = {&keys};
    list.bind = [&keys, reach](Scene& scene, std::size_t index) {
        return Binding{&keys, &reach(scene).at(index)};
    };
    list.applies = applies;
    list.noun = std::move(noun);
    list.maxItems = maxItems;
    list.size = [reach](const Scene& scene) { return reach(scene).size(); };
    list.append = [reach](Scene& scene, std::optional<std::size_t> original) {
        reach(scene).push_back(original ? Item(reach(scene).at(*original)) : Item{});
    };
    list.erase = [reach](Scene& scene, std::size_t index) {
        reach(scene).erase(reach(scene).begin() + static_cast<std::ptrdiff_t>(index));
    };
    return list;
}

constexpr std::size_t kMaxListed = 1000, kMaxDoses = 64, kMaxModeEdits = 10'000'000;

// clang-format off
#define GYRO_IN_SCENE(member) ([](auto& scene) -> auto& { return scene.member; })

/// A list whose items have types, each with keys of its own.
SceneTable mountFieldParts() {
    SceneTable list = mountList("field.part", "field part", kMaxListed, partKeys().front(), GYRO_IN_SCENE(field.parts));
    list.sections.clear();
    for (const Section& section : partKeys()) list.sections.push_back(&section);
    list.bind = [](Scene& scene, std::size_t index) {
        FieldPart& part = scene.field.parts.at(index);
        return Binding{&partKeys()[part.settings.index()], &part};
    };
    return list;
}

/// The items of a diagnostic's list are in a map, so that Scene need not know their type.
SceneTable mountDiagnostic(const DiagnosticList& declared) {
    SceneTable list;
    list.path = list.noun = declared.path;
    list.sections = {declared.keys};
    list.maxItems = kMaxListed;
    list.bind = [declared](Scene& scene, std::size_t index) { return Binding{declared.keys, scene.diagnostics.address(declared.path, index)}; };
    list.size = [declared](const Scene& scene) { return scene.diagnostics.size(declared.path); };
    list.append = [declared](Scene& scene, std::optional<std::size_t> original) { scene.diagnostics.append(declared, original); };
    list.erase = [declared](Scene& scene, std::size_t index) { scene.diagnostics.erase(declared.path, index); };
    return list;
}

std::vector<SceneTable> mountTables() {
    const auto whole = [](Scene& scene) -> Scene& { return scene; };
    const auto hasWaves = [](const Scene& scene) { return scene.field.turbulence.enabled; };
    const auto hasRegions = [](const Scene& scene) { return scene.hasEmission(); };
    const auto hasElectrodes = [](const Scene& scene) { return !scene.conductors().empty(); };
    const auto hasFlow = [](const Scene& scene) { return scene.flow.enabled; };
    std::vector<SceneTable> tables{
        mountTable("", topKeys(), whole),
        mountTable("run", runKeys(), GYRO_IN_SCENE(run)),
        mountTable("particles", sourceKeys(), GYRO_IN_SCENE(particles)),
        mountList("source", "source", kMaxListed, sourceKeys(), GYRO_IN_SCENE(sources)),
        mountTable("field",  fieldKeys(), GYRO_IN_SCENE(field)),
        mountTable("field.turbulence", turbulenceKeys(), GYRO_IN_SCENE(field.turbulence)),
        mountList("field.turbulence.edit", "edit", kMaxModeEdits, modeEditKeys(), GYRO_IN_SCENE(field.turbulence.edits), hasWaves),
        mountTable("field.dipole", dipoleKeys(), GYRO_IN_SCENE(field.dipole)),
        mountTable("field.mirror", mirrorKeys(), GYRO_IN_SCENE(field.mirror)),
        mountTable("field.table", tableKeys(), GYRO_IN_SCENE(field.table)),
        mountFieldParts(),
        mountTable("field.electrodes", electrodeKeys(), GYRO_IN_SCENE(field.electrodes), hasElectrodes),
        mountList("region", "region", kMaxListed, regionKeys(), GYRO_IN_SCENE(regions)),
        mountTable("emission", emissionKeys(), GYRO_IN_SCENE(emission), hasRegions),
        mountList("detector", "detector", kMaxListed, detectorKeys(), GYRO_IN_SCENE(detectors)),
        mountList("dose", "dose map", kMaxDoses, doseKeys(), GYRO_IN_SCENE(doses)),
        mountTable("flow", flowKeys(), GYRO_IN_SCENE(flow)),
        mountTable("flow.obstacle", obstacleKeys(), GYRO_IN_SCENE(obstacle), hasFlow),
        mountList("flow.probe", "probe", kMaxListed, flowProbeKeys(), GYRO_IN_SCENE(flow.probes), hasFlow),
        mountTable("launch", launchKeys(), GYRO_IN_SCENE(launch)),
        mountTable("view", viewKeys(), whole)};
    for (const DiagnosticType& type : diagnosticTypes()) {
        if (type.list) tables.push_back(mountDiagnostic(*type.list));
    }
    return tables;
}

#undef GYRO_IN_SCENE
// clang-format on

}  // namespace

void SceneTable::checkSize(std::size_t items) const {
    if (items > maxItems) throw InputError("a scene has at most {} {}s.", maxItems, noun);
}

std::span<const SceneTable> sceneTables() {
    static const std::vector<SceneTable> tables = mountTables();
    return tables;
}

const SceneTable* findTable(std::string_view path) {
    const auto found = std::ranges::find(sceneTables(), path, &SceneTable::path);
    return found != sceneTables().end() ? &*found : nullptr;
}

Address Address::of(std::string_view key) {
    const SceneTable* table = &sceneTables().front();
    for (const SceneTable& other : sceneTables()) {
        const std::size_t end = other.path.size();
        if (end > table->path.size() && key.starts_with(other.path) && (key.size() == end || key[end] == '.'))
            table = &other;
    }
    const auto skip = [&key](std::size_t letters) { key.remove_prefix(std::min(key.size(), letters + 1)); };
    if (!table->path.empty()) skip(table->path.size());

    std::size_t index = 0;
    const std::string_view digits = key.substr(0, key.find('.'));
    const char* last = std::to_address(digits.end());
    const auto [end, status] = std::from_chars(std::to_address(digits.begin()), last, index);
    if (!table->isList() || status != std::errc() || end != last)
        return {table, std::nullopt, std::string(key)};
    skip(digits.size());
    return {table, index, std::string(key)};
}

TableRef::TableRef(const Scene& scene, const SceneTable& table, std::size_t index)
    : table_(&table), index_(index) {
    auto& unchanged = const_cast<Scene&>(scene);  // Only constant pointers leave this class.
    binding_ = table.bind(unchanged, index);
    isPresent_ = table.switchIn == nullptr || *table.switchIn(unchanged);
    isInUse_ = isPresent_ && (table.applies == nullptr || table.applies(scene));
}

std::vector<TableRef> itemsOf(const Scene& scene, const SceneTable& table) {
    const std::size_t count = table.isList() ? table.size(scene) : 1;
    std::vector<TableRef> items;
    items.reserve(count);
    for (std::size_t i = 0; i < count; ++i) items.emplace_back(scene, table, i);
    return items;
}

std::vector<TableRef> tablesOf(const Scene& scene) {
    std::vector<TableRef> all;
    for (const SceneTable& table : sceneTables())
        std::ranges::copy(itemsOf(scene, table), std::back_inserter(all));
    return all;
}

}  // namespace gyro
