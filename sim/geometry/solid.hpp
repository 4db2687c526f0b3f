#pragma once

#include "sim/base/constants.hpp"
#include "sim/base/rotation.hpp"

namespace gyro {

enum class Shape : std::uint8_t { Box, Sphere, Cylinder, Tube, Mesh };

/// The part of a line that lies inside something, as distances along it.
struct Span {
    static constexpr double kParallel = 1e-300;  ///< A smaller heading counts as none.

    /// A point that is this near to a surface is on it. A grazing line could never close a smaller gap, as
    /// rounding would swallow each move.
    double slack = 0;
    double enter = -kInfinity, leave = kInfinity;

    GYRO_HOST_DEVICE bool isEmpty() const { return !(enter < leave); }

    /// Keeps the part where |position + t heading| <= half.
    GYRO_HOST_DEVICE void keepSlab(double position, double heading, double half) {
        if (std::fabs(heading) < kParallel)
            return keep(std::fabs(position) <= half ? -kInfinity : kInfinity, kInfinity);
        const double ahead = std::copysign(half, heading);
        const double pace = over(1, heading);
        const auto distanceOver = [&](double gap) { return std::fabs(gap) > slack ? gap * pace : 0; };
        keep(distanceOver(-ahead - position), distanceOver(ahead - position));
    }

    /// The same for vectors. It works from the line's nearest point, so a small, far ball loses no digits.
    GYRO_HOST_DEVICE void keepBall(Vec3d position, Vec3d heading, double radius) {
        const double speed2 = dot(heading, heading);
        if (speed2 < kParallel) return keepSlab(length(position), 0, radius);
        const double nearest = over(-dot(position, heading), speed2);
        const Vec3d miss = position + heading * nearest;
        const double half = std::sqrt(over(std::fmax(0.0, radius * radius - dot(miss, miss)), speed2));
        const bool isOnIt = std::fabs(length(position) - radius) <= slack;
        keep(isOnIt && nearest > 0 ? 0 : nearest - half, isOnIt && nearest <= 0 ? 0 : nearest + half);
    }

    GYRO_HOST_DEVICE void keep(double from, double to) {
        enter = from > enter ? from : enter;
        leave = to < leave ? to : leave;
    }
};

/// How far a point is outside a box along the axes, at least; negative inside.
GYRO_HOST_DEVICE double gapToBox(Vec3d point, Vec3d center, Vec3d half) {
    double gap = -kInfinity;
    for (int a = 0; a < 3; ++a) {
        const double own = std::fabs(point[a] - center[a]) - half[a];
        gap = own > gap ? own : gap;
    }
    return gap;
}

/// A box, a sphere, a cylinder or a tube, placed in the world. A mesh is a Volume, which has its box here.
struct Solid {
    Vec3d center;
    Vec3d half;  ///< Half of its extent along each of its own axes.
    Rotation rotation;
    Shape shape = Shape::Box;
    double bore = 0;  ///< A tube's inner radius.

    GYRO_HOST_DEVICE Vec3d toBody(Vec3d point) const { return rotation.toBody(point - center); }

    /// The least of its extents, or the wall of a tube.
    GYRO_HOST_DEVICE double thickness() const {
        return std::fmin(shape == Shape::Tube ? half.x - bore : 2 * std::fmin(half.x, half.y), 2 * half.z);
    }

    /// How far outside `point` is at least; negative inside.
    GYRO_HOST_DEVICE double gapTo(Vec3d point) const {
        if (shape == Shape::Sphere) return length(point - center) - half.x;
        const Vec3d p = toBody(point);
        if (shape == Shape::Box) return gapToBox(p, {}, half);
        const double pastEnds = std::fabs(p.z) - half.z;
        const double radius = length({p.x, p.y, 0});
        return std::fmax(shape == Shape::Tube ? std::fmax(radius - half.x, bore - radius) : radius - half.x,
                         pastEnds);
    }

