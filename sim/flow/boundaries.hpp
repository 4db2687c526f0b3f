// The cells that a wall, an opening or an obstacle touches. They are few, so they are listed, and stepped
// apart from the bulk.

#pragma once

#include "sim/compute/counter.hpp"
#include "sim/flow/flow_settings.hpp"
#include "sim/flow/populations.hpp"
#include "sim/geometry/solid.hpp"

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array has no device functions.
namespace gyro {

/// What lies along a link. Where one passes two faces of the box at once, the later of these holds.
enum class Side : std::uint8_t {
    Periodic,
    Outflow,
    Inflow,
    Wall,
    SlidesAlongX,
    SlidesAlongY,
    SlidesBothWays,
    Obstacle
};

/// The faces of the box, in lattice units.
struct Faces {
    Side sides[6] = {};  ///< Low x, high x, low y, and so on.
    float speed = 0;     ///< Of a sliding wall, and the mean of the inflow.
    std::uint8_t parabolic = 0, padding = 0;
    Vec3f field;  ///< The walls are insulators, and hold it.

    GYRO_HOST_DEVICE Side across(Int3 to, Int3 cells) const {
        Side side = Side::Periodic;
        for (int a = 0; a < 3; ++a) {
            const Side crossed = to[a] < 0 ? sides[std::ptrdiff_t{2} * a]
                                           : (to[a] >= cells[a] ? sides[2 * a + 1] : Side::Periodic);
            // Each sliding wall's pushes cancel in mass only if none is left out.
            if (crossed == Side::SlidesAlongX && side == Side::SlidesAlongY) return Side::SlidesBothWays;
            side = crossed > side ? crossed : side;
        }
        return side;
    }

    /// `height` is the share of the box's, where the link meets the side.
    GYRO_HOST_DEVICE Vec3f velocityOf(Side side, float height) const {
        if (side == Side::Inflow) return {parabolic != 0 ? 6 * height * (1 - height) * speed : speed, 0, 0};
        if (side == Side::SlidesBothWays) return {speed, speed, 0};
        return {side == Side::SlidesAlongX ? speed : 0, side == Side::SlidesAlongY ? speed : 0, 0};
    }
};

/// The solid cells, as bytes in a box of cells, with x running fastest.
struct SolidCells {
    const std::uint8_t* mask = nullptr;
    Int3 low, size;

    GYRO_HOST_DEVICE bool holds(Int3 cell) const {
        const Int3 place = cell - low;
        for (int a = 0; a < 3; ++a) {
            if (place[a] < 0 || place[a] >= size[a]) return false;
        }
        return mask[(std::int64_t{place.z} * size.y + place.y) * size.x + place.x] != 0;
    }
};

struct MarkSolids {
    GridView<CellKind> kinds;
    SolidCells solids;

    GYRO_HOST_DEVICE void operator()(Int3 cell) const {
        kinds(cell) = solids.holds(cell) ? CellKind::Solid : CellKind::Bulk;
    }
};

struct EdgeCell {
    static constexpr float kWholeLink = 250;

    Int3 cell;
    std::uint32_t cut;
    Side sides[kDirections + 1];
    std::uint8_t reach[kDirections + 1];  ///< How far along each link the obstacle's surface lies.
};

/// Counts the fluid cells that have a cut link, and with a `list`, describes them.
struct FindEdges {
    Populations populations;
    Faces faces;
    Solid surface;  ///< In cells, for a smooth obstacle. A mesh's has no size, and its walls lie halfway.
    std::uint64_t* count;
    EdgeCell* list;

    GYRO_HOST_DEVICE void operator()(Int3 cell) const {
        const std::uint32_t cut = populations.kinds(cell) == CellKind::Solid ? 0 : populations.cutLinks(cell);
        if (cut == 0) return;
        const std::uint64_t place = fetchAdd(*count, 1);
        if (list == nullptr) return;
        EdgeCell& edge = list[place] = {cell, cut, {}, {}};
        for (int direction = 1; direction < kDirections; ++direction) {
            if ((cut >> direction & 1) == 0) continue;
            const Side side = faces.across(cell + stepOf(direction), populations.kinds.layout.cells);
            edge.sides[direction] = side == Side::Periodic ? Side::Obstacle : side;
            const Vec3d link = vecCast<double>(stepOf(direction));
            const Span span = surface.crossing(vecCast<double>(cell) + Vec3d{0.5, 0.5, 0.5}, unit(link));
            const double reach = span.enter / length(link);
            edge.reach[direction] = static_cast<std::uint8_t>(std::lrint(
                EdgeCell::kWholeLink * (!span.isEmpty() && reach >= 0 && reach <= 1 ? reach : 0.5)));
        }
    }
};

struct MarkEdge {
    const EdgeCell* list;
    GridView<CellKind> kinds;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const { kinds(list[i].cell) = CellKind::Edge; }
};

template <bool Magnetic>
struct StepEdge {
    /// The force on the obstacle is summed in integers of this size, so that no order changes it.
    static constexpr float kForceUnit = 0x1p-36F;

