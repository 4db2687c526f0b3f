// The loops that turn a flow into a picture, on either back end.

#pragma once

#include "sim/flow/flow_fields.hpp"
#include "sim/live/vertex.hpp"
#include "sim/scene/view_settings.hpp"

namespace gyro {

/// One texel of the volume that the renderer draws.
struct alignas(8) Voxel {
    std::uint16_t value;  ///< The chosen quantity, as a place on its colour scale.
    std::uint16_t
        vortex;  ///< Q, on a scale that is 1/2 at zero. With eight bits, its surfaces would have terraces.
    std::uint16_t solid;  ///< 1/2 on the obstacle's surface, and more inside.
    std::uint16_t speed;
};

/// 0 to 1 as 0 to 65535.
GYRO_HOST_DEVICE std::uint16_t toWord(float share) {
    return static_cast<std::uint16_t>(65535 * (share > 0 ? fminf(share, 1) : 0));
}

struct EncodeVoxel {
    FlowFields fields;
    Solid surface;           ///< Of a smooth obstacle, in cells.
    Int3 nearLow, nearSize;  ///< The cells near a mesh.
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
        if (fields.kinds(cell) == CellKind::Solid && quantity == FlowQuantity::Pressure)
            value = pressureBeside(cell);
        const float root = sqrtf(fabsf(q));
        voxels[(std::int64_t{place.z} * size.y + place.y) * size.x + place.x] = {
            toWord((value - low) * perRange), toWord(0.5F + copysignf(0.5F * root / (1 + root), q)),
            toWord(solidityOf(cell)), toWord(speed * perSpeed)};
    }

    /// A solid cell takes its neighbours' pressure, or the blend between them would draw a ragged rim.
    GYRO_HOST_DEVICE float pressureBeside(Int3 cell) const {
        float sum = 0;
        float count = 0;
        for (int i = 0; i < 27; ++i) {
            const Int3 other = cell + Int3{i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
            if (!fields.kinds.layout.isInterior(other) || fields.kinds(other) == CellKind::Solid) continue;
            sum += fields.motion(other).scalar;
            ++count;
        }
        return sum / fmaxf(count, 1);
    }

    GYRO_HOST_DEVICE float solidityOf(Int3 cell) const {
        if (surface.half.x > 0) {
            const Vec3d p = surface.toBody(vecCast<double>(cell) + Vec3d{0.5, 0.5, 0.5});
            const Vec3d& half = surface.half;
            double outside = surface.shape == Shape::Box
                                 ? std::fmax(std::fabs(p.x) - half.x, std::fabs(p.y) - half.y)
                                 : length({p.x, p.y, surface.shape == Shape::Sphere ? p.z : 0}) - half.x;
            outside = std::fmax(outside, std::fabs(p.z) - half.z);
            // In three dimensions it falls off slowly, and so hides the ragged sheet of vorticity that hugs
            // the body.
            return static_cast<float>(
                0.5 - outside / std::fmax(4.0 * stride, size.z > 1 ? 1.2 * std::fmin(half.x, half.y) : 0));
        }
        if (!GridLayout{nearSize, {}}.isInterior(cell - nearLow)) return 0;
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

/// The pressure in the box around an obstacle. The cells inside its surface hold that of the fluid beside
/// them.
struct SamplePressure {
    Lattice lattice;
    Solid box;  ///< In cells.
    Int3 periodic;
    int side;
    float ambient, perExcess;  ///< From the density to the place on the colour scale.
    float* places;

    GYRO_HOST_DEVICE void operator()(Int3 sample) const {
        const Vec3d own = (vecCast<double>(sample) + Vec3d{0.5, 0.5, 0.5}) * (2.0 / side) - Vec3d{1, 1, 1};
        const Vec3d place = box.center + box.rotation.toWorld(scaled(own, box.half)) - Vec3d{0.5, 0.5, 0.5};
        float excess = 0;
        for (int corner = 0; corner < 8; ++corner) {
            Int3 cell;
            float weight = 1;
            for (int a = 0; a < 3; ++a) {
                const double nearest = std::floor(place[a]) + (corner >> a & 1);
                const int cells = lattice.layout.cells[a];
                cell[a] =
                    static_cast<int>(periodic[a] != 0 ? nearest - cells * std::floor(nearest / cells)
                                                      : std::fmax(0.0, std::fmin(nearest, cells - 1.0)));
                weight *= static_cast<float>(1 - std::fabs(place[a] - nearest));
            }
            excess += weight * lattice.excessAt(cell);
        }
        places[(sample.z * side + sample.y) * side + sample.x] = 0.5F + (excess - ambient) * perExcess;
    }
};

/// A tracer is drawn as a row of white sparks that trails behind it, and is longer and brighter the faster it
/// goes.
struct EncodeTracer {
    FlowFields fields;
    const Vec3d* places;
    std::size_t tail;
    double spacing;  ///< Of the sparks at the top speed, in cells.
    Vec3d corner;
    double cellSize;  ///< Both as the vertices have them.
    float perSpeed;
    Vertex* vertices;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        Vec3d place = places[i / tail];
        const bool inside = fields.wrap(place);
        const auto behind = static_cast<float>(i % tail);
        const Vec3f pace = inside ? FlowFields::interpolate(fields.motion, place) * perSpeed : Vec3f{};
        place += vecCast<double>(pace) * (-behind * spacing);
        vertices[i] = {vecCast<float>(corner + place * cellSize), 235, 240, 255,
                       toByte((0.5F - 0.03F * behind) * fminf(1, 2 * sqrtf(sqrtf(squaredLength(pace)))))};
    }
};

}  // namespace gyro
