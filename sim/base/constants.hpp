#pragma once

#include <limits>
#include <numbers>

namespace gyro {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kPi = std::numbers::pi;
inline constexpr double kTwoPi = 2 * kPi;

// SI units, CODATA 2018.
inline constexpr double kLightSpeed = 299'792'458.0;
inline constexpr double kElementaryCharge = 1.602176634e-19;
inline constexpr double kElectronMass = 9.1093837015e-31;
inline constexpr double kProtonMass = 1.67262192369e-27;
inline constexpr double kAlphaMass = 6.6446573357e-27;
inline constexpr double kMuonMass = 1.883531627e-28;
inline constexpr double kAtomicMass = 1.66053906660e-27;
inline constexpr double kElectronVolt = kElementaryCharge;
inline constexpr double kFineStructure = 7.2973525693e-3;
inline constexpr double kPlanck = 6.62607015e-34;
inline constexpr double kVacuumPermeability = 1.25663706212e-6;
/// 1/(4πε₀), in V m/C.
inline constexpr double kCoulombConstant = kVacuumPermeability * kLightSpeed * kLightSpeed / (4 * kPi);
/// A photon's energy in eV times its wavelength in metres.
inline constexpr double kElectronVoltMetres = kPlanck * kLightSpeed / kElectronVolt;
/// mc² in eV.
inline constexpr double kElectronRestEv = kElectronMass * kLightSpeed * kLightSpeed / kElectronVolt;

/// Photons up to this energy, in eV, count as light. Harder ones are X-rays.
inline constexpr double kBluestLightEv = 20;

// IAU 2012 and 2015.
inline constexpr double kAstronomicalUnit = 149'597'870'700.0;
inline constexpr double kParsec = kAstronomicalUnit * 648'000 / kPi;
inline constexpr double kYear = 365.25 * 86'400;

}  // namespace gyro
