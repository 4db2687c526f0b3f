#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/matter/region_settings.hpp"

namespace gyro {

/// What makes a secondary. The numbers are those of `process` in secondaries.npy.
enum class Process : std::uint8_t {
    Xray = 0,
    Bremsstrahlung = 1,
    Air = 2,
    Scintillation = 3,
    Cherenkov = 4,
    Rate = 5,
    Annihilation = 6
};
inline constexpr int kProcesses = 7;

constexpr std::uint32_t bitOf(Process process) {
    return 1U << static_cast<unsigned>(process);
}

/// As in a region's `emits`.
std::string nameOf(Process process);
Words namesOf(std::uint32_t processes);

struct Constituent {
    int z = 0;
    double massFraction = 0;

    /// In kilograms.
    double atomicMass() const;
};

/// A region's matter, with its own keys applied. SI units.
struct Material {
    std::vector<Constituent> elements;
    double density = 0;
    double usualDensity = 0;  ///< For a gas, that at 1 atm.
    double excitation = 0;
    double refractiveIndex = 0;  ///< 0 if it is not known to be transparent.
    double lightYield = 0;       ///< Scintillation photons for each MeV.
    double decayTime = 0, peak = 420e-9;
    bool isAir = false;

    bool isGas() const { return density < 50; }
    /// In a cubic metre.
    double atomDensityOf(const Constituent& element) const {
        return density * element.massFraction / element.atomicMass();
    }
    double electronDensity() const;
};

/// Refuses an unknown name, with suggestions.
Material materialOf(const RegionSettings& region);

/// The bits of what the region emits. Refuses a process that the material does not have.
std::uint32_t processesOf(const RegionSettings& region, const Material& material);

/// The materials that have a short name, such as water and NaI:Tl.
std::vector<std::string> commonMaterials();
std::vector<std::string> nistCompounds();

}  // namespace gyro
