#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace gyro {

/// The SI unit that a number is held in.
enum class Unit : std::uint8_t {
    None,
    Metre,
    Second,
    Joule,
    Tesla,
    VoltPerMetre,
    Kilogram,
    Coulomb,
    Radian,
    Density,
    Speed,
    Ampere,
    Volt,
    Hertz,
    Any,  ///< Of any kind, or a product such as T/m^2. It is shown as a plain number.
};

/// "m", "T", ...
std::string_view symbolOf(Unit unit);

/// A sentence on the units that a value can be typed in.
std::string unitsOf(Unit unit);

/// Reads "1 MeV", "5uG" or a bare number in SI units. The result is finite.
double parseQuantity(std::string_view text, Unit unit);

/// For people: "4.74 m", "1.2 µs".
std::string formatQuantity(double value, Unit unit, int digits = 3);

/// For files: text that parseQuantity turns back into exactly `value`, with a unit where one allows that.
std::string formatExactly(double value, Unit unit);

/// The unit that formatQuantity would show `value` in.
struct DisplayUnit {
    std::string symbol;
    double size = 1;  ///< In SI units.
};
DisplayUnit displayUnitFor(double value, Unit unit);

}  // namespace gyro
