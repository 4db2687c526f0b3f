// From the moments to the fields, and to sums over them. On a GPU a thread takes a strip of cells along y, so
// that neighbouring threads read neighbouring values, and on a CPU a row. The strips are added in a fixed
// order.

#pragma once

#include "sim/flow/flow_fields.hpp"

namespace gyro {

/// Sums over the fluid, and greatest values, in the flow's own units.
struct FlowSums {
    double kinetic = 0, magnetic = 0, dissipation = 0, excess = 0;
    float pressure = 0, pressure2 = 0, vorticity2 = 0, absoluteQ = 0, current2 = 0;
    float fastest2 = 0, maxVorticity2 = 0, maxCurrent2 = 0, maxDivergence = 0, maxExcess = 0;

    GYRO_HOST_DEVICE void merge(const FlowSums& other) {
        kinetic += other.kinetic;
        magnetic += other.magnetic;
        dissipation += other.dissipation;
        excess += other.excess;
        pressure += other.pressure;
        pressure2 += other.pressure2;
        vorticity2 += other.vorticity2;
        absoluteQ += other.absoluteQ;
        current2 += other.current2;
        raise(fastest2, other.fastest2);
        raise(maxVorticity2, other.maxVorticity2);
        raise(maxCurrent2, other.maxCurrent2);
        raise(maxDivergence, other.maxDivergence);
        raise(maxExcess, other.maxExcess);
    }

    GYRO_HOST_DEVICE static void raise(float& max, float value) { max = value > max ? value : max; }
};

struct Strips {
    Int3 cells;
    Int3 size;  ///< Of one.
    FlowSums* sums = nullptr;

    GYRO_HOST_DEVICE Int3 count() const {
        return {(cells.x + size.x - 1) / size.x, (cells.y + size.y - 1) / size.y, cells.z};
    }

    template <typename Visit>
    GYRO_HOST_DEVICE void forEachCellOf(Int3 strip, const Visit& visit) const {
        const Int3 first = scaled(strip, size);
        traverse({first.x + size.x, first.y + size.y < cells.y ? first.y + size.y : cells.y, first.z + 1},
                 first, {1, 1, 1}, visit);
    }
    GYRO_HOST_DEVICE FlowSums& sumsOf(Int3 strip) const {
        return sums[(std::int64_t{strip.z} * count().y + strip.y) * count().x + strip.x];
    }
};

template <bool Magnetic>
struct ObserveStrip {
    Lattice lattice;
    Fluid fluid;
    FlowFields fields;
    Strips strips;
    Vec3f wallField;
    float perSpeed;           ///< One over U in lattice units.
    ObstacleMotion obstacle;  ///< In the slab's cells, and in U.

    GYRO_FLATTEN GYRO_HOST_DEVICE void operator()(Int3 strip) const {
        FlowSums sums;
        strips.forEachCellOf(strip, [&](Int3 cell) {
            if (fields.kinds(cell) != CellKind::Solid) {
                observe(cell, sums);
            } else {
                fields.motion(cell) = {obstacle.velocityAt(
                    vecCast<float>(vecCast<double>(cell) + Vec3d{0.5, 0.5, 0.5} - obstacle.center))};
                if constexpr (Magnetic) fields.magnetism(cell) = {wallField};
            }
        });
        strips.sumsOf(strip) = sums;
    }

    GYRO_HOST_DEVICE void observe(Int3 cell, FlowSums& sums) const {
        const CellState<float, Magnetic> state = lattice.get<Magnetic>(cell);
        const Vec3f u = Vec3f{state.velocity(0, fluid, 0.5F), state.velocity(1, fluid, 0.5F),
                              state.velocity(2, fluid, 0.5F)} *
                        perSpeed;
        const float pressure = state.excess * perSpeed * perSpeed / 3;
        fields.motion(cell) = {u, pressure};

        // The stress is -2τ/3 times the rate of strain S, and the dissipation is 2ν S:S.
        const float perTime = perSpeed * perSpeed * perSpeed / fields.cellSize;
        const float rate = state.rate(fluid);
        sums.dissipation += 1.5F * rate * (1 - rate / 2) * state.stressSquared() * perTime;
        sums.kinetic += squaredLength(u) / 2;
        sums.excess += state.excess;
        sums.pressure += pressure;
        sums.pressure2 += pressure * pressure;
        FlowSums::raise(sums.fastest2, squaredLength(u));
        FlowSums::raise(sums.maxExcess, fabsf(state.excess));
        if constexpr (Magnetic) {
            const float magneticRate = state.magneticRate(fluid);
            const float toGradient = 4 * magneticRate * perSpeed / fields.cellSize;
            const float current2 = state.curlFluxSquared() * toGradient * toGradient;
            const Vec3f b = Vec3f{state.b[0], state.b[1], state.b[2]} * perSpeed;
            fields.magnetism(cell) = {
                b, fields.cells().z == 1 ? state.curlFlux(2) * toGradient : sqrtf(current2)};
            sums.dissipation += 4 * magneticRate * (1 - magneticRate / 2) * state.curlFluxSquared() * perTime;
            sums.magnetic += squaredLength(b) / 2;
            sums.current2 += current2;
            FlowSums::raise(sums.maxCurrent2, current2);
            FlowSums::raise(sums.maxDivergence,
                            fabsf(state.flux[0][0] + state.flux[1][1] + state.flux[2][2]) * toGradient);
        }
    }
};

/// Fills the first ghosts on both faces of one axis. The axes go in order, each taking in the ghosts of those
/// before.
struct FillGhosts {
    FlowFields fields;
    Faces faces;  ///< With the speed and the field in the flow's own units.
    Slab slab;
    int axis;

