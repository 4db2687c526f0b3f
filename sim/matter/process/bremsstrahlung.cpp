#include "sim/matter/process/bremsstrahlung.hpp"

#include <algorithm>

#include "sim/matter/process/chebyshev.hpp"

namespace gyro {
namespace {

/// A positron's radiative loss over an electron's: Kim et al. (Phys. Rev. A 33 (1986) 3002), as Salvat fits
/// it.
double positronFactor(int z, double energy) {
    const double t = std::log1p(1e6 * energy / square(z));
    double exponent = 0;
    for (const double term :
         {-1.8080e-6, 7.0568e-5, -1.0595e-3, 7.7446e-3, -3.1516e-2, 6.1274e-2, -1.2359e-1})
        exponent = (exponent + term) * t;
    return -std::expm1(exponent);
}

}  // namespace

/// Bethe and Heitler's form with a screened logarithm, times a factor that is fitted to the tables of Seltzer
/// and Berger (At. Data Nucl. Data Tables 35 (1986) 345).
double scaledBremsstrahlung(int z, double energy, double share) {
    constexpr std::array kFit{0.5458,  0.1124,  -0.0216, 0.2149,  -0.4787, 0.0306,  -0.1050, 0.3338,  -0.0218,
                              0.3059,  0.0607,  -0.0051, -0.1640, -0.0421, -0.0052, 0.0185,  -0.0098, 0.0015,
                              -0.1406, 0.3619,  0.0130,  0.5473,  -0.1859, 0.0372,  -0.8087, -0.2891, -0.0656,
                              0.3493,  0.0489,  0.0007,  0.0359,  0.1409,  0.0361,  0.0064,  -0.0006, 0.0316,
                              -0.0346, -0.0391, -0.0291, -0.0305, -0.0121, 0.0531,  0.1191,  0.1343,  -0.0218,
                              -0.1314, -0.1180, 0.0144,  0.0726,  0.0244,  -0.0399, -0.0167, 0.0118,  0.0167};
    const double left = energy * (1 - share);
    const double momenta = std::sqrt(energy * (energy + 2)) + std::sqrt(left * (left + 2));
    const double leastTransfer = share * energy * ((energy + left + 2) / momenta - 1);
    const double logarithm =
        std::log1p(1 / (std::hypot(1, 1 / momenta) * std::hypot(leastTransfer, std::cbrt(z) / 183)));
    const double y = (left + 1) / (energy + 1);
    return (1 + y * y - 2 * y / 3) * logarithm * (1 + energy / (z * (energy + 1))) *
           std::exp(chebyshevFit<3>(
               kFit, {3, 6, 3},
               {fitVariableOf(z), 2 / (1 + std::pow(energy, -0.4)) - 1, 1 - 2 * std::sqrt(1 - share)}));
}

void addBremsstrahlung(ChargedRates& rates, std::vector<float>& spectra, const Material& material,
                       const Projectile& projectile, float energy, double softest) {
    constexpr double kMillibarn = 1e-31, kWidth = 1.0 / (ChargedTables::kSpectrumNodes - 1);
    std::array<double, ChargedTables::kSpectrumNodes> spectrum{};  // k dΣ/dk
    for (const Constituent& element : material.elements) {
        const double scale =
            material.atomDensityOf(element) * square(element.z) * kMillibarn /
            projectile.betaSquared(energy) *
            (projectile.kind == ParticleKind::Positron ? positronFactor(element.z, energy) : 1);
        // The fall at the very tip is too narrow for these nodes.
        for (double share = 0; double& value : spectrum) {
            value += scale * scaledBremsstrahlung(element.z, energy, std::min(share, 0.98));
            share += kWidth;
        }
    }

    double rate = 0;
    double softLoss = 0;
    for (std::size_t node = 0; node + 1 < spectrum.size(); ++node) {
        const double low = static_cast<double>(node) * kWidth;
        const double cut = std::clamp(softest / energy, low, low + kWidth);
        const double slope = (spectrum[node + 1] - spectrum[node]) / kWidth;
        softLoss += energy * (cut - low) * (spectrum[node] + slope * (cut - low) / 2);
        rate +=
            (spectrum[node] - slope * low) * std::log((low + kWidth) / cut) + slope * (low + kWidth - cut);
    }
    rates.bremsstrahlung = static_cast<float>(rate);
    rates.radiative = static_cast<float>(softLoss);
    rates.stopping += rates.radiative;
    for (const double peak = std::ranges::max(spectrum); const double value : spectrum)
        spectra.push_back(static_cast<float>(value / peak));
}

}  // namespace gyro
