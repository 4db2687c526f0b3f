#include "sim/matter/model_limits.hpp"

#include <fmt/ranges.h>

#include <set>

#include "sim/matter/matter.hpp"
#include "sim/matter/own_lines.hpp"
#include "sim/matter/process/ionisation.hpp"

namespace gyro {
namespace {

using Problems = std::set<std::string>;

/// Whether a hadron has more than a 2% chance to react in a region, by the geometric cross section above the
/// Coulomb barrier.
bool meetsNuclei(const Projectile& hadron, double energy, const Material& material, double thickness) {
    constexpr double kCoulombMevMetres = 1.44e-15, kNucleonRadius = 1.2e-15;
    const double range = energy / (2 * collisionLossOf(material, hadron, energy));
    double rate = 0;
    for (const Constituent& element : material.elements) {
        const double radius = kNucleonRadius * (std::cbrt(element.atomicMass() / kAtomicMass) +
                                                std::cbrt(hadron.mass * kElectronMass / kAtomicMass) - 1);
        const double barrier = 1e6 / kElectronRestEv * kCoulombMevMetres * element.z * hadron.charge / radius;
        rate += material.atomDensityOf(element) * kPi * square(radius) *
                std::clamp(1 - barrier / energy, 0.0, 1.0);
    }
    return rate * std::min(thickness, range) > 0.02;
}

void checkHeavy(Problems& problems, const Projectile& species, double lowestEv, double highestEv,
                const Material& material, double thickness) {
    const bool isMuon = species.mass < 250;
    if (lowestEv / species.mass < 0.99e6 * kElectronMass / kProtonMass)
        problems.insert("a heavy particle's energy loss is rough below the speed of a proton of 1 MeV");
    if (std::fabs(species.charge) > 2.5F)
        problems.insert(
            "an ion that is heavier than helium loses energy as an alpha would, times its charge squared, "
            "which is rough");
    if (isMuon && highestEv > 50e9)
        problems.insert("a muon's radiative loss, which matters above 50 GeV, is missing");
    if (isMuon) return;
    if (species.charge < 0) problems.insert("a negative hadron does not annihilate and is not captured");
    if (meetsNuclei(species, highestEv / kElectronRestEv, material, thickness))
        problems.insert(
            "more than 2% of the heavy particles would have a nuclear reaction, and there are none");
}

void checkSourceInMatter(Problems& problems, const Population& source, const Material& material,
                         double thickness, double cutoff) {
    const std::optional<Projectile> species = projectileOf(source.species);
    // Only a field gives particles at rest their energy.
    if (!species || source.count == 0 || source.fastest == 0) return;
    const double lowest = source.lowestEnergy() / kElectronVolt;
    const double highest = source.highestEnergy() / kElectronVolt;
    if (species->kind == ParticleKind::Photon && highest < kBluestLightEv) {
        problems.insert("light flies straight through, as there are no optics");
        return;
    }
    if (source.highestEnergy() < cutoff * (1 - 1e-6) && !material.isGas())
        problems.insert("a source lies below emission.cutoff, so its particles stop where they enter");
    if (species->kind == ParticleKind::Heavy)
        return checkHeavy(problems, *species, lowest, highest, material, thickness);
    if (species->kind != ParticleKind::Photon && lowest < 9.99e3)
        problems.insert("energy loss below 10 keV is rough");
    if (highest > 10.01e9)
        problems.insert("the Landau-Pomeranchuk-Migdal effect, which matters above 10 GeV, is missing");
}

}  // namespace

Words warningsOfMatter(const std::vector<RegionSettings>& regions, std::span<const Population* const> sources,
                       bool follows, double cutoff) {
    Problems problems;
    for (const RegionSettings& region : regions) {
        if (follows && region.isMedium() && !region.hasMaterial() &&
            std::ranges::max(lineEnergiesOf(region)) > kBluestLightEv)
            problems.insert(
                "the X-rays of a region with a rate fly straight to the detectors, as light does");
        if (!region.hasMaterial()) continue;
        const Material material = materialOf(region);
        const double thickness = solidOf(region).thickness();
        for (const Population* source : sources) {
            checkSourceInMatter(problems, *source, material, thickness, cutoff);
            const bool isLight = source->species.mass < 2 * kElectronMass;
            // A radiation length is at least 6 g/cm².
            if (!follows && isLight && source->count > 0 && source->highestEnergy() > 100e6 * kElectronVolt &&
                thickness * material.density > 60)
                problems.insert(
                    "there are no showers without emission.follow, so most of the energy leaves as photons");
        }
    }
    if (problems.empty()) return {};
    return {fmt::format("in this matter, {}.", fmt::join(problems, "; "))};
}

}  // namespace gyro
