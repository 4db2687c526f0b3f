#pragma once

#include "sim/field/electrodes/electrode_settings.hpp"
#include "sim/matter/resolution.hpp"
#include "sim/schema/keys.hpp"

namespace gyro {

/// A solid that emits at a given rate, is made of a material, is an electrode, or is a hole in others.
struct RegionSettings : PlacedShape, Resolution {
    std::string name;

    std::optional<double> voltage;
    std::string scale;

    double rate = 0;
    std::string file;
    std::optional<Words> lines, strengths;

    std::string material;
    std::optional<Words> emits;
    std::optional<double> density, excitation, refractiveIndex, lightYield, decayTime, peak;
    bool pulseHeight = false;
    bool operator==(const RegionSettings&) const = default;

    bool isHole() const { return lowerCase(trim(material)) == "vacuum"; }
    bool hasMaterial() const { return !material.empty() && !isHole(); }
    bool keepsPulses() const { return pulseHeight && hasMaterial(); }
    /// False for a hole, and for an electrode that only stops particles.
    bool isMedium() const { return hasMaterial() || (!isHole() && !voltage); }
};

const Keys<RegionSettings>& regionKeys();

Bounds boundsOf(const std::vector<RegionSettings>& regions);

/// The regions as the electrodes see them; empty if none has a voltage.
std::vector<Conductor> conductorsOf(const std::vector<RegionSettings>& regions);

/// What may be wrong with the regions' meshes.
Words warningsOfMeshes(const std::vector<RegionSettings>& regions);

/// A region's own name, or else "region 3".
std::string regionName(const std::vector<RegionSettings>& regions, std::size_t index);

}  // namespace gyro
