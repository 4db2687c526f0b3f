#pragma once

#include "sim/particles/source_settings.hpp"

namespace gyro {

/// A kind of particle, in SI units.
struct Species {
    double mass = kElectronMass, charge = -kElementaryCharge;

    double restEnergy() const { return mass * kLightSpeed * kLightSpeed; }
};

inline Species speciesOf(const SourceSettings& settings) {
    if (settings.mass && settings.charge) return {*settings.mass, *settings.charge};
    if (settings.species == SpeciesName::Electron) return {};
    return {settings.species == SpeciesName::Proton ? kProtonMass : kElectronMass, kElementaryCharge};
}

}  // namespace gyro
