// The flow as others see it: velocity, pressure and field at the cells' centres, in the flow's own units.

#pragma once

#include "sim/field/field_source.hpp"
#include "sim/flow/surface.hpp"

namespace gyro {

/// A vector and a scalar: velocity and pressure, or magnetic field and current.
struct alignas(16) Node {
    Vec3f vector;
    float scalar = 0;
};

/// Both grids have a ghost layer at least, which holds what lies beyond each face. So differences and
/// interpolation need no tests.
struct FlowFields {
    GridView<Node> motion;
    GridView<Node> magnetism;  ///< Its data are null where there is no field.
    GridView<CellKind> kinds;
    Int3 periodic;
    float cellSize = 1;

    GYRO_HOST_DEVICE Int3 cells() const { return motion.layout.cells; }

    /// Row a is the derivative along axis a.
    GYRO_HOST_DEVICE Vec3<Vec3f> velocityGradient(Int3 cell) const {
        const Node* here = &motion(cell);
        const auto along = [&](std::int64_t step) {
            return (here[step].vector - here[-step].vector) * (0.5F / cellSize);
        };
        return {along(1), along(motion.layout.pitch), along(motion.layout.plane)};
    }

    /// Brings a place, in cells from the low corner, into the box. False if it lies beyond a wall.
    GYRO_HOST_DEVICE bool wrap(Vec3d& place) const {
        for (int a = 0; a < 3; ++a) {
            const double side = cells()[a];
            if (periodic[a] != 0) place[a] -= side * std::floor(place[a] / side);
            if (!(place[a] >= 0 && place[a] <= side)) return false;
        }
        return true;
    }

    /// Trilinear, at a place that wrap() has accepted.
    GYRO_HOST_DEVICE static Vec3f interpolate(const GridView<Node>& grid, Vec3d place) {
        Int3 low;
        Vec3f share;
        for (int a = 0; a < 3; ++a) {
            low[a] = static_cast<int>(std::floor(place[a] - 0.5));
            share[a] = static_cast<float>(place[a] - 0.5 - low[a]);
        }
        const Node* corner = &grid(low);
        const auto mix = [](Vec3f from, Vec3f to, float by) { return from + (to - from) * by; };
        const auto alongX = [&](std::int64_t row) {
            return mix(corner[row].vector, corner[row + 1].vector, share.x);
        };
        const auto alongY = [&](std::int64_t plane) {
            return mix(alongX(plane), alongX(plane + grid.layout.pitch), share.y);
        };
        return mix(alongY(0), alongY(grid.layout.plane), share.z);
    }
};

GYRO_HOST_DEVICE Vec3f curlOf(const Vec3<Vec3f>& gradient) {
    return {gradient.y.z - gradient.z.y, gradient.z.x - gradient.x.z, gradient.x.y - gradient.y.x};
}

/// Positive where rotation outweighs strain: in the core of a vortex (Hunt, Wray and Moin 1988).
GYRO_HOST_DEVICE float qCriterionOf(const Vec3<Vec3f>& g) {
    return -0.5F * (g.x.x * g.x.x + g.y.y * g.y.y + g.z.z * g.z.z) -
           (g.x.y * g.y.x + g.y.z * g.z.y + g.z.x * g.x.z);
}

GYRO_HOST_DEVICE float squaredLength(Vec3f v) {
    return v.x * v.x + v.y * v.y + v.z * v.z;
}

/// The flow's part of the particles' field, in SI units. It is periodic where the flow is, and zero beyond a
/// wall.
struct CarriedField {
    FlowFields fields;
    Vec3d corner;
    double cellsPerMetre = 0, tesla = 0, metresPerSecond = 0;

    GYRO_HOST_DEVICE Vec3d sample(const GridView<Node>& grid, Vec3d x) const {
        Vec3d place = (x - corner) * cellsPerMetre;
        return fields.wrap(place) ? vecCast<double>(FlowFields::interpolate(grid, place)) : Vec3d{};
    }

    GYRO_HOST_DEVICE Vec3d magneticAt(Vec3d x) const { return sample(fields.magnetism, x) * tesla; }
};

/// Puts the flow's B, and its E = -u × B. A conductor drags all of B along, so this comes after the other
/// sources.
struct AddCarriedField {
    CarriedField carried;
    FieldPass pass;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        const Vec3d x = pass.points[i];
        pass.putMagnetic(i, carried.magneticAt(x));
        if (pass.electric != nullptr)
            pass.putElectric(i, cross(pass.magnetic[i], carried.sample(carried.fields.motion, x)) *
                                    carried.metresPerSecond);
    }
};

}  // namespace gyro
