#include "app/model/list_edits.hpp"

#include "sim/scene/parameter.hpp"

namespace gyro {
namespace {

std::string givenNameOf(const TableRef& item) {
    const Key* key = item.section().find("name", item.settings());
    const Value name = key != nullptr ? key->get(item.settings()) : Value();
    return isAbsent(name) ? "" : std::get<std::string>(name);
}

TableRef itemAt(const Scene& scene, const std::string& path) {
    const Address address = Address::of(path);
    return {scene, *address.table, address.index.value_or(0)};
}

}  // namespace

std::string itemName(const TableRef& item) {
    if (std::string name = givenNameOf(item); !name.empty()) return name;
    return fmt::format("{} {}", item.section().type.empty() ? item.table().noun : item.section().type,
                       item.index());
}

void makeNameUnique(Scene& scene, const std::string& path) {
    const TableRef item = itemAt(scene, path);
    const std::string stem = givenNameOf(item);
    if (stem.empty()) return;
    const std::vector<TableRef> all = itemsOf(scene, item.table());
    for (int copy = 2; std::ranges::count(all, givenNameOf(item), givenNameOf) > 1; ++copy)
        parameterFor(path + ".name", scene).set(scene, fmt::format("{} {}", stem, copy));
}

void fitToView(Scene& scene, const std::string& path, Vec3d center, double radius, double tesla) {
    const TableRef item = itemAt(scene, path);
    const double size = tidied(0.3 * radius, Unit::Metre, 1);

    for (const Key& key : item.section().keys) {
        if (!item.uses(key) || key.optional) continue;
        Value value;
        if (key.kind == Kind::Real && key.unit == Unit::Metre) value = key.name == "radius" ? size : 4 * size;
        if (key.kind == Kind::Real && key.unit == Unit::Tesla) value = tidied(tesla, Unit::Tesla, 1);
        if (key.kind == Kind::Vector && key.unit == Unit::Metre)
            value = Vec3d{2, 2, key.components == 3 ? 2.0 : 0.0} * size;
        if (key.unit == Unit::Ampere) value = tidied(2 * size * tesla / kVacuumPermeability, Unit::Ampere, 1);
        if (key.name == "center") value = center;
        if (!isAbsent(value)) parameterOf(item, key).set(scene, value);
    }
    // These have no field until they are given one.
    if (item.section().type == WirePart::kType)
        parameterFor(path + ".points", scene)
            .set(scene, std::vector<Vec3d>{{0, 0, -3 * size}, {0, 0, 3 * size}});
    if (item.section().type == FormulaPart::kType)
        parameterFor(path + ".bz", scene).set(scene, fmt::format("{:.1g} * sin(x / {:.1g})", tesla, size));
}

double tidied(double value, Unit unit, int digits) {
    return parseQuantity(formatQuantity(value, unit, digits), unit);
}

}  // namespace gyro
