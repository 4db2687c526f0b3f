#pragma once

#include <array>

#include "sim/field/analytic/confinement.hpp"
#include "sim/schema/formula.hpp"

namespace gyro {

/// The type "formula" of [[field.part]].
struct FormulaPart {
    struct Settings : ConfinementSettings {
        std::array<std::string, 6> formulas;  ///< Those of bx to ez.
        std::optional<Words> constants;

        bool operator==(const Settings&) const = default;
    };
    static constexpr const char* kType = "formula";
    static constexpr const char* kHelp =
        "B and E as formulas of x, y, z and t, in SI units and along the part's own axes.";

    static void declareKeys(Keys<Settings>& keys);
    /// Whether any of three formulas, those of B from 0 or of E from 3, is other than zero.
    static bool hasAnyOf(const Settings& settings, std::size_t first);
    /// Its results are B, and then E if it has any.
    static Program programOf(const Settings& settings);
    static std::shared_ptr<FieldSource> make(const Settings& settings, const PartContext& context);
};

}  // namespace gyro
