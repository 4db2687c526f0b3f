#include "sim/matter/own_lines.hpp"

#include <algorithm>

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/base/units.hpp"

namespace gyro {

std::vector<double> lineEnergiesOf(const RegionSettings& region) {
    std::vector<double> energies;
    for (const std::string& line : region.lines.value_or(Words{"557.7 nm"})) {
        if (parseNumber(line).value_or(0) >= 1)
            throw InputError(R"({} needs its unit, such as "557.7 nm" or "8 keV".)", inQuotes(line));
        const double energy = line.ends_with("eV") ? parseQuantity(line, Unit::Joule) / kElectronVolt
                                                   : kElectronVoltMetres / parseQuantity(line, Unit::Metre);
        if (!(energy > 0 && std::isfinite(energy)))
            throw InputError("{} must be above zero.", inQuotes(line));
        energies.push_back(energy);
    }
    if (energies.empty()) throw InputError("needs at least one line, such as \"557.7 nm\".");
    return energies;
}

std::vector<double> lineStrengthsOf(const RegionSettings& region, std::size_t lines) {
    std::vector<double> strengths;
    for (const std::string& strength : region.strengths.value_or(Words(lines, "1")))
        strengths.push_back(parseQuantity(strength, Unit::None));
    if (strengths.size() != lines) {
        throw InputError("{} for {}. Give one for each.", formatCount(std::ssize(strengths), "strength"),
                         formatCount(static_cast<std::int64_t>(lines), "line"));
    }
    const auto [min, max] = std::ranges::minmax(strengths);
    if (min < 0 || max == 0 || max > 1e100) throw InputError("must be from 0 to 1e100, and not all zero.");
    return strengths;
}

}  // namespace gyro
