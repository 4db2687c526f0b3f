// From the populations to the fields, and to sums over them. A thread takes a strip of cells along y, so that
// neighbouring threads read neighbouring values, and the strips are added in a fixed order.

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
    int length = 1;
    FlowSums* sums = nullptr;

    GYRO_HOST_DEVICE Int3 count() const { return {cells.x, (cells.y + length - 1) / length, cells.z}; }
    GYRO_HOST_DEVICE int endOf(Int3 strip) const {
        return (strip.y + 1) * length < cells.y ? (strip.y + 1) * length : cells.y;
    }
    GYRO_HOST_DEVICE FlowSums& sumsOf(Int3 strip) const {
        return sums[(std::int64_t{strip.z} * count().y + strip.y) * cells.x + strip.x];
    }
};

template <bool Magnetic>
struct ObserveStrip {
    Populations populations;
    Fluid fluid;
    FlowFields fields;
    Strips strips;
    Vec3f wallField;
    float perSpeed;  ///< One over U in lattice units.

    GYRO_HOST_DEVICE void operator()(Int3 strip) const {
        FlowSums sums;
        for (Int3 cell{strip.x, strip.y * strips.length, strip.z}; cell.y < strips.endOf(strip); ++cell.y) {
            if (populations.kinds(cell) != CellKind::Solid) {
                observe(cell, sums);
            } else {
                fields.motion(cell) = {};
                if constexpr (Magnetic) fields.magnetism(cell) = {wallField};
            }
        }
        strips.sumsOf(strip) = sums;
    }

    GYRO_HOST_DEVICE void observe(Int3 cell, FlowSums& sums) const {
        float f[kSlots<Magnetic>];  // NOLINT(modernize-avoid-c-arrays): std::array has no device functions.
        populations.gather<Magnetic>(
            cell,
            populations.odd && populations.kinds(cell) == CellKind::Edge ? populations.cutLinks(cell) : 0, f);
        CellState<float, Magnetic> archive;
        archive.read(f, fluid);
        const Vec3f u = Vec3f{archive.velocity(0, fluid, 0.5F), archive.velocity(1, fluid, 0.5F),
                              archive.velocity(2, fluid, 0.5F)} *
                        perSpeed;
        const float pressure = archive.excess * perSpeed * perSpeed / 3;
        fields.motion(cell) = {u, pressure};

        // The stress is -2τ/3 times the rate of strain S, and the dissipation is 2ν S:S.
        const float perTime = perSpeed * perSpeed * perSpeed / fields.cellSize;
        const float rate = archive.rate(fluid);
        sums.dissipation += 1.5F * rate * (1 - rate / 2) * archive.stressSquared() * perTime;
        sums.kinetic += squaredLength(u) / 2;
        sums.excess += archive.excess;
        sums.pressure += pressure;
        sums.pressure2 += pressure * pressure;
        FlowSums::raise(sums.fastest2, squaredLength(u));
        FlowSums::raise(sums.maxExcess, fabsf(archive.excess));
        if constexpr (Magnetic) {
            const float magneticRate = archive.magneticRate(fluid);
            const float toGradient = 4 * magneticRate * perSpeed / fields.cellSize;
            const float current2 = archive.curlFluxSquared() * toGradient * toGradient;
            const Vec3f b = Vec3f{archive.b[0], archive.b[1], archive.b[2]} * perSpeed;
            fields.magnetism(cell) = {
                b, fields.cells().z == 1 ? archive.curlFlux(2) * toGradient : sqrtf(current2)};
            sums.dissipation +=
                4 * magneticRate * (1 - magneticRate / 2) * archive.curlFluxSquared() * perTime;
            sums.magnetic += squaredLength(b) / 2;
            sums.current2 += current2;
            FlowSums::raise(sums.maxCurrent2, current2);
            FlowSums::raise(sums.maxDivergence,
                            fabsf(archive.flux[0][0] + archive.flux[1][1] + archive.flux[2][2]) * toGradient);
        }
    }
};

/// Fills the first ghosts on both faces of one axis. The axes go in order, each taking in the ghosts of those
/// before.
struct FillGhosts {
    FlowFields fields;
    Faces faces;  ///< With the speed and the field in the flow's own units.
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
        Int3 ghost = place;
        for (int a = 0; a < axis; ++a) --ghost[a];
        Int3 source = ghost;
        ghost[axis] = high ? last + 1 : -1;
        source[axis] = high == (side == Side::Periodic) ? 0 : last;

        // A wall's value lies halfway between the cell and its ghost.
        const bool mirrors = side != Side::Periodic && side != Side::Outflow;
        const Vec3f wall = faces.velocityOf(
            side, (static_cast<float>(source.y) + 0.5F) / static_cast<float>(fields.cells().y));
        const auto fill = [&](const GridView<Node>& grid, Vec3f value) {
            const Node inner = grid(source);
            grid(ghost) = {mirrors ? value * 2 - inner.vector : inner.vector, inner.scalar};
        };
        fill(fields.motion, wall);
        if (fields.magnetism.data != nullptr) fill(fields.magnetism, faces.field);
    }
};

/// Adds what needs the velocity's gradient.
struct SurveyStrip {
    FlowFields fields;
    Strips strips;

    GYRO_HOST_DEVICE void operator()(Int3 strip) const {
        FlowSums sums = strips.sumsOf(strip);
        for (Int3 cell{strip.x, strip.y * strips.length, strip.z}; cell.y < strips.endOf(strip); ++cell.y) {
            if (fields.kinds(cell) == CellKind::Solid) continue;
            const Vec3<Vec3f> gradient = fields.velocityGradient(cell);
            const float vorticity2 = squaredLength(curlOf(gradient));
            sums.vorticity2 += vorticity2;
            sums.absoluteQ += fabsf(qCriterionOf(gradient));
            FlowSums::raise(sums.maxVorticity2, vorticity2);
        }
        strips.sumsOf(strip) = sums;
    }
};

}  // namespace gyro
