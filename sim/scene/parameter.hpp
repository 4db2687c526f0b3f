#pragma once

#include <functional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "sim/base/units.hpp"
#include "sim/scene/scene.hpp"

namespace gyro {

/// A parameter's value. `monostate` is absent; a choice is its index.
using Value = std::variant<std::monostate, bool, std::int64_t, double, Vec3d, std::string, Words>;

enum class Kind : std::uint8_t { Flag, Integer, Real, Vector, Choice, Path, Text, List };

/// What a change costs a running simulation.
enum class Effect : std::uint8_t {
    Live,     ///< Nothing.
    Rebuild,  ///< The field is made anew, and the particles fly on.
    Restart,  ///< The particles start again.
};

/// All that is known of one scene key. Files, --set, widgets, tooltips and the reference page come from it.
struct Parameter {
    std::string key, label, help;
    Kind kind = Kind::Real;
    Unit unit = Unit::None;
    Effect effect = Effect::Live;
    double min = -1e40, max = 1e40;  ///< For a vector, of each component.
    bool optional = false;
    bool whole = false;        ///< A vector of whole numbers.
    bool oneForAll = false;    ///< A vector for which one number may stand.
    bool logarithmic = false;  ///< How a slider spans it.
    double sliderLow = 0,
           sliderHigh = 0;             ///< If equal, a slider spans the limits, or decades around the value.
    std::vector<std::string> choices;  ///< In the order of the enumeration.
    std::vector<std::string> replacedBy;  ///< Keys that cannot stand beside this one.

    std::function<Value(const Scene&)> get;
    std::function<void(Scene&, const Value&)> set;
    std::function<bool(const Scene&)> matters;  ///< False where other settings leave it unused.

    std::string_view table() const {
        return std::string_view(key).substr(0, key.size() - std::min(key.size(), name().size() + 1));
    }
    std::string_view name() const { return std::string_view(key).substr(key.rfind('.') + 1); }
};

inline constexpr std::size_t kMaxRegions = 1000;

/// The keys of every table but the regions.
std::span<const Parameter> parameters();
/// The keys of one region, such as region.0.rate. Setting one makes the region if it is the next.
std::span<const Parameter> regionParameters(std::size_t region);
/// Every key that `scene` can have, in the order of a file.
std::vector<const Parameter*> parametersOf(const Scene& scene);
/// The keys by which `scene` reads files.
std::vector<const Parameter*> filesOf(const Scene& scene);

/// The number in a key such as region.3.rate or region.3; empty for any other key.
std::optional<std::size_t> regionOfKey(std::string_view key);
/// A region's own name, or else "region 3".
std::string regionName(const Scene& scene, std::size_t region);

/// Refuses an unknown key, with the nearest known one.
const Parameter& parameterFor(std::string_view key);

/// The flag that tells whether `table` is present; null for a table that always is.
const bool* switchOf(const Scene& scene, std::string_view table);
bool* switchOf(Scene& scene, std::string_view table);

bool isAbsent(const Value& value);

/// Whether the scene as it stands uses this parameter.
bool isInUse(const Parameter& parameter, const Scene& scene);

/// Whether going from one scene to the other has this effect.
bool changes(const Scene& before, const Scene& after, Effect effect);

/// Reads a value as typed after --set or into a widget, and checks it against the parameter's limits.
Value parseValue(const Parameter& parameter, std::string_view text);

void checkLimits(const Parameter& parameter, const Value& value);

/// For people: "1 MeV", "14,336", "0 T, 0 T, 1 mT".
std::string formatValue(const Parameter& parameter, const Value& value, int digits = 3);

}  // namespace gyro
