#include "sim/schema/value.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "sim/base/error.hpp"

namespace gyro {
namespace {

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

/// The items between two brackets, which may be left out, as may a last comma.
std::vector<std::string_view> itemsIn(std::string_view text, std::string_view brackets = "[]") {
    const bool bracketed = text.starts_with(brackets.front()) && text.ends_with(brackets.back());
    std::vector<std::string_view> parts = split(bracketed ? text.substr(1, text.size() - 2) : text, ',');
    if (trim(parts.back()).empty()) parts.pop_back();
    return parts;
}

Vec3d parseVector(std::string_view text, const KeyInfo& key) {
    const std::vector<std::string_view> parts = itemsIn(text);
    if (std::ssize(parts) != key.components)
        throw InputError(
            "{} is not {}.", inQuotes(text),
            key.components == 2 ? "two values, such as [2, 1]" : "three values, such as [1, 0, 0]");
    Vec3d vector;
    for (int axis = 0; const std::string_view part : parts)
        vector[axis++] = parseQuantity(unquote(part), key.unit);
    return vector;
}

Value parsePoints(std::string_view text, const KeyInfo& key) {
    std::vector<Vec3d> points;
    for (const std::string_view item : itemsIn(text)) {
        if (!trim(item).starts_with('['))
            throw InputError("{} is not a list of points, such as [[0, 0, 0], [1, 0, 0]].", inQuotes(text));
        points.push_back(
            atPlace(fmt::format("point {}", points.size()), [&] { return parseVector(trim(item), key); }));
    }
    return points;
}

Words parseConstants(std::string_view text) {
    std::map<std::string, std::string> named;
    for (const std::string_view item : itemsIn(text, "{}")) {
        const auto [name, quantity] = splitConstant(item);
        if (name.empty() || quantity.empty())
            throw InputError(R"({} is not a table, such as {{ a = "1 cm" }}.)", inQuotes(text));
        atPlace(inQuotes(name), [&text = quantity] { return parseQuantity(text, Unit::Any); });
        if (!named.try_emplace(name, quantity).second) throw InputError("{} is given twice.", inQuotes(name));
    }
    Words words;
    for (const auto& [name, quantity] : named) words.push_back(fmt::format("{} = {}", name, quantity));
    return words;
}

std::int64_t parseChoice(std::string_view text, const KeyInfo& key) {
    const std::vector<std::string>& choices = key.choices;
    const auto found = std::ranges::find(choices, lowerCase(trim(text)));
    if (found == choices.end()) {
        const std::string nearest = suggest(text, choices);
        throw InputError("{} is not one of {}.{}", inQuotes(text), fmt::join(choices, ", "),
                         nearest.empty() && !key.help.empty() ? " " + key.help : nearest);
    }
    return found - choices.begin();
}

Words parseList(std::string_view text, const KeyInfo& key) {
    Words items;
    for (const std::string_view part : itemsIn(text)) {
        if (trim(part).empty()) continue;
        items.emplace_back(unquote(part));
        if (!key.choices.empty())
            items.back() = key.choices.at(static_cast<std::size_t>(parseChoice(items.back(), key)));
    }
    return items;
}

void checkNumber(const KeyInfo& key, double value) {
    const auto show = [&](double number) {
        return key.kind == Kind::Integer ? formatCount(static_cast<std::int64_t>(number))
                                         : formatQuantity(number, key.unit, 6);
    };
    if (!std::isfinite(value)) throw InputError("{} is not a finite number.", value);
    if (key.whole && value != std::floor(value)) throw InputError("{} is not a whole number.", value);
    if (value < 0 && key.min >= 0) throw InputError("cannot be negative, and is {}.", show(value));
    if (value == 0 && key.min > 0) throw InputError("must be above zero.");
    if (value < key.min) throw InputError("must be at least {}, and is {}.", show(key.min), show(value));
    if (value > key.max) {
        throw InputError("must be at most {}, and is {}.{}", show(key.max), show(value),
                         key.unit == Unit::Joule ? " A bare number is in joules; write \"1 MeV\"." : "");
    }
}

}  // namespace

Value parseValue(const KeyInfo& key, std::string_view text) {
    const std::string_view bare = unquote(text);
    Value value;
    switch (key.kind) {
        case Kind::Flag: value = parseFlag(bare); break;
        case Kind::Integer: value = parseInteger(bare); break;
        case Kind::Real: value = parseQuantity(bare, key.unit); break;
        case Kind::Vector:
            if (key.oneForAll && bare.find_first_of(",[") == std::string_view::npos &&
                (!key.whole || parseNumber(bare))) {
                value = Vec3d{1, 1, key.components == 3 ? 1.0 : 0.0} * parseQuantity(bare, key.unit);
                break;
            }
            value = parseVector(bare.find('"') == std::string_view::npos ? bare : trim(text), key);
            break;
        case Kind::Choice: value = parseChoice(bare, key); break;
        case Kind::Text: value = std::string(bare); break;
        case Kind::List: value = parseList(trim(text), key); break;
        case Kind::Points: value = parsePoints(trim(text), key); break;
        case Kind::Constants: value = parseConstants(trim(text)); break;
        case Kind::Path:
            if (bare.empty()) throw InputError("needs a file's name.");
            value = std::string(bare);
            break;
    }
    checkLimits(key, value);
    return value;
}

void checkLimits(const KeyInfo& key, const Value& value) {
    if (const auto* whole = std::get_if<std::int64_t>(&value)) checkNumber(key, static_cast<double>(*whole));
    if (const auto* real = std::get_if<double>(&value)) checkNumber(key, *real);
    if (const auto* vector = std::get_if<Vec3d>(&value)) {
        for (int axis = 0; axis < key.components; ++axis) checkNumber(key, (*vector)[axis]);
    }
    if (const auto* points = std::get_if<std::vector<Vec3d>>(&value)) {
        for (const Vec3d point : *points) checkLimits(key, point);
    }
}

std::pair<std::string, std::string> splitConstant(std::string_view word) {
    const std::size_t equals = word.find('=');
    if (equals == std::string_view::npos) return {};
    return {std::string(unquote(word.substr(0, equals))), std::string(unquote(word.substr(equals + 1)))};
}

std::string formatValue(const KeyInfo& key, const Value& value, int digits) {
    if (isAbsent(value)) return "auto";
    const auto show = [&](double number) { return formatQuantity(number, key.unit, digits); };
    switch (key.kind) {
        case Kind::Flag: return std::get<bool>(value) ? "true" : "false";
        case Kind::Integer: return formatCount(std::get<std::int64_t>(value));
        case Kind::Real: return show(std::get<double>(value));
        case Kind::Vector: {
            const auto vector = std::get<Vec3d>(value);
            return fmt::format("{}, {}{}", show(vector.x), show(vector.y),
                               key.components == 3 ? ", " + show(vector.z) : "");
        }
        case Kind::Points: {
            Words points;
            for (const Vec3d p : std::get<std::vector<Vec3d>>(value))
                points.push_back(fmt::format("[{}, {}, {}]", show(p.x), show(p.y), show(p.z)));
            return fmt::format("[{}]", fmt::join(points, ", "));
        }
        case Kind::Choice: return key.choices.at(static_cast<std::size_t>(std::get<std::int64_t>(value)));
        case Kind::Constants:
        case Kind::List: return fmt::format("{}", fmt::join(std::get<Words>(value), ", "));
        default: return std::get<std::string>(value);
    }
}

}  // namespace gyro
