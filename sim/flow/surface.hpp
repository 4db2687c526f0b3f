// The cells at an obstacle's surface. The step passes over the obstacle as if it were fluid. Then these few
// cells, which are listed, are stepped again with the links that the surface cuts. No fluid cell reads what
// is inside.

#pragma once

#include "sim/base/single.hpp"
#include "sim/compute/counter.hpp"
#include "sim/flow/lattice.hpp"
#include "sim/geometry/volume.hpp"

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array has no device functions.
namespace gyro {

enum class CellKind : std::uint8_t { Fluid, Solid };

/// An obstacle on the grid at one moment, in cells from the box's low corner.
struct PlacedObstacle {
    Volume volume;
    /// The solid cells, as bytes in a box of cells, with x running fastest.
    const std::uint8_t* mask = nullptr;
    Int3 low, size;
    /// One that travels through periodic faces is kept in the middle of the box, and the grid's cells are
    /// shifted by this instead.
    Int3 shift;

    GYRO_HOST_DEVICE bool holds(Int3 cell) const {
        const Int3 place = cell - low;
        return GridLayout{size, {}}.isInterior(place) &&
               mask[(std::int64_t{place.z} * size.y + place.y) * size.x + place.x] != 0;
    }

    /// The share of `link` from `start` at which the surface lies; infinite if it does not cut it. `slack`
    /// lengthens the link at both ends.
    GYRO_HOST_DEVICE double reachAlong(Vec3d start, Vec3d link, double slack) const {
        const double whole = length(link);
        const Vec3d heading = link / whole;
        const Solid& solid = volume.solid;
        const Span span = solid.crossing(start, heading);
        const double from = -slack * whole;
        const double to = (1 + slack) * whole;
        if (span.enter > span.leave + 1e-6 || span.leave < from || span.enter > to) return kInfinity;
        if (volume.mesh.nodes == nullptr) return span.isEmpty() ? kInfinity : span.enter / whole;
        const double scale = 2 * std::fmax(solid.half.x, std::fmax(solid.half.y, solid.half.z));
        return volume.mesh
                   .cast(solid.toBody(start) / scale, solid.rotation.toBody(heading), from / scale,
                         to / scale)
                   .nearest *
               scale / whole;
    }
};

/// How an obstacle moves, in lattice units.
struct ObstacleMotion {
    Vec3d center;
    Vec3f velocity, spin;

    GYRO_HOST_DEVICE Vec3f velocityAt(Vec3f arm) const { return velocity + cross(spin, arm); }
};

struct SurfaceCell {
    static constexpr float kWholeLink = 250;

    Int3 cell;  ///< In the slab.
    Vec3f arm;  ///< From the obstacle's centre.
    /// A bit for each direction in which the surface lies, or for a solid cell, the fluid.
    std::uint32_t cut;
    bool isSolid;
    std::uint8_t reach[kDirections];  ///< How far along each link.
};

/// Visits the cells around an obstacle. It marks the solid ones, and lists those at its surface as far as
/// there is room.
struct FindSurface {
    PlacedObstacle obstacle;
    Int3 low;
    Slab slab;
    GridView<CellKind> kinds;
    std::uint64_t* count;
    SurfaceCell* list;
    std::size_t room;

    GYRO_HOST_DEVICE Int3 wrapped(Int3 cell) const {
        for (int a = 0; a < 3; ++a)
            cell[a] = slab.periodic[a] != 0 ? (cell[a] + slab.whole[a]) % slab.whole[a] : cell[a];
        return cell;
    }

