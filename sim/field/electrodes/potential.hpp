#pragma once

#include "sim/base/single.hpp"
#include "sim/field/electrodes/cut_grid.hpp"
#include "sim/field/field_source.hpp"

namespace gyro {

// Derivatives are by distances in cells, and in volts.

struct alignas(16) NodePotential {
    float value;
    Vec3f gradient;
};

struct NodeCurvature {
    Vec3f straight;  ///< xx, yy and zz.
    Vec3f mixed;     ///< yz, zx and xy.

    /// The matrix of second derivatives, times `d`.
    GYRO_HOST_DEVICE Vec3f times(Vec3f d) const {
        return {straight.x * d.x + mixed.z * d.y + mixed.y * d.z,
                mixed.z * d.x + straight.y * d.y + mixed.x * d.z,
                mixed.y * d.x + mixed.x * d.y + straight.z * d.z};
    }
};

struct PotentialAt {
    double value = 0;
    Vec3d gradient;
};

/// The nodes around one, numbered from 0 to 26.
GYRO_HOST_DEVICE Int3 neighbourOfNode(int index) {
    return {index % 3 - 1, index / 3 % 3 - 1, index / 9 - 1};
}

GYRO_HOST_DEVICE Int3 cornerOfCell(int corner) {
    return {corner % 2, corner / 2 % 2, corner / 4};
}

/// Reads the potential between the nodes.
struct PotentialView {
    CutGrid grid;
    ConductorsView conductors;
    GridView<std::uint8_t> isWhole;  ///< Of the cells: whether no surface or wall touches it.
    GridView<NodePotential> nodes;
    GridView<NodeCurvature> curvatures;
    Vec3d corner, cellsPerMetre;

    /// Tells whether `x` is in the box, and if so gives its place in cells.
    GYRO_HOST_DEVICE bool locate(Vec3d x, Vec3d& place) const {
        place = scaled(x - corner, cellsPerMetre);
        for (int a = 0; a < 3; ++a) {
            if (!(place[a] >= -1e-9 && place[a] <= grid.box.cells[a] + 1e-9)) return false;
        }
        return true;
    }

    /// It is zero outside the box and inside the electrodes.
    GYRO_HOST_DEVICE PotentialAt at(Vec3d x) const {
        Vec3d place;
        if (!locate(x, place)) return {};
        Int3 cell = vecCast<int>(place);
        for (int a = 0; a < 3; ++a) cell[a] -= cell[a] == grid.box.cells[a] ? 1 : 0;
        return isWhole(cell) != 0 ? inWholeCell(cell, vecCast<float>(place - vecCast<double>(cell)))
                                  : nearSurface(x, place);
    }

    /// Blends each corner's value plus half of its slope, which is exact for a quadratic. The gradient is
    /// that of the blend itself, so the field conserves energy.
    GYRO_HOST_DEVICE PotentialAt inWholeCell(Int3 cell, Vec3f share) const {
        const float base = nodes(cell).value;
        float value = 0;
        Vec3f gradient;
        GYRO_UNROLL
        for (int index = 0; index < 8; ++index) {
            const Int3 offset = cornerOfCell(index);
            const NodePotential node = nodes(cell + offset);
            const Vec3f d = share - vecCast<float>(offset);
            const Vec3f signs = vecCast<float>(offset * 2 - Int3{1, 1, 1});
            const Vec3f w = Vec3f{1, 1, 1} + scaled(d, signs);
            const float own = node.value - base +
                              0.5F * (node.gradient.x * d.x + node.gradient.y * d.y + node.gradient.z * d.z);
            value += w.x * w.y * w.z * own;
            gradient += scaled(signs, {w.y * w.z, w.z * w.x, w.x * w.y}) * own +
                        node.gradient * (0.5F * w.x * w.y * w.z);
        }
        return {static_cast<double>(base) + value, vecCast<double>(gradient)};
    }

