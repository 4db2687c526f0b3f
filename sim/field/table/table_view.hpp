#pragma once

#include <cstdint>

#include "sim/base/vec3.hpp"
#include "sim/field/table/table_settings.hpp"

namespace gyro {

/// How a table's nodes are numbered: one grid after the other, all of one size. They stay in the order
/// of their file, so that it streams in.
struct TableShape {
    Int3 nodes;
    int grids = 1;
    bool xFastest = false;

    bool operator==(const TableShape&) const = default;

    GYRO_HOST_DEVICE std::int64_t count() const { return volumeOf(nodes) * grids; }

    /// From x, y, z to slowest, middle, fastest, and back.
    GYRO_HOST_DEVICE Int3 ordered(Int3 a) const { return xFastest ? Int3{a.z, a.y, a.x} : a; }

    GYRO_HOST_DEVICE std::int64_t indexOf(int grid, Int3 node) const {
        const Int3 sides = ordered(nodes);
        const Int3 at = ordered(node);
        return ((std::int64_t{grid} * sides.x + at.x) * sides.y + at.y) * sides.z + at.z;
    }

    /// The node that has this number, in whichever grid.
    template <typename Index>
    GYRO_HOST_DEVICE Int3 nodeAt(Index index) const {
        const Vec3<Index> sides = vecCast<Index>(ordered(nodes));
        const Index row = index / sides.z;
        return ordered(vecCast<int>(Vec3<Index>{row / sides.y % sides.x, row % sides.y, index % sides.z}));
    }

    /// Corner 4 dx + 2 dy + dz of a cell. Past the last node comes the first.
    GYRO_HOST_DEVICE Int3 cornerOf(Int3 cell, int corner) const {
        const Int3 node = cell + Int3{corner >> 2, corner >> 1 & 1, corner & 1};
        return {node.x < nodes.x ? node.x : 0, node.y < nodes.y ? node.y : 0, node.z < nodes.z ? node.z : 0};
    }
};

/// A point of one grid. The cell always exists, whatever the position was.
struct Place {
    int grid = 0;
    Int3 cell;
    Vec3f fraction;
    bool inside = true;
};

/// Where a grid lies.
struct GridFrame {
    Vec3d origin, nodesPerMetre;
};

/// What happens at and past a table's faces.
struct TableEdges {
    Outside outside = Outside::Periodic;
    bool wraps = true;  ///< The last node interpolates towards the first.
    double rim = 0;     ///< How far the table reaches past its outer nodes before it is zero, in cells.
};

/// All that a loop needs of a table, apart from its values.
struct TableView {
    TableShape shape;
    TableEdges edges;
    Vec3d inverseNodes;
    int firstGrid = 0, endGrid = 1;  ///< Those that are added up.
    double unit = 1;                 ///< The field for a stored value of 1.
    GridFrame frames[kMaxBands];     // NOLINT(modernize-avoid-c-arrays): std::array has no device functions.

    /// `value` less whole periods, from 0 to `period` but for rounding.
    GYRO_HOST_DEVICE static double wrapped(double value, double period, double inversePeriod) {
        constexpr double kRoundsToWhole = 0x1.8p52;
        return value - period * (((value * inversePeriod - 0.5) + kRoundsToWhole) - kRoundsToWhole);
    }

    /// Most GPUs are slow in double precision. One addition gives them `s` in fixed point, unless it is too
    /// large for that.
    GYRO_HOST_DEVICE static bool wrapsInIntegers([[maybe_unused]] double s, [[maybe_unused]] int nodes,
                                                 [[maybe_unused]] int axis, [[maybe_unused]] Place& place) {
#ifdef __CUDA_ARCH__
        constexpr double kAligns = 0x1.8p28;  // Its last bit is worth 2^-24.
        const long long bits = __double_as_longlong(s + kAligns);
        if (bits >> 52 != __double_as_longlong(kAligns) >> 52) return false;
        const int cell = static_cast<int>((bits - __double_as_longlong(kAligns)) >> 24) % nodes;
        place.cell[axis] = cell < 0 ? cell + nodes : cell;
        place.fraction[axis] = static_cast<float>(static_cast<int>(bits & 0xFF'FFFF)) * 0x1p-24F;
        return true;
#else
        return false;
#endif
    }

    GYRO_HOST_DEVICE Place locate(int grid, Vec3d x) const {
        Place place{grid, {}, {}, true};
        GYRO_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            const int nodes = shape.nodes[axis];
            const double n = nodes;
            double s = (x[axis] - frames[grid].origin[axis]) * frames[grid].nodesPerMetre[axis];
            if (edges.wraps && edges.outside == Outside::Periodic && wrapsInIntegers(s, nodes, axis, place))
                continue;
            if (edges.outside == Outside::Zero && nodes > 1)
                place.inside = place.inside && s >= -edges.rim && s <= n - 1 + edges.rim;
            if (edges.outside == Outside::Mirrored)
                s = n - 0.5 - std::fabs(wrapped(s + 0.5, 2 * n, inverseNodes[axis] / 2) - n);
            if (edges.wraps) s = wrapped(s, n, inverseNodes[axis]);

            // Every address follows from this clamp, which turns NaN into 0.
            const int cells = edges.wraps ? nodes : nodes - 1;
            s = s > 0 ? (s < cells ? s : cells) : 0;
            const auto whole = static_cast<int>(s);
            place.cell[axis] = whole == cells && whole > 0 ? whole - 1 : whole;
            place.fraction[axis] = static_cast<float>(s - place.cell[axis]);
        }
        return place;
    }

    /// In T or V/m. Every grid is read even where it counts for nothing, as lanes may share loads.
    template <typename Sampler>
    GYRO_HOST_DEVICE Vec3d at(Vec3d x, const Sampler& sampler) const {
        Vec3f sum;
        for (int grid = firstGrid; grid < endGrid; ++grid) {
            const Place place = locate(grid, x);
            const Vec3f value = sampler(*this, place);
            if (place.inside) sum += value;
        }
        return vecCast<double>(sum) * unit;
    }
};

/// Trilinear interpolation between `corner(0)` and `corner(7)`, numbered as in TableShape::cornerOf.
template <typename Corner>
GYRO_HOST_DEVICE Vec3f trilinear(Vec3f fraction, const Corner& corner) {
    const auto mix = [](Vec3f from, Vec3f to, float t) { return from + (to - from) * t; };
    const auto edge = [&](int first) { return mix(corner(first), corner(first + 1), fraction.z); };
    return mix(mix(edge(0), edge(2), fraction.y), mix(edge(4), edge(6), fraction.y), fraction.x);
}

}  // namespace gyro