    GYRO_HOST_DEVICE void operator()(Int3 place) const {
        const Int3 image = low + place;
        const Int3 cell = wrapped(image + obstacle.shift) - slab.first;
        if (!kinds.layout.isInterior(cell)) return;
        const bool isSolid = obstacle.holds(image);
        kinds(cell) = isSolid ? CellKind::Solid : CellKind::Fluid;
        if (list == nullptr) return;

        const Vec3d middle = vecCast<double>(image) + Vec3d{0.5, 0.5, 0.5};
        const bool isNear = !isSolid && obstacle.volume.clearanceAt(middle) < 1.5;
        SurfaceCell found{cell, vecCast<float>(middle - obstacle.volume.solid.center), 0, isSolid, {}};
        for (int direction = 1; direction < kDirections; ++direction) {
            const Int3 other = wrapped(image + stepOf(direction));
            // A link that leaves the box belongs to its face, whose pushes keep the mass only if none is left
            // out.
            if (!GridLayout{slab.whole, {}}.isInterior(other)) continue;
            const bool isOtherSolid = obstacle.holds(other);
            double reach = isSolid && !isOtherSolid ? 0 : kInfinity;
            if (!isSolid && (isOtherSolid || isNear || other != image + stepOf(direction)))
                reach = reachOf(image, other, direction, isOtherSolid);
            if (reach == kInfinity) continue;
            found.cut |= 1U << direction;
            found.reach[direction] = static_cast<std::uint8_t>(
                std::lrint(SurfaceCell::kWholeLink * std::fmax(0.0, std::fmin(reach, 1.0))));
        }
        if (found.cut == 0) return;
        if (const std::uint64_t index = fetchAdd(*count, 1); index < room) list[index] = found;
    }

    /// From a fluid cell. A part that is thinner than a cell cuts links between two fluid cells, and both
    /// must agree on that.
    GYRO_HOST_DEVICE double reachOf(Int3 cell, Int3 other, int direction, bool isOtherSolid) const {
        const auto middleOf = [](Int3 place) { return vecCast<double>(place) + Vec3d{0.5, 0.5, 0.5}; };
        Vec3d link = vecCast<double>(stepOf(direction));
        if (slab.whole.z == 1) link.z = 0;
        if (link == Vec3d{}) return kInfinity;
        if (!isOtherSolid) {
            const bool isForward = direction % 2 == 1;
            if (obstacle.reachAlong(middleOf(isForward ? cell : other), isForward ? link : link * -1, 0) ==
                kInfinity)
                return kInfinity;
        }
        const double reach = obstacle.reachAlong(middleOf(cell), link, 1e-6);
        return reach < kInfinity ? reach : 0.5;
    }
};

/// The force and the torque on an obstacle are summed in integers of this size, so that no order changes
/// them.
inline constexpr float kForceUnit = 0x1p-32F;

template <bool Magnetic, typename Stored>
struct StepSurface {
    using State = CellState<float, Magnetic>;

    LatticeStep step;
    const SurfaceCell* list;
    ObstacleMotion motion;
    std::uint64_t* loads;  ///< The force and then the torque. Null where they are not wanted.

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        const SurfaceCell here = list[i];
        step.to.set(here.cell, here.isSolid ? primed(here) : stepped(here));
    }

    GYRO_HOST_DEVICE Int3 neighbourOf(Int3 cell, int direction) const {
        GYRO_UNROLL
        for (int a = 0; a < 3; ++a) {
            const int place =
                stepOf(direction, a) == 0 ? cell[a] : step.slab.storedAt(a, cell[a] + stepOf(direction, a));
            cell[a] = place == Slab::kBeyond ? cell[a] : place;
        }
        return cell;
    }

    /// A solid cell at the surface moves with the obstacle and has the pressure beside it, so that it is
    /// ready to be uncovered.
    GYRO_HOST_DEVICE State primed(const SurfaceCell& here) const {
        State state{};
        float neighbours = 0;
        for (int direction = 1; direction < kDirections; ++direction) {
            if ((here.cut >> direction & 1) == 0) continue;
            state.excess += step.from.excessAt(neighbourOf(here.cell, direction));
            ++neighbours;
        }
        state.excess /= neighbours;
        GYRO_UNROLL
        for (int a = 0; a < 3; ++a) {
            state.u[a] = motion.velocityAt(here.arm)[a];
            state.b[a] = step.faces.field[a];
        }
        return state;
    }

