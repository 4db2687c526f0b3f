#pragma once

#include "sim/field/field_source.hpp"
#include "sim/field/table/table_settings.hpp"

namespace gyro {

/// The type "table" of [[field.part]].
struct TablePart {
    struct Settings : TableSettings {
        Settings() { enabled = true; }
        explicit Settings(const TableSettings& table) : TableSettings(table) {}
    };

    static constexpr const char* kType = "table";
    static constexpr const char* kHelp =
        "B or E on a grid. The grid's coordinates and components are along the part's own axes.";

    // clang-format off
    static void declareKeys(auto& keys) {
        keys.add("quantity", "Quantity", &Settings::quantity).oneOf({"b", "e"}).readFirst().onEdit(Effect::Reload)
            .help("Whether the grid holds the magnetic or the electric field.");
        keys.include(tableKeys(), [](auto& settings) -> auto& { return settings; });
        keys.add("unit", "Unit", &Settings::unit).in(Unit::VoltPerMetre).within(0, kMaxElectricField).logSlider().onEdit(Effect::Reload)
            .onlyIf([](const Settings& table) { return table.quantity == TableQuantity::Electric; })
            .help("For a grid of E, the field that a 1 in the file stands for.");
    }
    // clang-format on

    static std::shared_ptr<FieldSource> make(const Settings& settings, const PartContext& context);
};

}  // namespace gyro
