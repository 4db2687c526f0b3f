#pragma once

#include <array>

#include "sim/particles/kinematics.hpp"
#include "sim/particles/source_settings.hpp"

namespace gyro {

/// A photon moves as a neutral particle of this mass, which no result can tell from zero. So all that is
/// written for particles with a mass holds for it too.
inline constexpr double kPhotonMass = 0x1p-60 * kElectronMass;

/// A kind of particle, in SI units.
struct Species {
    double mass = kElectronMass, charge = -kElementaryCharge;

    double restEnergy() const { return mass * kLightSpeed * kLightSpeed; }

    bool isPhoton() const { return mass == kPhotonMass && charge == 0; }
    /// Turns u into what files hold, which for a photon is its momentum over the electron's mc.
    double momentumInFiles() const { return isPhoton() ? mass / kElectronMass : 1; }

    bool operator==(const Species&) const = default;
};

inline Species speciesOf(const SourceSettings& settings) {
    constexpr double kUnit = kElementaryCharge;
    // In the order of SpeciesName.
    constexpr std::array<Species, 7> kNamed{{{kElectronMass, -kUnit},
                                             {kElectronMass, kUnit},
                                             {kProtonMass, kUnit},
                                             {kProtonMass, -kUnit},
                                             {kAlphaMass, 2 * kUnit},
                                             {kMuonMass, -kUnit},
                                             {kPhotonMass, 0}}};
    if (settings.mass && settings.charge) return {*settings.mass, *settings.charge};
    return kNamed.at(static_cast<std::size_t>(settings.species));
}

/// A source's kinetic energy in joules, whether it is given as such or as a rigidity.
inline double energyOf(const SourceSettings& settings) {
    if (!settings.rigidity) return settings.energy;
    const Species species = speciesOf(settings);
    return kineticOf({*settings.rigidity * species.charge / species.restEnergy(), 0, 0}) *
           species.restEnergy();
}

/// The number by which the Particle Data Group knows a species; 0 for one that is given by its mass and
/// charge.
inline std::int32_t pdgCodeOf(const SourceSettings& settings) {
    constexpr std::array<std::int32_t, 7> kCodes{11, -11, 2212, -2212, 1'000'020'040, 13, 22};
    return settings.mass ? 0 : kCodes.at(static_cast<std::size_t>(settings.species));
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
