#include "sim/matter/process/ionisation.hpp"

#include "sim/matter/process/chebyshev.hpp"

namespace gyro {
namespace {

/// Sternheimer and Peierls's x0 and x1.
std::pair<double, double> densityEffectLimits(double c, double excitationEv, bool gas) {
    if (!gas && excitationEv < 100) return {c < 3.681 ? 0.2 : 0.326 * c - 1, 2};
    if (!gas) return {c < 5.215 ? 0.2 : 0.326 * c - 1.5, 3};
    double x0 = 1.6;
    for (const double step : {10.0, 10.5, 11.0, 11.5}) x0 += c >= step ? 0.1 : 0;
    return {c < 13.804 ? x0 : 0.326 * c - 2.5, c < 12.25 ? 4 : 5};
}

/// Phys. Rev. B 3 (1971) 3681. `u2` is (βγ)².
double densityEffect(const Material& material, double u2) {
    // A gas keeps the constants that it has at 1 atm, or if that density is not known, at 1 kg/m³.
    const bool isUsuallyGas = material.usualDensity > 0 && material.usualDensity < 50;
    const double compression =
        material.isGas() ? material.density / (isUsuallyGas ? material.usualDensity : 1) : 1;
    const double plasmaEv = 28.816 * std::sqrt(material.electronDensity() / compression * kAtomicMass / 1000);
    const double excitationEv = material.excitation / kElectronVolt;
    const double c = 1 + 2 * std::log(excitationEv / plasmaEv);
    const auto [x0, x1] = densityEffectLimits(c, excitationEv, material.isGas());

    constexpr double kTwiceLn10 = 2 * std::numbers::ln10;
    const double x = std::log10(u2 * compression) / 2;
    if (x < x0) return 0;
    return kTwiceLn10 * x - c + (c - kTwiceLn10 * x0) * std::pow(std::max(0.0, (x1 - x) / (x1 - x0)), 3);
}

/// The bracket of Berger and Seltzer's formula (ICRU Report 37).
double lightStoppingNumber(double tau, double excitation, bool isPositron) {
    constexpr double kLn2 = std::numbers::ln2;
    const double beta2 = tau * (tau + 2) / square(tau + 1);
    const double y = 1 / (tau + 2);
    const double closeCollisions = isPositron
                                       ? 2 * kLn2 - beta2 / 12 * (23 + y * (14 + y * (10 + 4 * y)))
                                       : 1 - beta2 + (tau * tau / 8 - (2 * tau + 1) * kLn2) / square(tau + 1);
    return std::log(tau * tau * (tau + 2) / 2 / square(excitation)) + closeCollisions;
}

/// The bracket of Bethe's formula. The shell, Barkas and Bloch terms and the capture of electrons are one
/// factor, which is fitted to ICRU Report 49's protons and alphas in 28 materials.
double heavyStoppingNumber(const Projectile& projectile, double energy, double excitation) {
    constexpr std::array kProtons{-1.6786, -1.9737, -0.3003, -0.0233, 1.0363, 1.2652,
                                  -0.5619, -0.5480, -0.2271, -0.2561, 0.1861, 0.0025};
    constexpr std::array kAlphas{-1.6855, -1.2532, 0.9048, 0.4595, 0.4411, -0.4809,
                                 -2.4758, -0.9709, 0.1256, 0.4849, 0.8040, 0.0635};
    const double tau = energy / projectile.mass;
    const double u2 = tau * (tau + 2);
    const double x = 2 * u2 / excitation;
    const double slowness = 1 / (1 + std::sqrt(x));
    const double correction =
        slowness * chebyshevFit<2>(std::fabs(projectile.charge) < 1.5F ? kProtons : kAlphas, {3, 4},
                                   {std::log(excitation * kElectronRestEv / 130) / 2, 2 * slowness - 1});
    const double recoil = std::log(1 + (2 * (tau + 1) + 1 / projectile.mass) / projectile.mass);
    return 2 * (std::log1p(x) - u2 / (1 + u2)) * std::exp(correction) -
           recoil * (1 - slowness) * u2 / (1 + u2);
}

}  // namespace

double collisionScaleOf(const Material& material) {
    return kTwoPi * square(kElectronRadius) * material.electronDensity();
}

double collisionLossOf(const Material& material, const Projectile& projectile, double energy) {
    const double excitation = material.excitation / kElectronVolt / kElectronRestEv;
    const double tau = energy / projectile.mass;
    const double u2 = tau * (tau + 2);
    const double effect = densityEffect(material, u2);
    const double number =
        projectile.kind == ParticleKind::Heavy
            ? heavyStoppingNumber(projectile, energy, excitation) - effect
            : std::max(
                  lightStoppingNumber(tau, excitation, projectile.kind == ParticleKind::Positron) - effect,
                  0.1);
    return collisionScaleOf(material) * square(projectile.charge) * (1 + u2) / u2 * number;
}

void addIonisation(ChargedRates& rates, const Material& material, const Projectile& projectile,
                   float energy) {
    constexpr int kPieces = 48;
    const double scale =
        collisionScaleOf(material) * square(projectile.charge) / projectile.betaSquared(energy);
    const double most = largestLoss(projectile, energy);
    const double least = std::min<double>(rates.hardLoss, most);
    const double ratio = std::pow(most / least, 1.0 / kPieces);
    double rate = 0;
    double hardLoss = 0;
    double low = least;
    for (int piece = 0; piece < kPieces; ++piece, low *= ratio) {
        const double shape = knockOnShape(projectile, energy, static_cast<float>(low * std::sqrt(ratio)));
        rate += scale * shape * (1 - 1 / ratio) / low;
        hardLoss += scale * shape * std::log(ratio);
    }
    rates.hardLoss = static_cast<float>(least);
    rates.knockOn = static_cast<float>(rate);
    rates.stopping += static_cast<float>(collisionLossOf(material, projectile, energy) - hardLoss);
    rates.straggling += static_cast<float>(scale * least);
}

}  // namespace gyro
