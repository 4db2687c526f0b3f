// A bounding volume hierarchy over a list of volumes, of which the later one holds where they overlap.

#pragma once

#include <span>
#include <vector>

#include "sim/geometry/volume.hpp"

namespace gyro {

struct VolumeNode {
    Vec3d center, half;
    std::int32_t child = 0;  ///< The first of two. It is zero in a leaf.
    std::int32_t last = 0;   ///< The latest volume under it.
};

/// The first node is the root. It is empty for a few solids, which are quicker to try in turn.
std::vector<VolumeNode> volumeTreeOf(std::span<const Solid> solids);

/// `AnyRegion` derives from Volume.
template <typename AnyRegion>
struct VolumeTree {
    const VolumeNode* nodes;
    const AnyRegion* regions;

    /// As stretchThrough().
    GYRO_HOST_DEVICE Stretch stretchFrom(Vec3d point, Vec3d direction) const {
        const double slack = 0x1p-48 * taxicabLength(point);
        const auto crossing = [&](int region) {
            return regions[region].nextCrossing(point, direction, slackAt(point, regions[region].solid));
        };
        Stretch stretch;
        double latest = 0.5;
        search(
            latest,
            [&](const VolumeNode& node) {
                return gapToBox(point, node.center, node.half) <= slack ? -node.last : kInfinity;
            },
            [&](int region) {
                const Span span = crossing(region);
                if (span.isEmpty() || span.leave <= span.slack || span.enter > span.slack) return;
                stretch = {region, span.leave};
                latest = -region;
            });
        const Vec3d pace = reciprocal(direction);
        search(
            stretch.length,
            [&](const VolumeNode& node) {
                return node.last > stretch.region ? distanceToBox(point - node.center, pace, node.half)
                                                  : kInfinity;
            },
            [&](int region) {
                const Span span = crossing(region);
                if (!span.isEmpty() && span.leave > span.slack)
                    stretch.length = std::fmin(stretch.length, span.enter);
            });
        return stretch;
    }

    /// No surface of `region`, or of a later one, is nearer than this.
    GYRO_HOST_DEVICE double clearanceAt(Vec3d point, int region) const {
        double nearest = regions[region].clearanceAt(point);
        search(
            nearest,
            [&](const VolumeNode& node) {
                return node.last > region ? gapToBox(point, node.center, node.half) : kInfinity;
            },
            [&](int other) { nearest = std::fmin(nearest, regions[other].clearanceAt(point)); });
        return nearest;
    }

    /// Whether a box overlaps that of any volume.
    GYRO_HOST_DEVICE bool overlaps(Vec3d center, Vec3d half) const {
        double unfound = 1;
        search(
            unfound,
            [&](const VolumeNode& node) {
                return gapToBox(center, node.center, half + node.half) <= 0 ? 0 : kInfinity;
            },
            [&](int /*region*/) { unfound = 0; });
        return unfound == 0;
    }

private:
    /// Visits the volumes whose boxes measure less than `best`, the least first. `visit` may lower `best`.
    template <typename Measure, typename Visit>
    GYRO_HOST_DEVICE void search(const double& best, Measure measure, Visit visit) const {
        // NOLINTNEXTLINE(modernize-avoid-c-arrays): std::array has no device functions.
        int stack[20] = {0};
        for (int depth = 1; depth > 0;) {
            const VolumeNode& node = nodes[stack[--depth]];
            if (node.child == 0) {
                if (measure(node) < best) visit(node.last);
                continue;
            }
            const double first = measure(nodes[node.child]);
            const double second = measure(nodes[node.child + 1]);
            const int nearer = first <= second ? 0 : 1;
            if ((nearer == 0 ? second : first) < best) stack[depth++] = node.child + 1 - nearer;
            if ((nearer == 0 ? first : second) < best) stack[depth++] = node.child + nearer;
        }
    }

    /// `pace` is the reciprocal of the ray's direction.
    GYRO_HOST_DEVICE static double distanceToBox(Vec3d offset, Vec3d pace, Vec3d half) {
        Span span{0, 0, kInfinity};
        for (int a = 0; a < 3; ++a) {
            const double ahead = std::copysign(half[a], pace[a]);
            span.keep((-ahead - offset[a]) * pace[a], (ahead - offset[a]) * pace[a]);
        }
        return span.enter <= span.leave ? span.enter : kInfinity;
    }
};

}  // namespace gyro
