#pragma once

#include "sim/geometry/volume.hpp"

namespace gyro {

/// A rectangle or a disc, which is a solid with no thickness, or the surface of a sphere.
struct Screen {
    /// One that lies on another, or on the face of an electrode, is crossed too: this share of a path later.
    static constexpr double kTie = 1e-7;

    Solid solid;
    bool absorbs = true;

    /// Whether a point of its plane or sphere lies within its rim.
    GYRO_HOST_DEVICE bool covers(Vec3d x) const {
        const Vec3d p = solid.toBody(x);
        if (solid.shape == Shape::Box)
            return std::fabs(p.x) <= solid.half.x && std::fabs(p.y) <= solid.half.y;
        return solid.shape == Shape::Sphere || length({p.x, p.y, 0}) <= solid.half.x;
    }

    /// Calls `visit(distance)` for each crossing of a straight path. The sides of its two ends decide, so a
    /// path in several pieces crosses once.
    template <typename Visit>
    GYRO_HOST_DEVICE void forEachCrossing(Vec3d from, Vec3d heading, double reach, Visit visit) const {
        const Vec3d start = from - solid.center;
        const Vec3d end = from + heading * reach - solid.center;
        if (solid.shape != Shape::Sphere) {
            const double before = dot(start, solid.rotation.z);
            const double after = dot(end, solid.rotation.z);
            if ((before > 0) == (after > 0)) return;
            const double distance = reach * before / (before - after);
            if (covers(from + heading * distance)) visit(distance);
            return;
        }
        const bool startsInside = dot(start, start) < square(solid.half.x);
        const bool endsInside = dot(end, end) < square(solid.half.x);
        if (startsInside && endsInside) return;
        Span span;
        span.keepBall(start, heading, solid.half.x);
        if (startsInside == endsInside && !(0 < span.enter && span.enter < span.leave && span.leave < reach))
            return;
        GYRO_KEEP_ROLLED
        for (int face = startsInside ? 1 : 0; face < (endsInside ? 1 : 2); ++face)
            visit(std::fmin(std::fmax(face == 0 ? span.enter : span.leave, 0.0), reach));
    }
};

/// Screens in a device's memory.
struct Screens {
    const Screen* items = nullptr;
    int count = 0;

    /// The distance to the first that absorbs; infinite if there is none within `reach`.
    GYRO_HOST_DEVICE double distanceToAbsorber(Vec3d from, Vec3d heading, double reach) const {
        double nearest = kInfinity;
        for (int i = 0; i < count; ++i) {
            if (items[i].absorbs)
                items[i].forEachCrossing(from, heading, reach,
                                         [&](double distance) { nearest = std::fmin(nearest, distance); });
        }
        return nearest;
    }

    /// Calls `visit(screen, distance)` for each crossing up to `stop`, of a path that would go on to `reach`.
    template <typename Visit>
    GYRO_HOST_DEVICE void forEachCrossing(Vec3d from, Vec3d heading, double reach, double stop,
                                          Visit visit) const {
        for (int i = 0; i < count; ++i) {
            items[i].forEachCrossing(from, heading, reach, [&](double distance) {
                if (distance <= stop * (1 + Screen::kTie)) visit(i, distance);
            });
        }
    }
};

}  // namespace gyro
