// The loops that turn a flow into a picture, on either back end.

#pragma once

#include "sim/flow/flow_fields.hpp"
#include "sim/live/vertex.hpp"
#include "sim/scene/view_settings.hpp"

namespace gyro {

/// One texel of the volume that the renderer draws.
struct alignas(4) Voxel {
    std::uint8_t value;   ///< The chosen quantity, as a place on its colour scale.
    std::uint8_t vortex;  ///< Q, on a scale that is 1/2 at zero.
    std::uint8_t solid;   ///< 1/2 on the obstacle's surface, and more inside.
    std::uint8_t speed;
};

struct EncodeVoxel {
    FlowFields fields;
    Solid surface;      ///< Of a smooth obstacle, in cells.
    SolidCells around;  ///< Only its box is used: the cells near the obstacle.
    Int3 size;
    int stride;  ///< Cells to a voxel.
    FlowQuantity quantity;
    float low, perRange, perQ, perSpeed;
    Voxel* voxels;

    GYRO_HOST_DEVICE void operator()(Int3 place) const {
        const Int3 cell = place * stride;
        const Node node = fields.motion(cell);
        const Vec3<Vec3f> gradient = fields.velocityGradient(cell);
        const float speed = sqrtf(squaredLength(node.vector));
        float value = quantity == FlowQuantity::Pressure ? node.scalar : speed;
        if (quantity == FlowQuantity::Current) value = fields.magnetism(cell).scalar;
        if (quantity == FlowQuantity::Vorticity)
            value = size.z == 1 ? curlOf(gradient).z : sqrtf(squaredLength(curlOf(gradient)));
        const float q = qCriterionOf(gradient) * perQ;
        const float root = sqrtf(fabsf(q));
        voxels[(std::int64_t{place.z} * size.y + place.y) * size.x + place.x] = {
            toByte((value - low) * perRange), toByte(0.5F + copysignf(0.5F * root / (1 + root), q)),
            toByte(solidityOf(cell)), toByte(speed * perSpeed)};
    }

    GYRO_HOST_DEVICE float solidityOf(Int3 cell) const {
        if (!GridLayout{around.size, {}}.isInterior(cell - around.low)) return 0;
        if (surface.half.x > 0) {
            const Vec3d p = surface.toBody(vecCast<double>(cell) + Vec3d{0.5, 0.5, 0.5});
            const Vec3d& half = surface.half;
            double outside = surface.shape == Shape::Box
                                 ? std::fmax(std::fabs(p.x) - half.x, std::fabs(p.y) - half.y)
                                 : length({p.x, p.y, surface.shape == Shape::Sphere ? p.z : 0}) - half.x;
            outside = std::fmax(outside, std::fabs(p.z) - half.z);
            return static_cast<float>(0.52 - outside / (4 * stride));
        }
        // A mesh's staircase is smoothed over the neighbours.
        float share = fields.kinds(cell) == CellKind::Solid ? 0.3F : 0;
        for (int i = 0; i < 27; ++i) {
            const Int3 other = cell + Int3{i % 3 - 1, i / 3 % 3 - 1, size.z > 1 ? i / 9 - 1 : 0};
            if (fields.kinds.layout.isInterior(other) && fields.kinds(other) == CellKind::Solid)
                share += 0.7F / 27;
        }
        return share;
    }
};

/// A tracer is drawn as a spark, from blue at rest to white at speed.
struct EncodeTracer {
    FlowFields fields;
    const Vec3d* places;
    Vec3d corner;
    double cellSize;  ///< Both as the vertices have them.
    float perSpeed;
    Vertex* vertices;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        Vec3d place = places[i];
        const bool inside = fields.wrap(place);
        const float pace =
            inside ? sqrtf(squaredLength(FlowFields::interpolate(fields.motion, place))) * perSpeed : 0;
        vertices[i] = {vecCast<float>(corner + place * cellSize), toByte(0.5F + 0.6F * pace),
                       toByte(0.7F + 0.35F * pace), 255, static_cast<std::uint8_t>(inside ? 120 : 0)};
    }
};

}  // namespace gyro
