#include "sim/field/field_part.hpp"

namespace gyro {
namespace {

/// The key that says which of PartTypes a part is. Setting it gives the part that type's defaults.
Key typeKey() {
    Key key;
    key.name = "type";
    key.label = "Type";
    key.help = "The kind of field.";
    key.kind = Kind::Choice;
    key.effect = Effect::Rebuild;
    key.required = key.readFirst = true;
    key.defaultValue = std::int64_t{0};
    std::vector<decltype(FieldPart::settings)> defaults;
    PartTypes::forEach([&]<typename Type>() {
        key.choices.emplace_back(Type::kType);
        defaults.emplace_back(typename Type::Settings{});
    });
    key.get = [](const void* part) {
        return static_cast<std::int64_t>(static_cast<const FieldPart*>(part)->settings.index());
    };
    key.set = [defaults](void* part, const Value& value) {
        auto& settings = static_cast<FieldPart*>(part)->settings;
        const auto type = static_cast<std::size_t>(std::get<std::int64_t>(value));
        if (type != settings.index()) settings = defaults.at(type);
    };
    return key;
}

// clang-format off
Keys<FieldPart> commonPartKeys() {
    Keys<FieldPart> keys(Effect::Rebuild);
    keys.keys.push_back(typeKey());
    keys.add("name", "Name", &FieldPart::name).role(Role::View).onEdit(Effect::Live).help("Names the part in the window.");
    keys.add("center", "Centre", &FieldPart::center).in(Unit::Metre).within(-kMaxLength, kMaxLength)
        .help("The origin of the part's own axes.");
    keys.add("rotation", "Rotation", &FieldPart::rotation).in(Unit::Radian).within(-1e3, 1e3)
        .help("Turns the part about its centre: around the world's x, then y, then z.");
    keys.add("scale", "Scale", &FieldPart::scale).absentIs("1").help("A formula of t that multiplies the part's field, such as cos(2*pi*1e6*t). Default: 1.");
    keys.check([](const FieldPart& part, const Checker& checker) {
        if (!part.scale.empty()) atPlace(checker.placeOf("scale"), [&] { return parseFormula(part.scale, "t"); });
    });
    return keys;
}
// clang-format on

std::vector<Keys<FieldPart>> declarePartKeys() {
    std::vector<Keys<FieldPart>> all;
    PartTypes::forEach([&]<typename Type>() {
        using Settings = typename Type::Settings;
        Keys<Settings> own(Effect::Rebuild);
        Type::declareKeys(own);
        Keys<FieldPart>& keys = all.emplace_back(commonPartKeys());
        keys.type = Type::kType;
        keys.help = Type::kHelp;
        keys.include(own, [](auto& part) -> auto& { return std::get<Settings>(part.settings); });
    });
    return all;
}

}  // namespace

std::span<const Keys<FieldPart>> partKeys() {
    static const std::vector<Keys<FieldPart>> keys = declarePartKeys();
    return keys;
}

}  // namespace gyro
