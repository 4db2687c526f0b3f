#pragma once

#include "sim/geometry/mesh_tree.hpp"

namespace gyro {

/// Any shape, as a loop reads it from a device's memory.
struct Volume {
    Solid solid;  ///< For a mesh, the box around it.
    MeshView mesh;

    /// The part of a ray that is inside, where it is inside first. Of a mesh, only the nearer end is found.
    GYRO_HOST_DEVICE Span nextCrossing(Vec3d point, Vec3d direction, double slack) const {
        Span span = solid.crossing(point, direction, slack);
        if (span.isEmpty() || span.leave <= slack) return span;
        if (mesh.nodes != nullptr) {
            const auto [nearest, isInside] = castOnMesh(point, direction, slack, kInfinity);
            return isInside ? Span{slack, -kInfinity, nearest} : Span{slack, nearest, kInfinity};
        }
        if (solid.shape != Shape::Tube) return span;
        const Vec3d p = solid.toBody(point);
        const Vec3d d = solid.rotation.toBody(direction);
        Span bore{slack};
        bore.keepBall({p.x, p.y, 0}, {d.x, d.y, 0}, solid.bore);
        if (bore.isEmpty()) return span;
        const bool hasWallBeforeBore = bore.enter > slack && bore.enter > span.enter;
        span.keep(hasWallBeforeBore ? -kInfinity : bore.leave, hasWallBeforeBore ? bore.enter : kInfinity);
        return span;
    }

    /// False only if the ray meets no surface within `reach`. For a mesh, that is far quicker to tell.
    GYRO_HOST_DEVICE bool mayMeet(Vec3d point, Vec3d direction, double reach) const {
        if (std::fabs(solid.gapTo(point)) > reach && (mesh.nodes == nullptr || solid.gapTo(point) > 0))
            return false;
        return mesh.nodes == nullptr ||
               castOnMesh(point, direction, -1e-6 * reach - 2 * meshSlack(), reach).nearest < kInfinity;
    }

    /// Its surface is no nearer than this.
    GYRO_HOST_DEVICE double clearanceAt(Vec3d point) const {
        const double gap = solid.gapTo(point);
        if (mesh.nodes == nullptr || gap > 0) return std::fabs(gap);
        return mesh.clearanceAt(solid.toBody(point) / longest()) * longest();
    }

private:
    GYRO_HOST_DEVICE double longest() const {
        return 2 * std::fmax(solid.half.x, std::fmax(solid.half.y, solid.half.z));
    }
    GYRO_HOST_DEVICE double meshSlack() const { return 1e-11 * longest(); }

    GYRO_HOST_DEVICE MeshView::Hits castOnMesh(Vec3d point, Vec3d direction, double from, double to) const {
        const double scale = longest();
        const MeshView::Hits hits = mesh.cast(solid.toBody(point) / scale, solid.rotation.toBody(direction),
                                              (from + meshSlack()) / scale, to / scale);
        return {hits.nearest * scale, hits.isOdd};
    }
};

/// The start of a ray, as far as one region or none holds.
struct Stretch {
    int region = -1;
    double length = kInfinity;
};

GYRO_HOST_DEVICE double taxicabLength(Vec3d v) {
    return std::fabs(v.x) + std::fabs(v.y) + std::fabs(v.z);
}

/// A surface that is nearer than this, the rounding of the coordinates, counts as passed.
GYRO_HOST_DEVICE double slackAt(Vec3d point, const Solid& solid) {
    return 0x1p-50 * (taxicabLength(point) + taxicabLength(solid.center));
}

/// `regions` derive from Volume. Where they overlap, the later one holds. With `areConvex`, none may be a
/// tube or a mesh.
template <typename AnyRegion>
GYRO_HOST_DEVICE Stretch stretchThrough(const AnyRegion* regions, int count, Vec3d point, Vec3d direction,
                                        bool areConvex = false) {
    Stretch stretch;
    for (int r = count - 1; r >= 0; --r) {
        const Volume& volume = regions[r];
        const double slack = slackAt(point, volume.solid);
        const Span span = areConvex ? volume.solid.crossing(point, direction, slack)
                                    : volume.nextCrossing(point, direction, slack);
        if (span.isEmpty() || span.leave <= slack) continue;
        stretch.length = std::fmin(stretch.length, span.enter > slack ? span.enter : span.leave);
        if (span.enter > slack) continue;
        stretch.region = r;
        break;
    }
    return stretch;
}

}  // namespace gyro
