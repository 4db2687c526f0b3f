// What matter does to an electron on average. `tau` is its kinetic energy over mc².

#pragma once

#include <cmath>

#include "sim/base/constants.hpp"
#include "sim/base/vec3.hpp"

namespace gyro {

/// Below this the formulas fail, and an electron spends the rest at a constant rate.
inline constexpr double kSlowest = 1000 / kElectronRestEv;

GYRO_HOST_DEVICE double betaSquared(double tau) {
    return tau * (tau + 2) / square(tau + 1);
}

/// Berger and Seltzer's collision loss (ICRU Report 37), with the density effect of Sternheimer and Peierls
/// (Phys. Rev. B 3 (1971) 3681).
struct CollisionLoss {
    double scale = 0;          ///< 2π r_e² times the density of electrons, in 1/m.
    double logExcitation = 0;  ///< ln(I/mc²).
    double c = 0, x0 = 0, x1 = 0;
    double shift = 0;  ///< Of x, for a gas that is not at 1 atm.

    GYRO_HOST_DEVICE double densityEffect(double tau) const {
        constexpr double kTwiceLn10 = 4.605170186;
        const double x = std::log(tau * (tau + 2)) / kTwiceLn10 + shift;
        if (x < x0) return 0;
        const double rest = std::fmax(0.0, (x1 - x) / (x1 - x0));
        return kTwiceLn10 * x - c + (c - kTwiceLn10 * x0) * rest * rest * rest;
    }

    /// In mc² a metre.
    GYRO_HOST_DEVICE double at(double tau, bool positron) const {
        constexpr double kLn2 = std::numbers::ln2;
        const double beta2 = betaSquared(tau);
        const double y = 1 / (tau + 2);
        const double closeCollisions =
            positron ? 2 * kLn2 - beta2 / 12 * (23 + y * (14 + y * (10 + 4 * y)))
                     : 1 - beta2 + (tau * tau / 8 - (2 * tau + 1) * kLn2) / square(tau + 1);
        const double logarithm = std::log(tau * tau * (tau + 2) / 2) - 2 * logExcitation;
        return scale / beta2 * std::fmax(logarithm + closeCollisions - densityEffect(tau), 0.1);
    }
};

/// One element's radiative loss: Bethe and Heitler's form, with a logarithm that is fitted to ESTAR.
struct RadiativeLoss {
    double scale = 0;  ///< 4 α r_e² Z (Z + 1) times the density of atoms, in 1/m.
    double offset = 0, screening = 0;

    /// In mc² a metre.
    GYRO_HOST_DEVICE double at(double tau) const {
        return scale * (tau + 1) * std::log(offset + 1 / (1 / (0.826 * tau) + screening));
    }
};

/// Highland's formula (Lynch and Dahl, NIM B58 (1991) 6) gives the variance of the angle in one plane as
/// scatteringStrength × highlandPath. Its logarithm needs the whole path, in radiation lengths, so a piece
/// adds the difference of highlandPath at its two ends.
GYRO_HOST_DEVICE double scatteringStrength(double tau) {
    return square(13.6e6 / kElectronRestEv * (tau + 1) / (tau * (tau + 2)));
}

GYRO_HOST_DEVICE double highlandPath(double path) {
    return path * square(1 + 0.038 * std::log(std::fmax(path, 1e-6)));
}

/// An inner shell's cross section for ionisation by electrons: the relativistic binary-encounter Bethe terms
/// of Kim, Santos and Parente (Phys. Rev. A 62 (2000) 052710), weighted by a fit to Bote and Salvat.
struct ShellIonisation {
    double binding = 0;            ///< Over mc².
    double dipole = 0, close = 0;  ///< The two terms' weights, in m².
    double orbital = 0;            ///< What the bound electron's motion adds to β².

    /// In m².
    GYRO_HOST_DEVICE double at(double tau) const {
        if (tau <= binding) return 0;
        const double u = tau / binding;
        const double beta2 = betaSquared(tau);
        const double recoil = square(1 + tau / 2);
        const double d = (std::log(tau * (tau + 2) / (2 * binding)) - beta2) * (1 - 1 / (u * u)) / 2;
        const double c = 1 - 1 / u - std::log(u) / (u + 1) * (1 + 2 * tau) / recoil +
                         binding * binding * (u - 1) / (2 * recoil);
        return std::fmax(0.0, (dipole * d + close * c) / (beta2 + orbital));
    }
};

inline constexpr double kBluestCherenkov = 400e-9, kReddestCherenkov = 700e-9;

/// Frank and Tamm's photons a metre, for a constant refractive index.
GYRO_HOST_DEVICE double cherenkovRate(double tau, double index) {
    constexpr double kMax = kTwoPi * kFineStructure * (1 / kBluestCherenkov - 1 / kReddestCherenkov);
    return kMax * std::fmax(0.0, 1 - 1 / (betaSquared(tau) * index * index));
}

/// Bremsstrahlung has dN/dy = (1 - y + 3y²/4) / y, with y the photon's share of the kinetic energy, from
/// this energy up. Those photons carry all of the radiative loss.
inline constexpr double kSoftestPhoton = 100 / kElectronRestEv;

GYRO_HOST_DEVICE double bremsstrahlungShape(double y) {
    return 1 - y + 0.75 * y * y;
}

/// In mc².
GYRO_HOST_DEVICE double meanBremsstrahlungPhoton(double tau) {
    const double y = kSoftestPhoton / tau;
    const double energy = 0.75 - y * (1 - y * (0.5 - 0.25 * y));
    const double number = -std::log(y) - 0.625 + y * (1 - 0.375 * y);
    return tau * energy / number;
}

}  // namespace gyro