    /// The shortest way from the solid to `point`; zero inside. A tube counts as filled.
    GYRO_HOST_DEVICE Vec3d wayOutTo(Vec3d point) const {
        const Vec3d p = toBody(point);
        const auto past = [](double at, double end) {
            return at > end ? at - end : (at < -end ? at + end : 0);
        };
        if (shape == Shape::Box)
            return rotation.toWorld({past(p.x, half.x), past(p.y, half.y), past(p.z, half.z)});
        const Vec3d round{p.x, p.y, shape == Shape::Sphere ? p.z : 0};
        const double radius2 = dot(round, round);
        const Vec3d way = radius2 > square(half.x) ? round * (1 - overRoot(half.x, radius2)) : Vec3d{};
        return rotation.toWorld({way.x, way.y, shape == Shape::Sphere ? way.z : past(p.z, half.z)});
    }

    /// The distance to the nearest edge or rim. For a sphere, which has none, it is that to the centre.
    GYRO_HOST_DEVICE double distanceToEdge(Vec3d point) const {
        if (shape == Shape::Sphere) return length(point - center);
        const Vec3d p = toBody(point);
        const Vec3d gaps = Vec3d{std::fabs(p.x), std::fabs(p.y), std::fabs(p.z)} - half;
        if (shape != Shape::Box) {
            const double radius = length({p.x, p.y, 0});
            const double toInner = shape == Shape::Tube ? std::fabs(radius - bore) : kInfinity;
            return length({std::fmin(std::fabs(radius - half.x), toInner), 0, gaps.z});
        }
        // The nearest edge runs along the axis on which the point is deepest inside.
        return std::sqrt(std::fmax(
            0.0, dot(gaps, gaps) - square(std::fmin(std::fmin(gaps.x, gaps.y), std::fmin(gaps.z, 0.0)))));
    }

    /// Where the line through `point` along the unit vector `direction` is inside. A tube counts as filled.
    GYRO_HOST_DEVICE Span crossing(Vec3d point, Vec3d direction, double slack = 0) const {
        const Vec3d p = toBody(point);
        const Vec3d d = rotation.toBody(direction);
        Span span{slack};
        if (shape == Shape::Box) {
            span.keepSlab(p.x, d.x, half.x);
            span.keepSlab(p.y, d.y, half.y);
        } else {
            const double depth = shape == Shape::Sphere ? 1 : 0;
            span.keepBall({p.x, p.y, p.z * depth}, {d.x, d.y, d.z * depth}, half.x);
        }
        if (shape != Shape::Sphere) span.keepSlab(p.z, d.z, half.z);
        return span;
    }

    /// Half of its extent along each of the world's axes.
    Vec3d reach() const {
        Vec3d extent = half;
        for (int a = 0; a < 3 && shape != Shape::Sphere; ++a) {
            const double x = rotation.x[a] * half.x;
            const double y = rotation.y[a] * half.y;
            extent[a] = std::fabs(rotation.z[a] * half.z) +
                        (shape == Shape::Box ? std::fabs(x) + std::fabs(y) : std::hypot(x, y));
        }
        return extent;
    }

    bool operator==(const Solid&) const = default;
};

/// A box along the world's axes.
struct Bounds {
    Vec3d low{kInfinity, kInfinity, kInfinity}, high{-kInfinity, -kInfinity, -kInfinity};

    bool isEmpty() const { return low.x > high.x; }

    /// Grows to hold the box that reaches `reach` each way from `center`.
    void include(Vec3d center, Vec3d reach = {}) {
        for (int a = 0; a < 3; ++a) {
            low[a] = std::fmin(low[a], center[a] - reach[a]);
            high[a] = std::fmax(high[a], center[a] + reach[a]);
        }
    }

    /// False only if the segment cannot touch it.
    GYRO_HOST_DEVICE bool mayTouch(Vec3d from, Vec3d to) const {
        for (int a = 0; a < 3; ++a) {
            if ((from[a] < low[a] && to[a] < low[a]) || (from[a] > high[a] && to[a] > high[a])) return false;
        }
        return true;
    }
};

}  // namespace gyro