    Populations populations;
    const EdgeCell* list;
    Faces faces;
    Fluid fluid;
    std::uint64_t* force;  ///< Null where it is not wanted.

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        const EdgeCell& edge = list[i];
        float before[kSlots<Magnetic>];
        float after[kSlots<Magnetic>];
        populations.gather<Magnetic>(edge.cell, edge.cut, before);
        CellState<float, Magnetic> archive;
        archive.read(before, fluid);
        archive.collide(cushioned(archive));
        archive.write(after, fluid, -0.5F);
        // What comes back from the outflow carries no stress, or the last cells would feed on their own.
        float calm[kSlots<Magnetic>] = {};
        if (edge.sides[1] == Side::Outflow) {
            GYRO_UNROLL
            for (int a = 0; a < 3; ++a) archive.normal[a] = archive.shear[a] = 0;
            archive.write(calm, fluid, -0.5F);
        }

        const Neighbourhood around(populations.kinds.layout, edge.cell);
        Vec3f push;
        GYRO_UNROLL
        for (int slot = kSlots<Magnetic> - 1; slot >= 0; --slot) {
            const int direction = directionOf(slot);
            float leaving = after[slot];
            if ((edge.cut >> direction & 1) != 0) {
                leaving = slot < kDirections ? returned(edge, slot, before, after, calm, archive)
                                             : returnedField(edge, slot, after);
            }
            if (slot < kDirections && edge.sides[direction] == Side::Obstacle) {
                push += vecCast<float>(stepOf(direction)) * (after[slot] + leaving);
                after[0] +=
                    after[slot] - leaving;  // The rest takes up the mass that interpolation would make.
            }
            populations.set(populations.placeOf(around, oppositeOf(slot), edge.cut), leaving);
        }
        for (int a = 0; a < 3 && force != nullptr; ++a) {
            if (push[a] != 0) fetchAdd(force[a], static_cast<std::uint64_t>(llrintf(push[a] / kForceUnit)));
        }
    }

    /// Where a layer at a wall is far thinner than a cell, its stress would grow without bound. So the
    /// viscosity here has a floor, which is zero up to a stress that resolved flows stay below.
    GYRO_HOST_DEVICE Fluid cushioned(const CellState<float, Magnetic>& archive) const {
        Fluid local = fluid;
        local.tau = fmaxf(fluid.tau, 0.5F + 50 * (archive.stressSquared() - 1e-4F));
        return local;
    }

    /// What comes back along a cut link.
    GYRO_HOST_DEVICE float returned(const EdgeCell& edge, int direction, const float* before,
                                    const float* after, const float* calm,
                                    const CellState<float, Magnetic>& archive) const {
        const Side side = edge.sides[direction];
        const Int3 cells = populations.kinds.layout.cells;
        if (side == Side::Obstacle) {
            // Bouzidi's interpolation, from this cell alone: what has just arrived stands in for the one
            // behind.
            const float q = static_cast<float>(edge.reach[direction]) / EdgeCell::kWholeLink;
            return q <= 0.5F ? 2 * q * after[direction] + (1 - 2 * q) * before[direction]
                             : (after[direction] + (2 * q - 1) * after[oppositeOf(direction)]) / (2 * q);
        }
        if (side == Side::Outflow) {
            // A copy of this cell lies beyond, with its pressure eased to zero so slowly that sound leaves.
            const float eased =
                weightOf(direction) * archive.excess * fminf(1, 6 / static_cast<float>(cells.x));
            return archive.u[0] > 0 ? calm[oppositeOf(direction)] - eased : after[direction];
        }
        const float height =
            (static_cast<float>(edge.cell.y) + 0.5F * static_cast<float>(1 + stepOf(direction, 1))) /
            static_cast<float>(cells.y);
        const Vec3f wall = faces.velocityOf(side, height);
        return after[direction] - 6 * weightOf(direction) *
                                      (wall.x * static_cast<float>(stepOf(direction, 0)) +
                                       wall.y * static_cast<float>(stepOf(direction, 1)));
    }

    GYRO_HOST_DEVICE float returnedField(const EdgeCell& edge, int slot, const float* after) const {
        if (edge.sides[directionOf(slot)] == Side::Outflow) return after[oppositeOf(slot)];
        return 0.25F * faces.field[(slot - kDirections) / kMagneticDirections] - after[slot];
    }
};

}  // namespace gyro
// NOLINTEND(modernize-avoid-c-arrays)
