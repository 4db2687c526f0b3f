#pragma once

#include "sim/compute/counter.hpp"
#include "sim/compute/grid.hpp"
#include "sim/field/electrodes/conductors.hpp"
#include "sim/field/electrodes/multigrid_loops.hpp"

namespace gyro {

/// One of the six links from a node. Link 2a points down the axis a, and link 2a + 1 up.
GYRO_HOST_DEVICE Int3 stepAlong(int link) {
    const int sign = link % 2 == 0 ? -1 : 1;
    return {link / 2 == 0 ? sign : 0, link / 2 == 1 ? sign : 0, link / 2 == 2 ? sign : 0};
}

/// Where the electrodes' surfaces cut the links between the nodes.
///
/// An owner is 0 for free space, 1 for the grounded walls, and from 2 on an electrode.
struct CutGrid {
    static constexpr int kFirstElectrode = 2;
    /// A node this near to a surface, in cells, belongs to the electrode. That keeps the equations tame.
    static constexpr double kSnap = 0.01;

    NodeBox box;
    GridView<std::int16_t> owners;  ///< Of the nodes.
    GridView<std::int16_t> cutBy;   ///< For each link, the owner of the first surface on it.
    GridView<float> cutAt;          ///< For each link that is cut, the distance to that surface, in cells.

    /// How far a link of a free node reaches, and what it ends on.
    struct Arm {
        int link;
        double length;
        int owner;
    };

    /// Past an insulating wall lies the mirror image of the inside.
    GYRO_HOST_DEVICE Arm armOf(Int3 node, int link) const {
        if (!box.holds(node + stepAlong(link))) link ^= 1;
        if (cutBy(node, link) != 0) return {link, cutAt(node, link), cutBy(node, link)};
        return {link, 1, owners(node + stepAlong(link))};
    }

    /// The weight of an arm in the Laplacian, with the parabola of Shortley and Weller (1938) through the two
    /// arms of its axis. Nodes on a wall count by their share of a cell, which keeps the matrix nearly
    /// symmetric.
    GYRO_HOST_DEVICE double weightOf(Int3 node, const Arm& arm, const Arm& opposite) const {
        double weight = 2 * square(box.finest() / box.spacing()[arm.link / 2]) /
                        (arm.length * (arm.length + opposite.length));
        for (int a = 0; a < 3; ++a) weight *= node[a] == 0 || node[a] == box.cells[a] ? 0.5 : 1;
        return weight;
    }
};

/// Follows one line of nodes through the regions, and marks where it enters and leaves electrodes.
struct CutLine {
    CutGrid grid;
    ConductorsView conductors;
    int axis, electrodes;
    /// The flag a × `electrodes` + b tells that b follows a within two cells; with a = b, that a was met.
    std::uint64_t* contacts;

    GYRO_HOST_DEVICE void operator()(std::size_t line) const {
        const int across = grid.box.nodes()[(axis + 1) % 3];
        Int3 start;
        start[(axis + 1) % 3] = static_cast<int>(line) % across;
        start[(axis + 2) % 3] = static_cast<int>(line) / across;
        const Int3 step = stepAlong(2 * axis + 1);
        const double spacing = grid.box.spacing()[axis];
        int last = -1;
        double lastEnd = -kInfinity;
        conductors.walk(
            grid.box.positionOf(start - step), vecCast<double>(step), grid.box.size[axis] + 2 * spacing,
            [&](const ConductorVolume* region, double from, double to) {
                const double enter = from / spacing - 1;
                const double leave = std::fmin(to / spacing - 1, grid.box.cells[axis] + 1.0);
                if (region == nullptr || leave < -CutGrid::kSnap ||
                    enter > grid.box.cells[axis] + CutGrid::kSnap)
                    return true;
                raiseFlag(*(contacts +
                            static_cast<std::ptrdiff_t>(enter - lastEnd < 2 ? last : region->electrode) *
                                electrodes +
                            region->electrode));
                mark(start, enter, leave,
                     static_cast<std::int16_t>(region->electrode + CutGrid::kFirstElectrode));
                last = region->electrode;
                lastEnd = leave;
                return true;
            });
    }

    GYRO_HOST_DEVICE void mark(Int3 start, double enter, double leave, std::int16_t owner) const {
        const Int3 step = stepAlong(2 * axis + 1);
        const int below = static_cast<int>(std::ceil(enter - CutGrid::kSnap)) - 1;
        const int above = static_cast<int>(std::floor(leave + CutGrid::kSnap)) + 1;
        for (int n = below + 1; n < above; ++n) {
            if (grid.box.holds(start + step * n)) grid.owners(start + step * n) = owner;
        }
        if (const Int3 node = start + step * below; below >= 0 && grid.cutBy(node, 2 * axis + 1) == 0) {
            grid.cutBy(node, 2 * axis + 1) = owner;
            grid.cutAt(node, 2 * axis + 1) = static_cast<float>(enter - below);
        }
        if (const Int3 node = start + step * above; above <= grid.box.cells[axis]) {
            grid.cutBy(node, 2 * axis) = owner;
            grid.cutAt(node, 2 * axis) = static_cast<float>(above - leave);
        }
    }
};

struct GroundWalls {
    CutGrid grid;

    GYRO_HOST_DEVICE void operator()(Int3 node) const {
        const bool isOnWall = !grid.box.holds(node - Int3{1, 1, 1}) || !grid.box.holds(node + Int3{1, 1, 1});
        if (isOnWall && grid.owners(node) == 0) grid.owners(node) = 1;
    }
};

/// Writes each free node's row of the Laplacian, in the form of Stencil.
struct BuildStencil {
    CutGrid grid;
    GridView<float> weights;

    GYRO_HOST_DEVICE void operator()(Int3 node) const {
        if (grid.owners(node) != 0) return;
        double sink = 0;
        double diagonal = 0;
        for (int link = 0; link < 6; ++link) {
            const CutGrid::Arm arm = grid.armOf(node, link);
            const auto weight = static_cast<float>(grid.weightOf(node, arm, grid.armOf(node, link ^ 1)));
            if (arm.owner == 0) weights(node, arm.link) += weight;
            sink += arm.owner != 0 ? weight : 0;
            diagonal += weight;
        }
        weights(node, Stencil::kSink) = static_cast<float>(sink);
        weights(node, Stencil::kInverseDiagonal) = static_cast<float>(1 / diagonal);
    }
};

/// Writes the right-hand side, for the `volts` of each owner.
struct BuildSources {
    CutGrid grid;
    GridView<float> weights;
    const double* volts;
    GridView<float> sources;

    GYRO_HOST_DEVICE void operator()(Int3 node) const {
        double sum = 0;
        for (int link = 0; link < 6 && weights(node, Stencil::kSink) > 0; ++link) {
            const CutGrid::Arm arm = grid.armOf(node, link);
            sum +=
                volts[arm.owner] * static_cast<float>(grid.weightOf(node, arm, grid.armOf(node, link ^ 1)));
        }
        sources(node) = static_cast<float>(sum);
    }
};

}  // namespace gyro
