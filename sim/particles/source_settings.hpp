#pragma once

#include "sim/base/constants.hpp"
#include "sim/schema/keys.hpp"

namespace gyro {

enum class SpeciesName : std::uint8_t { Electron, Positron, Proton, Antiproton, Alpha, Muon, Photon };
enum class SourceColour : std::uint8_t { Cyan, Orange, Green, Magenta, Yellow, Violet, Red, White };
enum class SourceShape : std::uint8_t { Point, Beam, Ball, Box };
enum class Spectrum : std::uint8_t { Single, PowerLaw, Thermal };

/// Where and how one species of particles starts, and when its particles end.
struct SourceSettings {
    std::string name;
    std::optional<SourceColour> colour;
    SpeciesName species = SpeciesName::Electron;
    std::optional<double> mass, charge;
    std::int64_t count = 10'000;
    double energy = 1e6 * kElectronVolt;
    std::optional<double> rigidity;
    Spectrum spectrum = Spectrum::Single;
    double energyMax = 1e8 * kElectronVolt;
    double energyIndex = 2;
    SourceShape source = SourceShape::Point;
    Vec3d position;
    Vec3d direction{1, 0, 0};
    double width = 0;
    double spread = 0;
    std::optional<double> pitch;
    double radius = 1;
    Vec3d size{1, 1, 1};
    std::string file, fileSpecies;
    bool recycle = false;
    std::optional<double> bounds, lifetime, release;

    bool hasPitch() const { return pitch && file.empty(); }

    bool operator==(const SourceSettings&) const = default;
};

const Keys<SourceSettings>& sourceKeys();

}  // namespace gyro
