#include "sim/base/units.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "sim/base/constants.hpp"
#include "sim/base/error.hpp"
#include "sim/base/text.hpp"

namespace gyro {
namespace {

struct Dimension {
    std::string_view symbol, name, example;
    std::string_view shown;  ///< The units used for display, from small to large.
};

const Dimension& dimensionOf(Unit unit) {
    // In the order of the enum.
    static constexpr std::array<Dimension, 15> kDimensions{{
        {"", "a plain number", "12", ""},
        {"m", "a length", "10 cm", "pm nm um mm cm m km au pc kpc Mpc"},
        {"s", "a time", "1 us", "fs ps ns us ms s h d yr kyr Myr Gyr"},
        {"J", "an energy", "1 MeV", "meV eV keV MeV GeV TeV PeV EeV"},
        {"T", "a magnetic field", "1 mT", "fT pT nT uT mT T kT MT"},
        {"V/m", "an electric field", "1 kV/m", "uV/m mV/m V/m kV/m MV/m GV/m"},
        {"kg", "a mass", "4 u", "me u"},
        {"C", "a charge", "-1 e", "e"},
        {"rad", "an angle", "5 deg", "deg"},
        {"kg/m3", "a density", "2.7 g/cm3", "kg/m3 g/cm3"},
        {"m/s", "a speed", "10 km/s", "um/s mm/s m/s km/s"},
        {"A", "a current", "2 A", "pA nA uA mA A kA MA"},
        {"V", "a voltage", "1 kV", "uV mV V kV MV GV TV PV EV"},
        {"Hz", "a frequency", "1 MHz", "mHz Hz kHz MHz GHz THz"},
        {"SI units", "a number with any unit", "2 mT/m", ""},
    }};
    return kDimensions.at(static_cast<std::size_t>(unit));
}

/// A unit is `factor` × 10^`decade` in SI. The decade is applied to the number's text, so that
/// "100 um", "0.1 mm" and 1e-4 are the same double.
struct Symbol {
    std::string text;
    Unit unit;
    double factor;
    int decade;
};

const std::vector<Symbol>& symbols() {
    static const std::vector<Symbol> all = [] {
        constexpr double kMassOfElectronVolt = kElectronVolt / (kLightSpeed * kLightSpeed);
        std::vector<Symbol> list{
            {"au", Unit::Metre, kAstronomicalUnit, 0},
            {"AU", Unit::Metre, kAstronomicalUnit, 0},
            {"min", Unit::Second, 60, 0},
            {"h", Unit::Second, 3600, 0},
            {"d", Unit::Second, 86'400, 0},
            {"u", Unit::Kilogram, kAtomicMass, 0},
            {"me", Unit::Kilogram, kElectronMass, 0},
            {"mp", Unit::Kilogram, kProtonMass, 0},
            {"e", Unit::Coulomb, kElementaryCharge, 0},
            {"erg", Unit::Joule, 1, -7},
            {"deg", Unit::Radian, kPi / 180, 0},
            {"°", Unit::Radian, kPi / 180, 0},
            {"V/cm", Unit::VoltPerMetre, 1, 2},
            {"kg/m3", Unit::Density, 1, 0},
            {"g/cm3", Unit::Density, 1, 3},
            {"mg/cm3", Unit::Density, 1, 0},
            {"kV/cm", Unit::VoltPerMetre, 1, 5},
        };
        const std::vector<Symbol> prefixed{
            {"m", Unit::Metre, 1, 0},
            {"pc", Unit::Metre, kParsec, 0},
            {"ly", Unit::Metre, kLightSpeed * kYear, 0},
            {"s", Unit::Second, 1, 0},
            {"yr", Unit::Second, kYear, 0},
            {"J", Unit::Joule, 1, 0},
            {"eV", Unit::Joule, kElectronVolt, 0},
            {"T", Unit::Tesla, 1, 0},
            {"G", Unit::Tesla, 1, -4},
            {"V/m", Unit::VoltPerMetre, 1, 0},
            {"g", Unit::Kilogram, 1, -3},
            {"eV/c^2", Unit::Kilogram, kMassOfElectronVolt, 0},
            {"eV/c2", Unit::Kilogram, kMassOfElectronVolt, 0},
            {"C", Unit::Coulomb, 1, 0},
            {"rad", Unit::Radian, 1, 0},
            {"m/s", Unit::Speed, 1, 0},
            {"A", Unit::Ampere, 1, 0},
            {"V", Unit::Volt, 1, 0},
            {"Hz", Unit::Hertz, 1, 0},
        };
        const std::vector<std::pair<std::string, int>> prefixes{
            {"", 0},  {"a", -18}, {"f", -15}, {"p", -12}, {"n", -9}, {"u", -6}, {"m", -3}, {"c", -2},
            {"k", 3}, {"M", 6},   {"G", 9},   {"T", 12},  {"P", 15}, {"E", 18}, {"Z", 21}};
        for (const auto& [prefix, decade] : prefixes) {
            for (const Symbol& base : prefixed) {
                list.push_back({prefix + base.text, base.unit, base.factor, base.decade + decade});
            }
        }
        return list;
    }();
    return all;
}

const Symbol* findSymbol(std::string_view text) {
    const auto found = std::ranges::find(symbols(), text, &Symbol::text);
    return found != symbols().end() ? &*found : nullptr;
}

/// The length of the longest start of `text` that is a number.
std::size_t numberLength(std::string_view text) {
    std::size_t size = std::min<std::size_t>(text.size(), 400);
    while (size > 0 && !parseNumber(text.substr(0, size))) --size;
    return size;
}

double timesPowerOfTen(std::string_view number, int decade) {
    const std::size_t mark = std::min(number.find_first_of("eEdD"), number.size());
    const double exponent = mark < number.size() ? parseNumber(number.substr(mark + 1)).value_or(0) : 0;
    return parseNumber(fmt::format("{}e{:.0f}", trim(number.substr(0, mark)), exponent + decade))
        .value_or(NAN);
}

/// The size of a product of units, such as "kV/cm^2", "T m" or "/s". It is empty if a factor is unknown.
std::optional<double> sizeOfProduct(std::string_view product) {
    double size = 1;
    double sign = 1;
    for (std::size_t at = 0; at < product.size();) {
        const std::size_t end = std::min(product.find_first_of("/* ", at), product.size());
        if (const std::string_view factor = product.substr(at, end - at); !factor.empty()) {
            const std::size_t mark = std::min(factor.find_first_of("^-123456789"), factor.size());
            const Symbol* symbol = findSymbol(factor.substr(0, mark));
            const std::optional<double> power =
                mark < factor.size() ? parseNumber(replaceAll(factor.substr(mark), "^", "")) : 1;
            if (symbol == nullptr || !power) return std::nullopt;
            size *=
                std::pow(symbol->factor * std::pow(10.0, symbol->decade), std::exchange(sign, 1) * *power);
        }
        if (product.substr(end, 1) == "/") sign = -1;
        at = end + 1;
    }
    return size;
}

[[noreturn]] void refuseUnit(std::string_view text, std::string_view symbol, Unit unit) {
    const Dimension& wanted = dimensionOf(unit);
    if (symbol.starts_with(',')) {
        throw InputError("{} has a comma. Write numbers with a decimal point and no grouping.",
                         inQuotes(text));
    }
    if (const Symbol* other = findSymbol(symbol)) {
        throw InputError("{} has the unit of {}, and this needs {}, such as \"{}\".", inQuotes(text),
                         dimensionOf(other->unit).name, wanted.name, wanted.example);
    }
    throw InputError("{} has the unknown unit {}. This needs {}, such as \"{}\".", inQuotes(text),
                     inQuotes(symbol), wanted.name, wanted.example);
}

}  // namespace

std::string_view symbolOf(Unit unit) {
    return dimensionOf(unit).symbol;
}

std::string unitsOf(Unit unit) {
    const Dimension& dimension = dimensionOf(unit);
    return fmt::format("Takes {}, in {} or another unit. A bare number in a scene file is in {}.",
                       dimension.name, replaceAll(dimension.shown, " ", ", "), dimension.symbol);
}

double parseQuantity(std::string_view text, Unit unit) {
    std::string plain(trim(text));
    for (const char* micro : {"\u00b5", "\u03bc"}) plain = replaceAll(plain, micro, "u");
    for (const char* space : {"\u00a0", "\u202f"}) plain = replaceAll(plain, space, " ");
    for (const char* cubed : {"m^3", "m\u00b3"}) plain = replaceAll(plain, cubed, "m3");
    plain = replaceAll(plain, "\u00b2", "2");
    std::erase(plain, '_');

    const std::string_view number = std::string_view(plain).substr(0, numberLength(plain));
    const std::string_view suffix = trim(std::string_view(plain).substr(number.size()));
    if (number.empty()) {
        throw InputError("{} is not {}, such as \"{}\".", inQuotes(text), dimensionOf(unit).name,
                         dimensionOf(unit).example);
    }
    double value = timesPowerOfTen(number, 0);
    if (!suffix.empty()) {
        const Symbol* symbol = findSymbol(suffix);
        if (symbol != nullptr && (symbol->unit == unit || unit == Unit::Any)) {
            value = timesPowerOfTen(number, symbol->decade) * symbol->factor;
        } else if (const std::optional<double> size = sizeOfProduct(suffix); size && unit == Unit::Any) {
            value *= *size;
        } else {
            refuseUnit(text, suffix, unit);
        }
    }
    if (!std::isfinite(value)) throw InputError("{} is not a finite number.", inQuotes(text));
    return value;
}

DisplayUnit displayUnitFor(double value, Unit unit) {
    if (unit == Unit::None || unit == Unit::Any) return {};
    constexpr std::array kPlainAtZero{Unit::Metre,        Unit::Second, Unit::Tesla,
                                      Unit::VoltPerMetre, Unit::Ampere, Unit::Volt};
    if (value == 0 && std::ranges::count(kPlainAtZero, unit) > 0) return {std::string(symbolOf(unit)), 1};
    if (value == 0 && unit == Unit::Joule) return {"eV", kElectronVolt};
    DisplayUnit best;
    for (const std::string_view name : split(dimensionOf(unit).shown, ' ')) {
        const Symbol& symbol = *findSymbol(name);
        const double size = symbol.factor * std::pow(10.0, symbol.decade);
        // The astronomical units take over early, because the steps up to them are so wide.
        const double threshold = name == "au" || name == "pc" ? 0.01 : 0.9995;
        if (best.symbol.empty() || std::fabs(value) >= threshold * size) best = {symbol.text, size};
    }
    if (best.symbol.size() > 1 && best.symbol[0] == 'u') best.symbol.replace(0, 1, "µ");
    return best;
}

std::string formatQuantity(double value, Unit unit, int digits) {
    const DisplayUnit shown = displayUnitFor(value, unit);
    // Rounded first, so that 12,345 km at three digits reads 12300 and not 1.23e+04.
    const double rounded = parseNumber(fmt::format("{:.{}g}", value / shown.size, digits)).value_or(0);
    const std::string number = fmt::format("{:.{}g}", rounded, std::max(digits, 7));
    return shown.symbol.empty() ? number : fmt::format("{} {}", number, shown.symbol);
}

std::string formatExactly(double value, Unit unit) {
    if (value != 0) {
        std::string friendly = replaceAll(formatQuantity(value, unit, 10), "µ", "u");
        if (parseQuantity(friendly, unit) == value) return friendly;
    }
    return fmt::format("{}", value + 0.0);  // TOML reads -0 as the integer 0.
}

}  // namespace gyro