    GYRO_HOST_DEVICE State stepped(const SurfaceCell& here) const {
        float after[kSlots<Magnetic>];
        float f[kSlots<Magnetic>];
        State state;
        GYRO_UNROLL
        for (int direction = kDirections - 1; direction >= 0; --direction) {
            state = step.from.template getAs<Magnetic, Stored>(neighbourOf(here.cell, oppositeOf(direction)));
            state.collide(step.fluid);
            state.write(after, step.fluid);
            GYRO_UNROLL
            for (int slot = 0; slot < kSlots<Magnetic>; ++slot) {
                if (directionOf(slot) == direction) f[slot] = after[slot];
            }
        }
        const FaceRule& rule = step.faces.rules[step.slab.facesAt(here.cell)];
        if (rule.cut != 0) {
            float back[kSlots<Magnetic>];
            step.faces.returnTo(back, rule, step.slab.first.y + here.cell.y, state, after, step.fluid);
            GYRO_UNROLL
            for (int slot = 0; slot < kSlots<Magnetic>; ++slot)
                f[slot] = (rule.cut >> directionOf(oppositeOf(slot)) & 1) != 0 ? back[slot] : f[slot];
        }
        bounce(here, here.cut | rule.cut, after, f);

        auto sums = Arrivals<float, Magnetic>::none();
        sums.addAll(f);
        state.read(sums, step.fluid);
        // A layer that a cell or two resolve, as on a small wing, keeps its own viscosity.
        state.cushion(step.fluid, 1, atMost(atLeast(5 * (step.fluid.tau - 0.5F), 0.01F), 0.05F));
        return state;
    }

    /// Bouzidi, Firdaouss and Lallemand's interpolation (Phys. Fluids 13 (2001) 3452), with the exchange of
    /// momentum in the wall's own frame (Wen et al., J. Comput. Phys. 266 (2014) 161). `closed` are all links
    /// that are cut.
    GYRO_HOST_DEVICE void bounce(const SurfaceCell& here, std::uint32_t closed, const float* after,
                                 float* f) const {
        Vec3f force;
        Vec3f torque;
        GYRO_UNROLL
        for (int slot = 1; slot < kSlots<Magnetic>; ++slot) {
            const int direction = directionOf(slot);
            if (direction == 0 || (here.cut >> direction & 1) == 0) continue;
            float& back = f[oppositeOf(slot)];
            if (slot >= kDirections) {
                back = 0.25F * step.faces.field[(slot - kDirections) / kMagneticDirections] - after[slot];
                continue;
            }
            const float q = static_cast<float>(here.reach[direction]) / SurfaceCell::kWholeLink;
            const Vec3f link = vecCast<float>(stepOf(slot));
            const Vec3f arm = here.arm + Vec3f{link.x, link.y, step.slab.whole.z == 1 ? 0 : link.z} * q;
            const Vec3f wall = motion.velocityAt(arm);
            const float push = 6 * weightOf(slot) * dot(link, wall);
            // In a gap of one cell there is nothing behind to interpolate from.
            const float behind = (closed >> oppositeOf(slot) & 1) != 0 ? after[slot] : f[slot];
            back = q <= 0.5F ? 2 * q * after[slot] + (1 - 2 * q) * behind - push
                             : (after[slot] - push + (2 * q - 1) * after[oppositeOf(slot)]) / (2 * q);
            f[0] += after[slot] - push - back;  // The rest takes up the mass that interpolation would make.
            const Vec3f exchange = link * (after[slot] + back) - wall * push;
            force += exchange;
            torque += cross(arm, exchange);
        }
        for (int i = 0; i < 6 && loads != nullptr; ++i)
            fetchAdd(loads[i],
                     static_cast<std::uint64_t>(llrintf((i < 3 ? force[i] : torque[i - 3]) / kForceUnit)));
    }
};

}  // namespace gyro
// NOLINTEND(modernize-avoid-c-arrays)