    /// Blends the cubics of the free nodes that can see `x`, so that the two sides of a thin plate stay
    /// apart. Again the gradient is that of the blend. The weights reach past a cell, or they would all be
    /// nearly zero beside a node that is just inside an electrode.
    GYRO_HOST_DEVICE PotentialAt nearSurface(Vec3d x, Vec3d place) const {
        constexpr float kReach = 1.3F;
        const Int3 nearest = vecCast<int>(place + Vec3d{0.5, 0.5, 0.5});
        const Vec3f offset = vecCast<float>(place - vecCast<double>(nearest));
        const std::uint32_t inView = plainlyInView(x, offset);
        float base = 0;  // The values are relative to that of the first node that counts.
        float value = 0;
        float total = 0;
        Vec3f gradient;
        Vec3f totalSlope;
        GYRO_KEEP_ROLLED
        for (int index = 0; index < 27; ++index) {
            const Int3 node = nearest + neighbourOfNode(index);
            const Vec3f d = offset - vecCast<float>(neighbourOfNode(index));
            Vec3f hats;
            for (int a = 0; a < 3; ++a) hats[a] = fmaxf(0, kReach - fabsf(d[a]));
            const float weight = hats.x * hats.y * hats.z;
            if (weight == 0 || !grid.box.holds(node) || grid.owners(node) != 0 ||
                ((inView >> index & 1) == 0 && !sees(node, x)))
                continue;
            if (total == 0) base = nodes(node).value;
            const NodePotential own = cubicAbout(node, d, base);
            const Vec3f weightSlope{copysignf(hats.y * hats.z, -d.x), copysignf(hats.z * hats.x, -d.y),
                                    copysignf(hats.x * hats.y, -d.z)};
            value += weight * own.value;
            gradient += own.gradient * weight + weightSlope * own.value;
            totalSlope += weightSlope;
            total += weight;
        }
        if (total == 0) return {};
        return {static_cast<double>(base) + value / total,
                vecCast<double>((gradient - totalSlope * (value / total)) / total)};
    }

    /// A bit for each neighbour of the nearest node that is sure to see `x`, which is `offset` cells from
    /// that node. An electrode hides nothing that is on the near side of its nearest tangent plane, nor, from
    /// within a bore, anything nearer than its wall.
    GYRO_HOST_DEVICE std::uint32_t plainlyInView(Vec3d x, Vec3f offset) const {
        const Vec3f perMetre = vecCast<float>(cellsPerMetre);
        const float finest = fmaxf(perMetre.x, fmaxf(perMetre.y, perMetre.z));
        const Vec3f sides{finest / perMetre.x, finest / perMetre.y, finest / perMetre.z};
        std::uint32_t inView = ~0U;
        for (int r = 0; r < conductors.count; ++r) {
            if (conductors.regions[r].electrode < 0) continue;
            const Solid& solid = conductors.regions[r].solid;
            // Lengths are in the shortest side of a cell.
            const Vec3f way = vecCast<float>(solid.wayOutTo(x) * finest);
            const float way2 = dot(way, way);
            if (way2 > 2.25F * dot(sides, sides)) continue;
            const float room = way2 > 0 ? 0 : fmaxf(0, static_cast<float>(solid.gapTo(x) * finest));
            GYRO_KEEP_ROLLED
            for (int index = 0; index < 27; ++index) {
                const Vec3f d = scaled(offset - vecCast<float>(neighbourOfNode(index)), sides);
                if (!(dot(d, way) < way2 - 1e-3F * sqrtf(way2 * dot(sides, sides))) &&
                    !(dot(d, d) < 0.99F * room * room))
                    inView &= ~(1U << index);
            }
        }
        return inView;
    }

