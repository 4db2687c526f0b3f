// The regions and their matter, as the loops read them from a device's memory.

#pragma once

#include "sim/geometry/volume_tree.hpp"
#include "sim/matter/medium.hpp"

namespace gyro {

/// Rates in equal cells that fill a box, with z running fastest.
struct VoxelRates {
    const float* rates = nullptr;
    Vec3d cells;

    GYRO_HOST_DEVICE double cellOf(double position, double half, int axis) const {
        return std::fmax(
            0.0, std::fmin(std::floor((position + half) / (2 * half) * cells[axis]), cells[axis] - 1));
    }

    /// `point` is in the box's own frame.
    GYRO_HOST_DEVICE double at(Vec3d point, Vec3d half) const {
        double index = 0;
        for (int a = 0; a < 3; ++a) index = index * cells[a] + cellOf(point[a], half[a], a);
        return rates[static_cast<std::size_t>(index)];
    }

    /// The distance to the next face between cells that is farther than `slack`.
    GYRO_HOST_DEVICE double toNextFace(Vec3d point, Vec3d heading, Vec3d half, double slack) const {
        double nearest = kInfinity;
        for (int a = 0; a < 3; ++a) {
            if (heading[a] == 0) continue;
            const double pitch = 2 * half[a] / cells[a];
            const double face = (cellOf(point[a], half[a], a) + (heading[a] > 0 ? 1 : 0)) * pitch - half[a];
            const double gap = heading[a] > 0 ? face - point[a] : point[a] - face;
            nearest = std::fmin(nearest,
                                (gap > slack ? gap : std::fmax(gap + pitch, slack)) / std::fabs(heading[a]));
        }
        return nearest;
    }
};

struct Region : Volume {
    VoxelRates voxels;
    Medium medium;
    int pulseSlot = -1;  ///< Its number among the regions that keep pulse heights.
    Vec3d reach{};       ///< Solid::reach().
};

struct MatterView {
    const Region* regions = nullptr;
    const VolumeNode* tree = nullptr;  ///< Null for a few regions.
    const LineChoice* lines = nullptr;
    int regionCount = 0;
    Bounds bounds;
    /// False where the regions are few, convex and have only rates. A GPU has leaner kernels for that case.
    bool hasMatter = true;

    GYRO_HOST_DEVICE Stretch stretchFrom(Vec3d point, Vec3d direction) const {
        return hasMatter ? anyStretchFrom(point, direction) : convexStretchFrom(point, direction);
    }
    /// Only where `hasMatter` is false.
    GYRO_HOST_DEVICE Stretch convexStretchFrom(Vec3d point, Vec3d direction) const {
        return withinVoxel(stretchThrough(regions, regionCount, point, direction, true), point, direction);
    }

    /// A particle in `region` stays in it for at least this distance.
    GYRO_SELDOM double clearanceAt(Vec3d point, int region) const {
        if (tree != nullptr) return VolumeTree<Region>{tree, regions}.clearanceAt(point, region);
        double nearest = kInfinity;
        for (int other = region; other < regionCount; ++other) {
            const double own = regions[other].clearanceAt(point);
            nearest = own < nearest ? own : nearest;
        }
        return nearest;
    }

    /// False only if the segment stays clear of the box around each region.
    GYRO_HOST_DEVICE bool isNearAnyRegion(Vec3d from, Vec3d to) const {
        const Vec3d middle = (from + to) * 0.5;
        const double rounding = 1e-12 * taxicabLength(middle);
        Vec3d half = (to - from) * 0.500001;
        for (int a = 0; a < 3; ++a) half[a] = std::fabs(half[a]) + rounding;
        if (tree != nullptr) return VolumeTree<Region>{tree, regions}.overlaps(middle, half);
        for (int region = 0; region < regionCount; ++region) {
            if (gapToBox(middle, regions[region].solid.center, half + regions[region].reach) <= 0)
                return true;
        }
        return false;
    }

    GYRO_HOST_DEVICE bool isMatter(int region) const {
        return hasMatter && region >= 0 && regions[region].medium.isMatter();
    }

private:
    GYRO_SELDOM Stretch anyStretchFrom(Vec3d point, Vec3d direction) const {
        return withinVoxel(tree != nullptr ? VolumeTree<Region>{tree, regions}.stretchFrom(point, direction)
                                           : stretchThrough(regions, regionCount, point, direction),
                           point, direction);
    }

    GYRO_HOST_DEVICE Stretch withinVoxel(Stretch stretch, Vec3d point, Vec3d direction) const {
        if (stretch.region < 0 || regions[stretch.region].voxels.rates == nullptr) return stretch;
        const Region& region = regions[stretch.region];
        const Solid& solid = region.solid;
        const double slack = slackAt(point, solid) + 0x1p-50 * taxicabLength(solid.half);
        stretch.length = std::fmin(
            stretch.length, region.voxels.toNextFace(solid.toBody(point), solid.rotation.toBody(direction),
                                                     solid.half, slack));
        return stretch;
    }
};

}  // namespace gyro
