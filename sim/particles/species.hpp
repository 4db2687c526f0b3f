#pragma once

#include <array>

#include "sim/particles/source_settings.hpp"

namespace gyro {

/// A kind of particle, in SI units.
struct Species {
    double mass = kElectronMass, charge = -kElementaryCharge;

    double restEnergy() const { return mass * kLightSpeed * kLightSpeed; }

    bool operator==(const Species&) const = default;
};

inline Species speciesOf(const SourceSettings& settings) {
    constexpr double kUnit = kElementaryCharge;
    // In the order of SpeciesName.
    constexpr std::array<Species, 6> kNamed{{{kElectronMass, -kUnit},
                                             {kElectronMass, kUnit},
                                             {kProtonMass, kUnit},
                                             {kProtonMass, -kUnit},
                                             {kAlphaMass, 2 * kUnit},
                                             {kMuonMass, -kUnit}}};
    if (settings.mass && settings.charge) return {*settings.mass, *settings.charge};
    return kNamed.at(static_cast<std::size_t>(settings.species));
}

/// Such as "electron", or "particle" for a species that is given by its mass and charge.
inline std::string speciesNameOf(const SourceSettings& settings) {
    return settings.mass ? "particle" : sourceKeys().nameOf("species", settings.species);
}

/// A source's own name, or else such as "electrons".
inline std::string sourceNameOf(const SourceSettings& settings) {
    return settings.name.empty() ? speciesNameOf(settings) + "s" : settings.name;
}

}  // namespace gyro
