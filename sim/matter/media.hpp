#pragma once

#include <map>
#include <memory>

#include "sim/compute/buffer.hpp"
#include "sim/matter/collisions.hpp"
#include "sim/matter/process/relaxation.hpp"

namespace gyro {

/// All that the tables of matter depend on, besides the regions.
struct MatterNeeds {
    TransportRules rules;
    std::vector<Projectile> species;  ///< Of the sources, each once.

    bool operator==(const MatterNeeds&) const = default;
};

/// What fills each region, with its tables in a device's memory. Regions of one material share them.
class Media {
public:
    Media(Device& device, const std::vector<RegionSettings>& regions, MatterNeeds needs);

    /// Whether it serves these too, as it does after a region was moved.
    bool suits(const std::vector<RegionSettings>& regions, const MatterNeeds& needs) const;

    const Medium& mediumOf(std::size_t region) const { return media_.at(region); }
    const LineChoice* choices() const { return choices_.data(); }
    /// Every line that any region can emit, once. A record's `line` is a place in this list.
    const std::vector<SpectralLine>& lines() const { return lines_; }
    /// The M lines come after all others, so that those keep the numbers that they have in stored results.
    std::size_t firstMLine() const { return firstMLine_; }
    /// A heavy species' place among the heavy ones.
    int heavyTablesOf(const Projectile& species) const;

private:
    class Builder;

    std::vector<RegionSettings> contents_;
    MatterNeeds needs_;
    std::vector<Medium> media_;
    std::vector<SpectralLine> lines_;
    std::size_t firstMLine_ = 0;
    Buffer<LineChoice> choices_;
    std::vector<std::shared_ptr<const void>> tables_;
};

}  // namespace gyro
