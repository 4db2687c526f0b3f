#pragma once

#include <map>
#include <memory>

#include "sim/compute/buffer.hpp"
#include "sim/geometry/volume_store.hpp"
#include "sim/matter/matter_view.hpp"
#include "sim/matter/media.hpp"
#include "sim/particles/species.hpp"

namespace gyro {

/// Empty for a species that the models of matter do not hold for.
std::optional<Projectile> projectileOf(const Species& species);

/// A scene's regions, in a device's memory.
class Matter {
public:
    /// It shares the maps of rates and the tables of `earlier`, where they still serve.
    Matter(Device& device, const std::vector<RegionSettings>& regions, const MatterNeeds& needs,
           const Matter* earlier = nullptr);

    MatterView view() const;

    const Media& media() const { return *media_; }
    /// Whether any region emits all along a path, as those with light or with a rate do.
    bool hasLight() const {
        return (processes_ &
                ~(bitOf(Process::Xray) | bitOf(Process::Bremsstrahlung) | bitOf(Process::Annihilation))) != 0;
    }

    /// The highest rate of any region that has no material, per metre.
    double highestRate(std::size_t region) const { return highestRates_.at(region); }

private:
    struct RateMap {
        Buffer<float> rates;
        Vec3d cells;
        double highest = 0;
    };

    static std::shared_ptr<const RateMap> readRateMap(Device& device, const std::string& file);

    std::map<std::string, std::shared_ptr<const RateMap>> maps_;
    std::shared_ptr<const Media> media_;
    std::uint32_t processes_ = 0;
    std::vector<double> highestRates_;
    Bounds bounds_;
    bool hasMatter_ = false;
    VolumeStore volumes_;
    Buffer<Region> regions_;
    Buffer<VolumeNode> tree_;
};

}  // namespace gyro
