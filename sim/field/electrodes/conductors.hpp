#pragma once

#include "sim/field/electrodes/electrode_settings.hpp"
#include "sim/geometry/volume_store.hpp"

namespace gyro {

struct ConductorVolume : Volume {
    int electrode = -1;  ///< Its number among the regions that have a voltage.
    bool stopsParticles = false;
};

/// A scene's regions, as the loops look for electrodes among them.
struct ConductorsView {
    const ConductorVolume* regions = nullptr;
    int count = 0;

    /// Calls `visit(region, from, to)` for each stretch of a ray, while that returns true. `region` is null
    /// outside all electrodes.
    template <typename Visit>
    GYRO_HOST_DEVICE void walk(Vec3d point, Vec3d direction, double reach, Visit visit) const {
        for (double done = 0; done < reach;) {
            const Stretch stretch = stretchThrough(regions, count, point, direction);
            const bool isElectrode = stretch.region >= 0 && regions[stretch.region].electrode >= 0;
            if (!visit(isElectrode ? regions + stretch.region : nullptr, done, done + stretch.length) ||
                !(stretch.length > 0))
                return;
            done += stretch.length;
            point += direction * stretch.length;
        }
    }

    /// False only if a ray meets no surface within `reach`.
    GYRO_HOST_DEVICE bool mayMeet(Vec3d point, Vec3d direction, double reach) const {
        for (int r = 0; r < count; ++r) {
            if (regions[r].mayMeet(point, direction, reach)) return true;
        }
        return false;
    }

    /// The distance to the first electrode on a ray, or to the first that stops particles. It is infinite if
    /// there is none within `reach`.
    GYRO_HOST_DEVICE double distanceToElectrode(Vec3d point, Vec3d direction, double reach,
                                                bool mustStop) const {
        double distance = kInfinity;
        walk(point, direction, reach, [&](const ConductorVolume* region, double from, double /*to*/) {
            if (region != nullptr && (region->stopsParticles || !mustStop)) distance = from;
            return distance == kInfinity;
        });
        return distance;
    }
};

/// Holds them in a device's memory.
class Conductors {
public:
    Conductors() = default;
    Conductors(Device& device, std::span<const Conductor> conductors) {
        std::vector<ConductorVolume> placed;
        placed.reserve(conductors.size());
        for (int electrodes = 0; const Conductor& conductor : conductors)
            placed.push_back({volumes_.place(device, conductor.shape), conductor.voltage ? electrodes++ : -1,
                              conductor.stopsParticles});
        regions_ = Buffer<ConductorVolume>(device, placed);
    }

    ConductorsView view() const { return {regions_.data(), static_cast<int>(regions_.size())}; }

private:
    VolumeStore volumes_;
    Buffer<ConductorVolume> regions_;
};

}  // namespace gyro
