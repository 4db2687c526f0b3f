#include "app/model/things.hpp"

#include "app/model/list_edits.hpp"
#include "app/model/region_edits.hpp"
#include "sim/flow/flow_case.hpp"
#include "sim/particles/species.hpp"

namespace gyro {
namespace {

std::string kindOf(const RegionSettings& region) {
    if (region.voltage) return formatQuantity(*region.voltage, Unit::Volt);
    return region.isHole() ? "hole" : (region.hasMaterial() ? region.material : "glows");
}

void addFieldParts(std::vector<Thing>& things, const Scene& scene, std::string_view selected) {
    const FieldSettings& field = scene.field;
    if (field.uniform != UniformSettings{} || selected == "field")
        things.push_back({"field", "uniform field", "", false});
    if (field.turbulence.enabled) things.push_back({"field.turbulence", "turbulence", "plane waves", false});
    if (field.dipole.enabled) things.push_back({"field.dipole", "dipole", "", true, true});
    if (field.mirror.enabled) things.push_back({"field.mirror", "magnetic bottle", "", true, true});
    if (field.table.isInUse())
        things.push_back(
            {"field.table", "field table", field.table.file.empty() ? "baked" : "from a file", false});
    for (const TableRef& part : itemsOf(scene, *findTable("field.part"))) {
        const std::string name = itemName(part);
        things.push_back({part.path(), name, name.starts_with(part.section().type) ? "" : part.section().type,
                          true, true});
    }
}

/// The view's lists name things by their numbers, which change when an earlier item goes.
void renumber(std::optional<Words>& list, const std::string& deleted) {
    setListed(list, deleted, false);
    const Address gone = Address::of(deleted);
    if (!list || !gone.index) return;
    for (std::string& path : *list) {
        const Address other = Address::of(path);
        if (other.table == gone.table && other.index && *other.index > *gone.index)
            path = gone.table->pathOf(*other.index - 1);
    }
}

}  // namespace

std::vector<Thing> thingsOf(const Scene& scene, std::string_view selected) {
    std::vector<Thing> things;
    things.reserve(scene.sourceCount());
    for (std::size_t i = 0; i < scene.sourceCount(); ++i)
        things.push_back({scene.sourceKey(i), sourceNameOf(scene.source(i)), "source"});
    addFieldParts(things, scene, selected);
    for (std::size_t i = 0; i < scene.regions.size(); ++i) {
        const RegionSettings& region = scene.regions[i];
        things.push_back({fmt::format("region.{}", i), regionName(scene.regions, i), kindOf(region), true,
                          region.voltage && region.shape != Shape::Tube && !region.hasMaterial()});
    }
    for (std::size_t i = 0; i < scene.detectors.size(); ++i)
        things.push_back({fmt::format("detector.{}", i), detectorName(scene.detectors, i), "detector"});
    for (std::size_t i = 0; i < scene.doses.size(); ++i)
        things.push_back({fmt::format("dose.{}", i), doseName(scene.doses, i), "dose map"});
    if (!scene.flow.enabled) return things;
    things.push_back({"flow", "flow", flowKeys().nameOf("case", scene.flow.kind)});
    if (filledIn(scene.obstacle, scene.flow).enabled)
        things.push_back({"flow.obstacle", "obstacle", "", true, true});
    for (std::size_t i = 0; i < scene.flow.probes.size(); ++i)
        things.push_back({fmt::format("flow.probe.{}", i), fmt::format("probe {}", i), "in the flow"});
    if (scene.view.usesRake() || selected == "rake") things.push_back({"rake", "rake", "streamlines, dye"});
    return things;
}

bool hasThing(const Scene& scene, const std::string& path) {
    if (const Address address = Address::of(path); address.index)
        return *address.index < address.table->size(scene);
    return std::ranges::count(thingsOf(scene, path), path, &Thing::path) > 0;
}

std::string mainThingOf(const Scene& scene) {
    if (scene.flow.enabled) return "flow";
    if (scene.field.table.isInUse()) return "field.table";
    const auto isLive = [](const RegionSettings& region) { return region.voltage.value_or(1) != 0; };
    if (const auto region = std::ranges::find_if(scene.regions, isLive); region != scene.regions.end())
        return fmt::format("region.{}", region - scene.regions.begin());
    if (scene.field.turbulence.enabled) return "field.turbulence";
    if (!scene.field.parts.empty()) return "field.part.0";
    const std::vector<Thing> things = thingsOf(scene);
    return things.empty() ? "" : things[std::min(scene.sourceCount(), things.size() - 1)].path;
}

bool canDuplicate(const std::string& path) {
    return Address::of(path).index || path == "particles" || path == "field.dipole" || path == "field.mirror";
}

std::string duplicateThing(Scene& scene, const std::string& path) {
    const Address address = Address::of(path);
    const SceneTable& list =
        address.index ? *address.table : *findTable(path == "particles" ? "source" : "field.part");
    const std::string copy = list.pathOf(list.size(scene));
    if (address.index) list.append(scene, address.index);
    if (path == "particles") scene.sources.push_back(scene.source(0));
    for (const auto& [key, part] : scene.field.allParts()) {
        if (key == path && !address.index) scene.field.parts.push_back(part);
    }
    if (list.path == "region") scene.regions.back() = copyBeside(scene.regions.back());
    if (list.path == "source") {
        scene.sources.back().colour.reset();
        scene.view.colour.reset();
    }
    makeNameUnique(scene, copy);
    return copy;
}

bool canDelete(const Scene& scene, const std::string& path) {
    return !path.empty() && !(path == "flow.obstacle" && filledIn(ObstacleSettings{}, scene.flow).enabled);
}

void deleteThing(Scene& scene, const std::string& path) {
    const Address address = Address::of(path);
    if (address.index) {
        address.table->erase(scene, *address.index);
    } else if (path == "field") {
        scene.field.uniform = {};
    } else if (path == "field.table") {
        scene.field.table = {};
    } else if (path == "rake") {
        scene.view.streamlines = scene.view.dye = 0;
        setListed(scene.view.plots, "flow-profile", false);
    } else {
        *address.table->switchIn(scene) = false;
    }
    renumber(scene.view.hidden, path);
    renumber(scene.view.glass, path);
}

void setListed(std::optional<Words>& list, const std::string& word, bool isListed) {
    Words words = list.value_or(Words());
    std::erase(words, word);
    if (isListed) words.push_back(word);
    list = words.empty() ? std::nullopt : std::optional(words);
}

}  // namespace gyro
