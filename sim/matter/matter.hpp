#pragma once

#include <map>
#include <memory>

#include "sim/compute/buffer.hpp"
#include "sim/geometry/volume_store.hpp"
#include "sim/matter/atomic_data.hpp"
#include "sim/matter/matter_view.hpp"

namespace gyro {

/// A scene's regions, in a device's memory.
class Matter {
public:
    /// Maps of rates that `earlier` has read are not read again.
    Matter(Device& device, const std::vector<RegionSettings>& regions, const Matter* earlier = nullptr);

    MatterView view() const;

    /// Every line that any region can emit, once. A record's `line` is a place in this list.
    const std::vector<SpectralLine>& lines() const { return lines_; }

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
    std::vector<SpectralLine> lines_;
    std::vector<double> highestRates_;
    Bounds bounds_;
    bool hasMatter_ = false;
    VolumeStore volumes_;
    Buffer<Region> regions_;
    Buffer<RadiativeLoss> elements_;
    Buffer<GlowingShell> shells_;
    Buffer<LineChoice> choices_;
};

}  // namespace gyro
