#pragma once

#include "sim/geometry/volume.hpp"
#include "sim/particles/source.hpp"

namespace gyro {

/// A piece of a particle's path, as the cubic that has the velocities of both ends. Its parameter runs from 0
/// to 1.
struct PathPiece {
    Start from, to;
    Vec3d firstSlope, lastSlope;  ///< dx/ds.

    /// `h` is negative in a run that goes backward.
    GYRO_HOST_DEVICE static PathPiece curved(const Start& from, const Start& to, double h) {
        return {from, to, velocityOf(from.u) * h, velocityOf(to.u) * h};
    }
    GYRO_HOST_DEVICE static PathPiece straight(const Start& from, const Start& to) {
        return {from, to, to.x - from.x, to.x - from.x};
    }

    GYRO_HOST_DEVICE Vec3d positionAt(double s) const {
        if (s == 1) return to.x;  // So that the next piece starts on the same side of every surface.
        const Vec3d chord = to.x - from.x;
        return from.x +
               (chord + (firstSlope - chord) * square(1 - s) - (lastSlope - chord) * (s * (1 - s))) * s;
    }
    GYRO_HOST_DEVICE Vec3d slopeAt(double s) const {
        const Vec3d chord = to.x - from.x;
        return chord + (firstSlope - chord) * ((1 - s) * (1 - 3 * s)) +
               (lastSlope - chord) * (s * (3 * s - 2));
    }
    /// No point of it is farther than this from its start.
    GYRO_HOST_DEVICE double reach() const {
        const Vec3d chord = to.x - from.x;
        return 1.01 * (taxicabLength(chord) +
                       (taxicabLength(firstSlope - chord) + taxicabLength(lastSlope - chord)) / 4);
    }
};

/// Where `isPast`, which is false at `low` and true at `high`, becomes true.
template <typename Test>
GYRO_HOST_DEVICE double bisect(double low, double high, int halvings, Test isPast) {
    GYRO_KEEP_ROLLED
    for (int i = 0; i < halvings; ++i) {
        const double middle = (low + high) / 2;
        (isPast(middle) ? high : low) = middle;
    }
    return high;
}

/// A whole plane or a sphere.
struct Surface {
    Vec3d center, normal;
    double radius = 0;  ///< Zero for a plane.

    GYRO_HOST_DEVICE double gapTo(Vec3d x) const {
        return radius > 0 ? length(x - center) - radius : dot(x - center, normal);
    }
    GYRO_HOST_DEVICE bool isRising(const PathPiece& piece, double s) const {
        return dot(piece.slopeAt(s), radius > 0 ? piece.positionAt(s) - center : normal) > 0;
    }

    /// Calls `visit(s)` for each crossing in turn, while that returns true. A piece that ends on the surface
    /// has crossed it, and one that starts within `slack` of it has not.
    template <typename Visit>
    GYRO_HOST_DEVICE void forEachCrossing(const PathPiece& piece, double slack, Visit visit) const {
        double low = 0;
        double before = gapTo(piece.from.x);
        if (std::fabs(before) > piece.reach()) return;
        if (std::fabs(before) <= slack) before = 0;
        // Each half is split where it turns, so that a graze which goes in and out again is found.
        GYRO_KEEP_ROLLED
        for (int part = 0; part < 4; ++part) {
            double high = part < 2 ? 0.5 : 1;
            if (part % 2 == 0) {
                const bool risesAtEnd = isRising(piece, high);
                if (isRising(piece, low) == risesAtEnd) continue;
                high = bisect(low, high, 30, [&](double s) { return isRising(piece, s) == risesAtEnd; });
            }
            const double after = gapTo(piece.positionAt(high));
            const double side = before > 0 ? 1 : -1;
            if (before != 0 && side * after <= 0 && !visit(bisect(low, high, 52, [&](double s) {
                    return side * gapTo(piece.positionAt(s)) <= 0;
                })))
                return;
            low = high;
            before = before == 0 && std::fabs(after) <= slack ? 0 : after;
        }
    }
};

}  // namespace gyro
