#include "sim/matter/tables.hpp"

#include <algorithm>

#include "sim/matter/process/relaxation.hpp"

namespace gyro {
namespace {

/// The least loss of a hard collision. Softer ones must be small beside the energy, and near enough to
/// Rutherford's 1/W².
float hardLossOf(const Medium& medium, const Projectile& projectile, const TransportRules& rules,
                 float energy) {
    if (!rules.losesEnergy) return kEndless;
    float loss = 0.03F * energy;
    if (projectile.kind == ParticleKind::Heavy)
        loss = std::min(loss, largestLoss(projectile, energy) / (8 * projectile.betaSquared(energy)));
    return std::max(medium.softestLoss, rules.follows ? std::min(loss, rules.cutoff) : loss);
}

/// The photons' energy is a part of the collision loss, so it leaves the soft one.
void addImpactLines(ChargedRates& rates, std::span<const ImpactShell> shells, float energy) {
    for (const auto& [shell, meanPhoton] : shells) {
        const float rate = shell.weight * crossSectionOf(shell.ionisation, energy);
        rates.xray += rate;
        rates.stopping -= rate * static_cast<float>(meanPhoton);
    }
}

std::vector<float> photonEnergiesOf(const Material& material) {
    using Grid = OctaveGrid<-13, 21, 4>;
    std::vector<float> energies(Grid::kNodes);
    for (int node = 0; float& energy : energies) energy = Grid::valueAt(node++);
    for (const Constituent& element : material.elements) {
        for (int shell = 0; shell < kInnerShells; ++shell) {
            const float edge = ionisationOf(element.z, shell).binding;
            if (edge > Grid::valueAt(0))
                energies.insert(energies.end(), {edge * (1 - 1e-6F), edge * (1 + 1e-6F)});
        }
    }
    std::ranges::sort(energies);
    energies.erase(std::ranges::unique(energies).begin(), energies.end());
    return energies;
}

}  // namespace

ChargedData chargedDataOf(const Material& material, const Medium& medium, const Projectile& projectile,
                          const TransportRules& rules, std::span<const ImpactShell> shells) {
    const bool isLight = projectile.kind != ParticleKind::Heavy;
    // A loss that is neither taken nor seen needs no events.
    const double softestPhoton =
        rules.losesEnergy || medium.emits(Process::Bremsstrahlung) ? rules.softestPhoton() : kInfinity;
    ChargedData data;
    for (int node = 0; node < ChargedGrid::kNodes; ++node) {
        const float energy = ChargedGrid::valueAt(node);
        ChargedRates& rates = data.rates.emplace_back();
        rates.hardLoss = hardLossOf(medium, projectile, rules, energy);
        addIonisation(rates, material, projectile, energy);
        if (!rules.losesEnergy) rates.straggling = 0;
        if (isLight) addBremsstrahlung(rates, data.spectra, material, projectile, energy, softestPhoton);
        if (isLight) addImpactLines(rates, shells, energy);
        if (projectile.kind == ParticleKind::Positron && rules.losesEnergy)
            rates.annihilation =
                static_cast<float>(annihilationCrossSection(energy) * material.electronDensity());
        if (rules.scatters)
            addElastic(rates, data.scattering, data.tails, material, projectile, energy,
                       collisionLossOf(material, projectile, energy));
    }
    // An electron's loss falls as 1/T, which halves the range that is left.
    data.lastStopping =
        static_cast<float>((isLight ? 2 : 1) * collisionLossOf(material, projectile, kSlowest));
    return data;
}

PhotonData photonDataOf(const Material& material) {
    PhotonData data;
    for (const float energy : photonEnergiesOf(material)) {
        const auto sum = [&](double (*crossSection)(int, double)) {
            double rate = 0;
            for (const Constituent& element : material.elements)
                rate += material.atomDensityOf(element) * crossSection(element.z, energy);
            return rate;
        };
        const double absorption = sum(photoelectricCrossSection);
        data.rates.push_back(
            {energy, static_cast<float>(absorption), static_cast<float>(sum(comptonCrossSection)),
             static_cast<float>(sum(rayleighCrossSection)), static_cast<float>(sum(pairCrossSection))});
        for (double share = 0; const Constituent& element : material.elements) {
            const double own =
                material.atomDensityOf(element) * photoelectricCrossSection(element.z, energy) / absorption;
            for (int shell = 0; shell < kInnerShells; ++shell)
                data.shellShares.push_back(
                    static_cast<float>(share += own * shellShareOf(element.z, shell, energy)));
        }
    }
    return data;
}

}  // namespace gyro
