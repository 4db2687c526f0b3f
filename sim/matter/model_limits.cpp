#include "sim/matter/model_limits.hpp"

#include <fmt/ranges.h>

#include <set>

#include "sim/matter/atomic_data.hpp"

namespace gyro {

Words warningsOfMatter(const std::vector<RegionSettings>& regions, std::span<const Population* const> sources,
                       bool scatters) {
    double lowest = kInfinity;  // Kinetic energies, in eV.
    double highest = 0;
    for (const Population* source : sources) {
        if (source->count == 0 || source->fastest == 0)
            continue;  // Only a field gives those at rest their energy.
        const double restEnergy = source->species.restEnergy() / kElectronVolt;
        lowest = std::min(lowest, kineticOf({source->slowest, 0, 0}) * restEnergy);
        highest = std::max(highest, kineticOf({source->fastest, 0, 0}) * restEnergy);
    }
    if (highest == 0) return {};

    constexpr int kFirstWithStrongMLines = 57;
    std::set<std::string> problems;
    for (const RegionSettings& region : regions) {
        if (!region.hasMaterial()) continue;
        const Material material = materialOf(region);
        const auto emits = [processes = processesOf(region, material)](Process process) {
            return (processes & bitOf(process)) != 0;
        };
        const double thickness = solidOf(region).thickness() / radiationLengthOf(material);
        const int heaviest = std::ranges::max(material.elements, {}, &Constituent::z).z;

        if (lowest < 9.99e3) problems.insert("energy loss below 10 keV is rough");
        if (highest > 1.001e9) problems.insert("energy loss above 1 GeV is rough");
        if (highest > 100e6 && thickness > 1)
            problems.insert("there are no showers, so most of the energy leaves as photons");
        if (scatters && thickness < 1e-3)
            problems.insert("scattering in under 0.001 radiation lengths is rough");
        if (scatters && highest < 1e6 && thickness >= 1e-3 && !material.isGas())
            problems.insert("backscatter is rough");
        if (emits(Process::Xray) && heaviest >= kFirstWithStrongMLines)
            problems.insert("M lines are missing");
        if (emits(Process::Bremsstrahlung) && lowest < 10e6)
            problems.insert("the shape of bremsstrahlung below 10 MeV is only a guide");
    }
    if (problems.empty()) return {};
    return {fmt::format("in this matter, {}.", fmt::join(problems, "; "))};
}

}  // namespace gyro