    Int3 count() const {
        Int3 sides = fields.cells();
        for (int a = 0; a < axis; ++a) sides[a] += 2;
        sides[axis] = 2;
        return sides;
    }

    GYRO_HOST_DEVICE void operator()(Int3 place) const {
        const int last = fields.cells()[axis] - 1;
        const bool high = place[axis] == 1;
        const Side side = faces.sides[2 * axis + place[axis]];
        // A ghost that is another rank's cell comes from there.
        if (slab.isSplit && axis == slab.axis() && slab.storedAt(axis, high ? last + 1 : -1) != Slab::kBeyond)
            return;
        Int3 ghost = place;
        for (int a = 0; a < axis; ++a) --ghost[a];
        Int3 source = ghost;
        ghost[axis] = high ? last + 1 : -1;
        source[axis] = high == (side == Side::Periodic) ? 0 : last;

        // A wall's value lies halfway between the cell and its ghost.
        const bool mirrors = side != Side::Periodic && side != Side::Outflow;
        const Vec3f wall = faces.velocityOf(
            side, (static_cast<float>(slab.first.y + source.y) + 0.5F) / static_cast<float>(slab.whole.y));
        const auto fill = [&](const GridView<Node>& grid, Vec3f value) {
            const Node inner = grid(source);
            grid(ghost) = {mirrors ? value * 2 - inner.vector : inner.vector, inner.scalar};
        };
        fill(fields.motion, wall);
        if (fields.magnetism.data != nullptr) fill(fields.magnetism, faces.field);
    }
};

/// Folds each layer's sums into `stride` of them. No split of the layers among ranks changes a bit.
struct FoldSums {
    const FlowSums* sums;
    std::size_t inLayer, stride;
    FlowSums* folded;

    GYRO_HOST_DEVICE void operator()(std::size_t index) const {
        FlowSums all;
        for (std::size_t i = index % stride; i < inLayer; i += stride)
            all.merge(sums[index / stride * inLayer + i]);
        folded[index] = all;
    }
};

/// The velocity and the pressure at places in the slab's cells.
struct ProbeFlow {
    FlowFields fields;
    const Vec3d* places;
    Node* values;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        Node sum;
        for (int corner = 0; corner < 8; ++corner) {
            Int3 cell;
            float weight = 1;
            for (int a = 0; a < 3; ++a) {
                const double low = std::floor(places[i][a] - 0.5);
                const auto share = static_cast<float>(places[i][a] - 0.5 - low);
                cell[a] = static_cast<int>(low) + (corner >> a & 1);
                weight *= (corner >> a & 1) != 0 ? share : 1 - share;
            }
            sum = {sum.vector + fields.motion(cell).vector * weight,
                   sum.scalar + fields.motion(cell).scalar * weight};
        }
        values[i] = sum;
    }
};

/// Adds what needs the velocity's gradient.
struct SurveyStrip {
    FlowFields fields;
    Strips strips;

    GYRO_FLATTEN GYRO_HOST_DEVICE void operator()(Int3 strip) const {
        FlowSums sums = strips.sumsOf(strip);
        strips.forEachCellOf(strip, [&](Int3 cell) {
            if (fields.kinds(cell) == CellKind::Solid) return;
            const Vec3<Vec3f> gradient = fields.velocityGradient(cell);
            const float vorticity2 = squaredLength(curlOf(gradient));
            sums.vorticity2 += vorticity2;
            sums.absoluteQ += fabsf(qCriterionOf(gradient));
            FlowSums::raise(sums.maxVorticity2, vorticity2);
        });
        strips.sumsOf(strip) = sums;
    }
};

}  // namespace gyro
