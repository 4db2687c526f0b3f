#pragma once

#include <cstdint>
#include <string>
#include <variant>

#include "sim/base/text.hpp"
#include "sim/base/units.hpp"
#include "sim/base/vec3.hpp"

namespace gyro {

/// A key's value. `monostate` means that the key is absent, and a choice is held as its index.
using Value =
    std::variant<std::monostate, bool, std::int64_t, double, Vec3d, std::string, Words, std::vector<Vec3d>>;

enum class Kind : std::uint8_t {
    Flag,
    Integer,
    Real,
    Vector,
    Choice,
    Path,
    Text,
    List,
    Points,
    Constants,  ///< Named quantities, held as words such as "a = 1 cm" in the order of their names.
};

/// What a key decides. A run can be resumed with other method and view keys, but not with other physics.
enum class Role : std::uint8_t {
    Physics,  ///< What is simulated, and so the results.
    Method,   ///< How the work is done.
    View,     ///< How it is named and shown.
};

/// What an edit of a key costs a running simulation.
enum class Effect : std::uint8_t {
    Redraw,   ///< Nothing: only the renderer reads the key.
    Live,     ///< The next step uses the new value.
    Rebuild,  ///< The field is built again, and the particles fly on.
    Reload,   ///< As Rebuild, but a table may have to be read or baked again, which takes long.
    Restart,  ///< The particles start again.
};

/// Describes one key. The file reader, --set, the widget, its tooltip and the reference page all use it.
struct KeyInfo {
    std::string name, label, help;
    std::string absentLabel;  ///< What its widget shows while it is absent, if that is not "auto".
    Kind kind = Kind::Real;
    Unit unit = Unit::None;
    Role role = Role::Physics;
    Effect effect = Effect::Live;
    double min = -1e40, max = 1e40;  ///< For a vector, the limits of each component.
    int components = 3;              ///< Of a vector. Any that it lacks is zero.
    bool optional = false;
    bool required = false;   ///< An item of a list must give it.
    bool readFirst = false;  ///< It decides what other keys of its table mean.
    bool whole = false;      ///< A vector of whole numbers.
    bool oneForAll = false;  ///< A vector for which one number may stand.
    bool isDirection = false;
    bool logarithmic = false;  ///< How a slider spans it.
    /// The ends of its slider. If they are equal, the slider spans the limits, or decades around the value.
    double sliderLow = 0, sliderHigh = 0;
    Words choices;           ///< In the order of the enumeration.
    Words replacedBy;        ///< Keys of the same table that cannot stand beside this one.
    std::string extensions;  ///< Of the files that a path may name, separated by spaces.
};

// Limits that are wide enough for nuclei and for clusters of galaxies, and within which no product overflows.
inline constexpr double kMinLength = 1e-18, kMaxLength = 1e28;
inline constexpr double kMinTime = 1e-30, kMaxTime = 1e25;
inline constexpr double kMaxMagneticField = 1e15, kMaxElectricField = 1e20;

inline bool isAbsent(const Value& value) {
    return std::holds_alternative<std::monostate>(value);
}

/// Reads a value as typed after --set or into a widget, and checks it against the key's limits.
Value parseValue(const KeyInfo& key, std::string_view text);
void checkLimits(const KeyInfo& key, const Value& value);

/// Takes one word of a key of the kind Constants apart, into its name and its quantity as text.
std::pair<std::string, std::string> splitConstant(std::string_view word);

/// For people: "1 MeV", "14,336", "0 T, 0 T, 1 mT".
std::string formatValue(const KeyInfo& key, const Value& value, int digits = 3);

}  // namespace gyro
