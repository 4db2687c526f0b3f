#include "sim/scene/parameter.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"

namespace gyro {
namespace {

constexpr std::array<std::string_view, 7> kSwitchedTables{
    "particles", "field.turbulence", "field.dipole", "field.mirror", "field.table", "flow", "flow.obstacle"};

bool parseFlag(std::string_view text) {
    const std::string word = lowerCase(text);
    if (word != "true" && word != "false") throw InputError("{} is neither true nor false.", inQuotes(text));
    return word == "true";
}

std::int64_t parseInteger(std::string_view text) {
    std::int64_t whole = 0;
    const char* last = std::to_address(text.end());
    const auto [end, status] = std::from_chars(std::to_address(text.begin()), last, whole);
    if (status == std::errc() && end == last) return whole;

    if (trim(text).empty()) throw InputError("needs a whole number.");
    const double value = parseQuantity(text, Unit::None);  // 1e6 and 1_000_000 are whole, too.
    if (std::fabs(value) > 0x1p53) throw InputError("{} is too large.", inQuotes(text));
    if (value != std::floor(value)) throw InputError("{} is not a whole number.", inQuotes(text));
    return static_cast<std::int64_t>(value);
}

Vec3d parseVector(std::string_view text, Unit unit) {
    const bool bracketed = text.starts_with('[') && text.ends_with(']');
    std::vector<std::string_view> parts = split(bracketed ? text.substr(1, text.size() - 2) : text, ',');
    if (trim(parts.back()).empty()) parts.pop_back();
    if (parts.size() != 3) throw InputError("{} is not three values, such as [1, 0, 0].", inQuotes(text));
    return {parseQuantity(unquote(parts[0]), unit), parseQuantity(unquote(parts[1]), unit),
            parseQuantity(unquote(parts[2]), unit)};
}

std::int64_t parseChoice(std::string_view text, const Parameter& parameter) {
    const std::vector<std::string>& choices = parameter.choices;
    const auto found = std::ranges::find(choices, lowerCase(trim(text)));
    if (found == choices.end()) {
        const std::string nearest = suggest(text, choices);
        throw InputError("{} is not one of {}.{}", inQuotes(text), fmt::join(choices, ", "),
                         nearest.empty() && !parameter.help.empty() ? " " + parameter.help : nearest);
    }
    return found - choices.begin();
}

Words parseList(std::string_view text, const Parameter& parameter) {
    const bool bracketed = text.starts_with('[') && text.ends_with(']');
    Words items;
    for (const std::string_view part : split(bracketed ? text.substr(1, text.size() - 2) : text, ',')) {
        if (trim(part).empty()) continue;
        items.emplace_back(unquote(part));
        if (!parameter.choices.empty())
            items.back() =
                parameter.choices.at(static_cast<std::size_t>(parseChoice(items.back(), parameter)));
    }
    return items;
}

void checkNumber(const Parameter& parameter, double value) {
    const auto show = [&](double number) {
        return parameter.kind == Kind::Integer ? formatCount(static_cast<std::int64_t>(number))
                                               : formatQuantity(number, parameter.unit, 6);
    };
    if (!std::isfinite(value)) throw InputError("{} is not a finite number.", value);
    if (parameter.whole && value != std::floor(value)) throw InputError("{} is not a whole number.", value);
    if (value < 0 && parameter.min >= 0) throw InputError("cannot be negative, and is {}.", show(value));
    if (value == 0 && parameter.min > 0) throw InputError("must be above zero.");
    if (value < parameter.min)
        throw InputError("must be at least {}, and is {}.", show(parameter.min), show(value));
    if (value > parameter.max) {
        throw InputError(
            "must be at most {}, and is {}.{}", show(parameter.max), show(value),
            parameter.unit == Unit::Joule ? " A bare number is in joules; write \"1 MeV\"." : "");
    }
}

}  // namespace

const Parameter& parameterFor(std::string_view key) {
    const std::optional<std::size_t> region = regionOfKey(key);
    if (region >= kMaxRegions) throw InputError("a scene has at most {} regions.", kMaxRegions);
    const std::span<const Parameter> list =
        region || key.starts_with("region.") ? regionParameters(region.value_or(0)) : parameters();
    const auto found = std::ranges::find(list, key, &Parameter::key);
    if (found != list.end()) return *found;

    std::vector<std::string> known(kSwitchedTables.begin(), kSwitchedTables.end());
    known.emplace_back("region");
    for (const Parameter& parameter : list) {
        if (parameter.table() == key && !key.empty()) {
            throw InputError(R"("{}" is a table. Name a key in it, such as "{}".)", key, parameter.key);
        }
        known.push_back(parameter.key);
        known.emplace_back(parameter.table());
    }
    throw InputError("unknown key {}.{}", inQuotes(key), suggest(key, known));
}

std::vector<const Parameter*> parametersOf(const Scene& scene) {
    std::vector<const Parameter*> all;
    for (const Parameter& parameter : parameters()) {
        for (std::size_t i = 0; parameter.key == "emission.strategy" && i < scene.regions.size(); ++i) {
            for (const Parameter& ofRegion : regionParameters(i)) all.push_back(&ofRegion);
        }
        all.push_back(&parameter);
    }
    return all;
}

std::vector<const Parameter*> filesOf(const Scene& scene) {
    std::vector<const Parameter*> all = parametersOf(scene);
    std::erase_if(all, [&](const Parameter* key) {
        return key->kind != Kind::Path || !isInUse(*key, scene) || isAbsent(key->get(scene));
    });
    return all;
}

std::optional<std::size_t> regionOfKey(std::string_view key) {
    constexpr std::string_view kPrefix = "region.";
    if (!key.starts_with(kPrefix)) return std::nullopt;
    std::size_t region = 0;
    const char* last = std::to_address(key.end());
    const auto [end, status] = std::from_chars(&key[kPrefix.size() - 1] + 1, last, region);
    return status == std::errc() && (end == last || *end == '.') ? std::optional(region) : std::nullopt;
}

std::string regionName(const Scene& scene, std::size_t region) {
    const std::string& name = scene.regions.at(region).name;
    return name.empty() ? fmt::format("region {}", region) : name;
}

const bool* switchOf(const Scene& scene, std::string_view table) {
    const std::array switches{&scene.particles.enabled, &scene.turbulence.enabled, &scene.dipole.enabled,
                              &scene.mirror.enabled,    &scene.table.enabled,      &scene.flow.enabled,
                              &scene.obstacle.enabled};
    const auto* found = std::ranges::find(kSwitchedTables, table);
    return found != kSwitchedTables.end()
               ? switches.at(static_cast<std::size_t>(found - kSwitchedTables.begin()))
               : nullptr;
}

bool* switchOf(Scene& scene, std::string_view table) {
    return const_cast<bool*>(switchOf(std::as_const(scene), table));
}

bool isAbsent(const Value& value) {
    return std::holds_alternative<std::monostate>(value);
}

bool isInUse(const Parameter& parameter, const Scene& scene) {
    if (const bool* present = switchOf(scene, parameter.table()); present != nullptr && !*present)
        return false;
    for (const std::string& other : parameter.replacedBy) {
        if (!isAbsent(parameterFor(other).get(scene))) return false;
    }
    return !parameter.matters || parameter.matters(scene);
}

bool changes(const Scene& before, const Scene& after, Effect effect) {
    if (effect == Effect::Rebuild &&
        (before.turbulence.edits != after.turbulence.edits || before.seed != after.seed)) {
        return true;
    }
    return std::ranges::any_of(parameters(), [&](const Parameter& parameter) {
        if (parameter.effect != effect) return false;
        const bool used = isInUse(parameter, after);
        return used != isInUse(parameter, before) || (used && parameter.get(before) != parameter.get(after));
    });
}

Value parseValue(const Parameter& parameter, std::string_view text) {
    const std::string_view bare = unquote(text);
    Value value;
    switch (parameter.kind) {
        case Kind::Flag: value = parseFlag(bare); break;
        case Kind::Integer: value = parseInteger(bare); break;
        case Kind::Real: value = parseQuantity(bare, parameter.unit); break;
        case Kind::Vector:
            if (parameter.oneForAll && bare.find_first_of(",[") == std::string_view::npos &&
                (!parameter.whole || parseNumber(bare))) {
                value = Vec3d{1, 1, 1} * parseQuantity(bare, parameter.unit);
                break;
            }
            value = parseVector(bare.find('"') == std::string_view::npos ? bare : trim(text), parameter.unit);
            break;
        case Kind::Choice: value = parseChoice(bare, parameter); break;
        case Kind::Text: value = std::string(bare); break;
        case Kind::List: value = parseList(trim(text), parameter); break;
        case Kind::Path:
            if (bare.empty()) throw InputError("needs a file's name.");
            value = std::string(bare);
            break;
    }
    checkLimits(parameter, value);
    return value;
}

void checkLimits(const Parameter& parameter, const Value& value) {
    if (const auto* whole = std::get_if<std::int64_t>(&value))
        checkNumber(parameter, static_cast<double>(*whole));
    if (const auto* real = std::get_if<double>(&value)) checkNumber(parameter, *real);
    if (const auto* vector = std::get_if<Vec3d>(&value)) {
        for (int axis = 0; axis < 3; ++axis) checkNumber(parameter, (*vector)[axis]);
    }
}

std::string formatValue(const Parameter& parameter, const Value& value, int digits) {
    if (isAbsent(value)) return "auto";
    const auto show = [&](double number) { return formatQuantity(number, parameter.unit, digits); };
    switch (parameter.kind) {
        case Kind::Flag: return std::get<bool>(value) ? "true" : "false";
        case Kind::Integer: return formatCount(std::get<std::int64_t>(value));
        case Kind::Real: return show(std::get<double>(value));
        case Kind::Vector: {
            const auto vector = std::get<Vec3d>(value);
            return fmt::format("{}, {}, {}", show(vector.x), show(vector.y), show(vector.z));
        }
        case Kind::Choice:
            return parameter.choices.at(static_cast<std::size_t>(std::get<std::int64_t>(value)));
        case Kind::List: return fmt::format("{}", fmt::join(std::get<Words>(value), ", "));
        default: return std::get<std::string>(value);
    }
}

}  // namespace gyro
