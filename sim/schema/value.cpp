#include "sim/schema/value.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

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

Vec3d parseVector(std::string_view text, Unit unit) {
    const bool bracketed = text.starts_with('[') && text.ends_with(']');
    std::vector<std::string_view> parts = split(bracketed ? text.substr(1, text.size() - 2) : text, ',');
    if (trim(parts.back()).empty()) parts.pop_back();
    if (parts.size() != 3) throw InputError("{} is not three values, such as [1, 0, 0].", inQuotes(text));
    return {parseQuantity(unquote(parts[0]), unit), parseQuantity(unquote(parts[1]), unit),
            parseQuantity(unquote(parts[2]), unit)};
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
    const bool bracketed = text.starts_with('[') && text.ends_with(']');
    Words items;
    for (const std::string_view part : split(bracketed ? text.substr(1, text.size() - 2) : text, ',')) {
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
                value = Vec3d{1, 1, 1} * parseQuantity(bare, key.unit);
                break;
            }
            value = parseVector(bare.find('"') == std::string_view::npos ? bare : trim(text), key.unit);
            break;
        case Kind::Choice: value = parseChoice(bare, key); break;
        case Kind::Text: value = std::string(bare); break;
        case Kind::List: value = parseList(trim(text), key); break;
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
        for (int axis = 0; axis < 3; ++axis) checkNumber(key, (*vector)[axis]);
    }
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
            return fmt::format("{}, {}, {}", show(vector.x), show(vector.y), show(vector.z));
        }
        case Kind::Choice: return key.choices.at(static_cast<std::size_t>(std::get<std::int64_t>(value)));
        case Kind::List: return fmt::format("{}", fmt::join(std::get<Words>(value), ", "));
        default: return std::get<std::string>(value);
    }
}

}  // namespace gyro