    /// The Taylor series about a free node, less `base`, at `d` cells from it. A surface can be a whole cell
    /// past the last free node, and a quadratic would then miss the field on a sphere of ten cells' radius by
    /// more than 1%.
    GYRO_HOST_DEVICE NodePotential cubicAbout(Int3 node, Vec3f d, float base) const {
        const Vec3f slope = nodes(node).gradient;
        const Vec3f bend = curvatures(node).times(d);
        NodePotential series{nodes(node).value - base + dot(slope + bend * 0.5F, d), slope + bend};
        GYRO_KEEP_ROLLED
        for (int a = 0; a < 3; ++a) {
            Vec3f change;
            float arms = 0;
            for (int link = 2 * a; link < 2 * a + 2; ++link) {
                const CutGrid::Arm arm = grid.armOf(node, link);
                if (arm.owner != 0 || arm.link != link) continue;
                change +=
                    (curvatures(node + stepAlong(link)).times(d) - bend) * (link % 2 == 0 ? -1.0F : 1.0F);
                ++arms;
            }
            if (arms == 0) continue;
            change = change * (1 / (6 * arms));
            series.value += d[a] * dot(change, d);
            series.gradient += change * (2 * d[a]);
            series.gradient[a] += dot(change, d);
        }
        return series;
    }

    GYRO_HOST_DEVICE bool sees(Int3 from, Vec3d x) const {
        const Vec3d node = grid.box.positionOf(from);
        const Vec3d direction = unit(x - node);
        const double reach = length(x - node) - 1e-6 * grid.box.finest();
        return reach <= 0 || !conductors.mayMeet(node, direction, reach) ||
               conductors.distanceToElectrode(node, direction, reach, false) == kInfinity;
    }
};

struct MarkWholeCell {
    CutGrid grid;
    GridView<std::uint8_t> isWhole;

    GYRO_HOST_DEVICE void operator()(Int3 cell) const {
        bool isFree = true;
        for (int index = 0; index < 8; ++index) {
            const Int3 offset = cornerOfCell(index);
            isFree = isFree && grid.owners(cell + offset) == 0;
            for (int a = 0; a < 3; ++a)
                isFree = isFree && (offset[a] == 1 || grid.cutBy(cell + offset, 2 * a + 1) == 0);
        }
        isWhole(cell) = isFree ? 1 : 0;
    }
};

struct AddSolution {
    GridView<float> solution;
    double volts;
    GridView<double> sum;

    GYRO_HOST_DEVICE void operator()(Int3 node) const { sum(node) += volts * solution(node); }
};

/// Lays a parabola through each free node and the ends of its two arms on each axis.
struct Differentiate {
    PotentialView view;
    GridView<double> potential;
    const double* volts;  ///< Of each owner.

    GYRO_HOST_DEVICE void operator()(Int3 node) const {
        if (view.grid.owners(node) != 0) return;
        const auto slopeOf = [&](const CutGrid::Arm& arm) {
            return ((arm.owner != 0 ? volts[arm.owner] : potential(node + stepAlong(arm.link))) -
                    potential(node)) /
                   arm.length;
        };
        Vec3d gradient;
        Vec3d straight;
        GYRO_UNROLL
        for (int a = 0; a < 3; ++a) {
            const CutGrid::Arm down = view.grid.armOf(node, 2 * a);
            const CutGrid::Arm up = view.grid.armOf(node, 2 * a + 1);
            gradient[a] = (down.length * slopeOf(up) - up.length * slopeOf(down)) / (down.length + up.length);
            straight[a] = 2 * (slopeOf(up) + slopeOf(down)) / (down.length + up.length);
        }
        view.nodes(node) = {static_cast<float>(potential(node)), vecCast<float>(gradient)};
        view.curvatures(node).straight = vecCast<float>(straight);
    }
};

/// The mixed derivatives come from the gradients of the free neighbours.
struct DifferentiateAcross {
    PotentialView view;

