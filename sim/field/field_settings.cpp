#include "sim/field/field_settings.hpp"

namespace gyro {
namespace {

template <typename Type>
Keys<PartTable<typename Type::Settings>> keysOfOwnTable(const char* centerHelp) {
    using Settings = PartTable<typename Type::Settings>;
    Keys<Settings> keys(Effect::Rebuild);
    Type::declareKeys(keys);
    keys.add("center", "Centre", &Settings::center)
        .in(Unit::Metre)
        .within(-kMaxLength, kMaxLength)
        .help(centerHelp);
    return keys;
}

/// A bake stands in for the other sources where they are, so there can be only one, and it cannot be moved.
void checkBakes(const FieldSettings& field, const Checker& checker) {
    bool isBaked = field.table.isBaked();
    for (std::size_t i = 0; i < field.parts.size(); ++i) {
        const FieldPart& part = field.parts[i];
        const auto* table = std::get_if<TablePart::Settings>(&part.settings);
        if (table == nullptr || !table->isBaked()) continue;
        const std::string key = fmt::format("part.{}.bake", i);
        checker.require(!std::exchange(isBaked, true), key,
                        "another table is baked already, and holds the same field.");
        checker.require(part.center == Vec3d{} && part.rotation == Vec3d{}, key,
                        "a baked table cannot have a center or a rotation. Place it with origin.");
        checker.require(part.scale.empty(), key, "a baked table cannot have a scale.");
    }
    checker.require(!isBaked || !field.turbulence.moves(), "turbulence.alfven_speed",
                    "waves that move cannot be baked into a table.");
}

}  // namespace

std::vector<std::pair<std::string, FieldPart>> FieldSettings::allParts() const {
    std::vector<std::pair<std::string, FieldPart>> all{{"field", {uniform, "", {}, {}}}};
    if (dipole.enabled)
        all.push_back({"field.dipole", {static_cast<const DipoleSettings&>(dipole), "", dipole.center, {}}});
    if (mirror.enabled)
        all.push_back({"field.mirror", {static_cast<const MirrorSettings&>(mirror), "", mirror.center, {}}});
    if (table.isInUse()) all.push_back({"field.table", {TablePart::Settings(table), "", {}, {}}});
    for (std::size_t i = 0; i < parts.size(); ++i)
        all.emplace_back(fmt::format("field.part.{}", i), parts[i]);
    return all;
}

std::vector<TableSettings*> FieldSettings::tables() {
    std::vector<TableSettings*> all{&table};
    for (FieldPart& part : parts) all.push_back(std::get_if<TablePart::Settings>(&part.settings));
    std::erase_if(all, [](const TableSettings* each) { return each == nullptr || !each->isInUse(); });
    return all;
}

std::vector<const TableSettings*> FieldSettings::tables() const {
    const std::vector<TableSettings*> all = const_cast<FieldSettings*>(this)->tables();
    return {all.begin(), all.end()};
}

bool FieldSettings::isBaked() const {
    return std::ranges::any_of(tables(), &TableSettings::isBaked);
}

Uniform FieldSettings::uniformSum() const {
    Uniform sum{uniform.magnetic, uniform.electric};
    for (const FieldPart& part : parts) {
        const auto* settings = std::get_if<UniformSettings>(&part.settings);
        if (settings != nullptr && !settings->shape && part.scale.empty()) {
            const Uniform added = Uniform::of(*settings, part.pose());
            sum = {sum.magnetic + added.magnetic, sum.electric + added.electric};
        }
    }
    return sum;
}

const Keys<FieldSettings>& fieldKeys() {
    static const Keys<FieldSettings> declared = [] {
        Keys<UniformSettings> uniform(Effect::Rebuild);
        Uniform::declareFieldKeys(uniform, "uniform", "electric");
        Keys<FieldSettings> keys(Effect::Rebuild);
        keys.include(uniform, [](auto& field) -> auto& { return field.uniform; });
        keys.check(checkBakes);
        return keys;
    }();
    return declared;
}

const Keys<PartTable<DipoleSettings>>& dipoleKeys() {
    static const auto keys = keysOfOwnTable<Dipole>("The body's centre.");
    return keys;
}

const Keys<PartTable<MirrorSettings>>& mirrorKeys() {
    static const auto keys = keysOfOwnTable<Mirror>("The bottle's centre.");
    return keys;
}

}  // namespace gyro
