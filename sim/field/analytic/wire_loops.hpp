#pragma once

#include "sim/field/field_source.hpp"

namespace gyro {

/// Biot and Savart's law for each straight segment. A segment adds nothing on its own line.
struct SumWire {
    const Vec3d* corners;
    std::size_t count;
    double strength;  ///< μ₀I/(4π), in T m.
    FieldPass pass;

    GYRO_HOST_DEVICE Vec3d at(Vec3d x) const {
        Vec3d sum;
        Vec3d from = x - corners[0];
        double fromLength = length(from);
        for (std::size_t corner = 1; corner < count; ++corner) {
            const Vec3d to = x - corners[corner];
            const double toLength = length(to);
            const Vec3d along = corners[corner] - corners[corner - 1];
            const Vec3d normal = cross(along, from);
            const double lengths = fromLength * toLength;
            // Both are |from||to| + from·to. Beside the segment, the first would cancel.
            const double overlap = dot(from, to);
            const double spread = overlap > 0 ? lengths + overlap : dot(normal, normal) / (lengths - overlap);
            if (spread > 1e-27 * dot(along, along))
                sum += normal * ((fromLength + toLength) / (lengths * spread));
            from = to;
            fromLength = toLength;
        }
        return sum * strength;
    }

    GYRO_HOST_DEVICE void operator()(std::size_t i) const { pass.putMagnetic(i, at(pass.points[i])); }
};

GYRO_HOST_DEVICE double distanceToWire(const Vec3d* corners, std::size_t count, Vec3d x) {
    double nearest2 = kInfinity;
    for (std::size_t corner = 1; corner < count; ++corner) {
        const Vec3d along = corners[corner] - corners[corner - 1];
        const Vec3d offset = x - corners[corner - 1];
        const double share = dot(offset, along) / dot(along, along);
        const Vec3d miss = offset - along * (share > 0 ? (share < 1 ? share : 1) : 0);
        nearest2 = dot(miss, miss) < nearest2 ? dot(miss, miss) : nearest2;
    }
    return std::sqrt(nearest2);
}

/// A step covers only a part of the distance to the wire.
struct LimitStepsByWire {
    const Vec3d* corners;
    std::size_t count;
    StepLimits limits;

    GYRO_HOST_DEVICE void operator()(std::size_t slot) const {
        const Motion motion = limits.motionOf(slot);
        if (motion.span == 0) return;
        const double distance = distanceToWire(corners, count, motion.x);
        if (distance > 0)
            limits.limit(slot,
                         timeToCover(limits.maxTurn / 2 * distance, length(motion.v), length(motion.a)));
    }
};

}  // namespace gyro