    GYRO_HOST_DEVICE void operator()(Int3 node) const {
        if (view.grid.owners(node) != 0) return;
        Vec3f sums;
        Vec3f counts;
        GYRO_UNROLL
        for (int link = 0; link < 6; ++link) {
            const CutGrid::Arm arm = view.grid.armOf(node, link);
            if (arm.owner != 0) continue;
            const Int3 next = node + stepAlong(arm.link);
            Vec3f change = view.nodes(next).gradient - view.nodes(node).gradient;
            // Beside a surface, a second node keeps the one-sided difference at second order.
            if (const CutGrid::Arm onward = view.grid.armOf(next, arm.link);
                view.grid.armOf(node, link ^ 1).owner != 0 && onward.owner == 0 && onward.link == arm.link)
                change = change * 1.5F -
                         (view.nodes(next + stepAlong(arm.link)).gradient - view.nodes(next).gradient) * 0.5F;
            change = change * (link % 2 == 0 ? -1.0F : 1.0F);
            for (int turn = 1; turn < 3; ++turn) {
                sums[(link / 2 + 3 - turn) % 3] += change[(link / 2 + turn) % 3];
                counts[(link / 2 + 3 - turn) % 3] += 1;
            }
        }
        for (int a = 0; a < 3; ++a) view.curvatures(node).mixed[a] = counts[a] > 0 ? sums[a] / counts[a] : 0;
    }
};

struct PutElectrodeField {
    PotentialView view;
    FieldPass pass;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        pass.putElectric(i, scaled(view.at(pass.points[i]).gradient, view.cellsPerMetre) * -1);
    }
};

struct ReadPotential {
    PotentialView view;
    const Vec3d* points;
    double* values;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const { values[i] = view.at(points[i]).value; }
};

/// A step resolves the oscillation in the potential's curvature, and stops just short of each surface.
struct LimitStepsByElectrodes {
    PotentialView view;
    bool findsSurfaces;
    StepLimits limits;

    GYRO_HOST_DEVICE void operator()(std::size_t slot) const {
        const Motion motion = limits.motionOf(slot);
        Vec3d place;
        if (motion.span == 0 || !view.locate(motion.x, place)) return;
        const NodeCurvature curvature = view.curvatures(vecCast<int>(place + Vec3d{0.5, 0.5, 0.5}));
        const Vec3d k = view.cellsPerMetre;
        const double stiffness =
            length(scaled(vecCast<double>(curvature.straight), scaled(k, k))) +
            length(scaled(vecCast<double>(curvature.mixed), {k.y * k.z, k.z * k.x, k.x * k.y}));
        if (!limits.isGuided)
            limits.limit(
                slot, limits.maxTurn / std::sqrt(std::fabs(motion.chargeOverMass) * limits.gain * stiffness));
        if (findsSurfaces) limits.limit(slot, std::fmax(timeToSurface(motion), limits.shortest()));
    }

    GYRO_HOST_DEVICE double timeToSurface(const Motion& motion) const {
        // The feature of the grid keeps a step to a cell or two.
        const double cell = view.grid.box.finest();
        const double time = std::fmin(motion.span, timeToCover(3 * cell, length(motion.v), length(motion.a)));
        const Vec3d chord = (motion.v + motion.a * (time / 2)) * time;
        const Vec3d direction = unit(chord);
        const double reach = 1.1 * length(chord);
        if (!(reach > 0) || !view.conductors.mayMeet(motion.x, direction, reach)) return kInfinity;
        double distance = kInfinity;
        const ConductorVolume* first = nullptr;
        view.conductors.walk(motion.x, direction, reach,
                             [&](const ConductorVolume* region, double from, double /*to*/) {
                                 if (from == 0) first = region;
                                 if (region != first) distance = from;
                                 return region == first;
                             });
        const double skin = 100 * limits.skinShare * cell;
        return timeToCover(distance > skin ? 0.9 * distance : 2 * skin, dot(motion.v, direction),
                           length(motion.a));
    }
};

}  // namespace gyro
