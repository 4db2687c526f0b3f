#include "sim/matter/process/light.hpp"

#include <fmt/format.h>

namespace gyro {

std::vector<SpectralLine> airFluorescenceOf(const Material& air) {
    struct AirBand {
        double nm, intensity, quenchingHpa;
    };
    // AIRFLY (Astropart. Phys. 28 (2007) 41): relative to 337.1 nm at 800 hPa, where that band gives 7.075 a
    // MeV.
    constexpr std::array<AirBand, 15> kAirBands{{{296.2, 0.0516, 18.5},
                                                 {311.7, 0.0724, 18.7},
                                                 {313.6, 0.1105, 12.27},
                                                 {315.9, 0.3933, 11.88},
                                                 {337.1, 1, 15.89},
                                                 {353.7, 0.2135, 12.70},
                                                 {357.7, 0.6741, 15.39},
                                                 {371.1, 0.0497, 14.8},
                                                 {375.5, 0.1787, 12.82},
                                                 {380.5, 0.2720, 16.51},
                                                 {391.4, 0.2800, 2.94},
                                                 {399.8, 0.0838, 13.6},
                                                 {405, 0.0807, 17.8},
                                                 {427, 0.0708, 6.38},
                                                 {427.8, 0.0494, 2.89}}};
    const double pressureHpa = 1013.25 * air.density / air.usualDensity;
    std::vector<SpectralLine> lines;
    lines.reserve(kAirBands.size());
    for (const auto& [nm, intensity, quenching] : kAirBands) {
        lines.push_back({fmt::format("N2 {} nm", nm), kElectronVoltMetres / (nm * 1e-9),
                         7.075 * intensity * (1 + 800 / quenching) / (1 + pressureHpa / quenching)});
    }
    return lines;
}

}  // namespace gyro
