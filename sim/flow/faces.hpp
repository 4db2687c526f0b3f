// The walls and openings of the flow's box. What comes back along a link that one of them cuts depends on
// that cell alone.

#pragma once

#include "sim/flow/collision.hpp"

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
    SlidesBothWays
};

/// The faces of the box, in lattice units.
struct Faces {
    Side sides[6] = {};  ///< Low x, high x, low y, and so on.
    float speed = 0;     ///< Of a sliding wall, and the mean of the inflow.
    bool isParabolic = false;
    Vec3f field;  ///< The walls are insulators, and hold it.

    bool operator==(const Faces&) const = default;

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
        if (side == Side::Inflow) return {isParabolic ? 6 * height * (1 - height) * speed : speed, 0, 0};
        if (side == Side::SlidesBothWays) return {speed, speed, 0};
        return {side == Side::SlidesAlongX ? speed : 0, side == Side::SlidesAlongY ? speed : 0, 0};
    }
};

/// What the faces do to the links of a cell that touches a certain set of them. Each mask has a bit for each
/// direction.
struct FaceRule {
    static constexpr unsigned kCount = 64;

    /// What a wall's motion takes from a population that bounces off it.
    float push[kDirections] = {};
    std::uint32_t cut = 0, outflow = 0, parabolic = 0;

    /// `touched` has a bit for each face, in their order.
    static FaceRule of(const Faces& faces, unsigned touched) {
        FaceRule rule;
        for (int direction = 1; direction < kDirections; ++direction) {
            const Int3 step = stepOf(direction);
            Int3 to;
            for (int a = 0; a < 3; ++a)
                to[a] = (touched >> (2 * a + (step[a] > 0 ? 1 : 0)) & 1) != 0 ? step[a] : 0;
            const Side side = faces.across(to, {1, 1, 1});
            if (side == Side::Periodic) continue;
            rule.cut |= 1U << direction;
            rule.outflow |= side == Side::Outflow ? 1U << direction : 0;
            rule.parabolic |= side == Side::Inflow && faces.isParabolic ? 1U << direction : 0;

            const Vec3f wall = faces.velocityOf(side, 0.5F);
            rule.push[direction] =
                6 * weightOf(direction) *
                (wall.x * static_cast<float>(step.x) + wall.y * static_cast<float>(step.y));
        }
        return rule;
    }
};

struct FaceRules {
    const FaceRule* rules;  ///< By the faces that are touched.
    Vec3f field;
    float perHeight;  ///< One over the cells along y.
    float easing;     ///< The share of the pressure at the outflow that is let go in a step: so little that
                      ///< sound leaves.

    /// Fills `back` with all that comes back to a cell in the row `y`, and zeros elsewhere. `state` has
    /// collided, and `after` are its populations.
    template <typename Real, bool Magnetic>
    GYRO_HOST_DEVICE void returnTo(Real* back, const FaceRule& rule, int y, CellState<Real, Magnetic> state,
                                   const Real* after, const Fluid& fluid) const {
        GYRO_UNROLL
        for (int slot = 0; slot < kSlots<Magnetic>; ++slot) {
            const int direction = directionOf(slot);
            const Real bounced =
                slot < kDirections ? after[slot] - rule.push[slot]
                                   : 0.25F * field[(slot - kDirections) / kMagneticDirections] - after[slot];
            back[oppositeOf(slot)] = direction != 0 && (rule.cut >> direction & 1) != 0 ? bounced : -Real{};
        }
        if (rule.parabolic != 0) {
            GYRO_UNROLL
            for (int slot = 1; slot < kDirections; ++slot) {
                const float height =
                    (static_cast<float>(y) + 0.5F * static_cast<float>(1 + stepOf(slot, 1))) * perHeight;
                if (stepOf(slot, 0) < 0 && (rule.parabolic >> slot & 1) != 0)
                    back[oppositeOf(slot)] += rule.push[slot] * (1 - 2 * height) * (1 - 2 * height);
            }
        }
        if (rule.outflow == 0) return;
        // A copy of this cell lies beyond the outflow. It has no stress, or the last cells would feed on
        // their own.
        Real calm[kSlots<Magnetic>];
        GYRO_UNROLL
        for (int a = 0; a < 3; ++a) state.normal[a] = state.shear[a] = -Real{};
        state.write(calm, fluid);
        GYRO_UNROLL
        for (int slot = 1; slot < kSlots<Magnetic>; ++slot) {
            if (stepOf(directionOf(slot), 0) <= 0) continue;
            const Real copy =
                slot >= kDirections
                    ? after[oppositeOf(slot)]
                    : (state.u[0] > 0.0F ? calm[oppositeOf(slot)] - weightOf(slot) * easing * state.excess
                                         : after[slot]);
            back[oppositeOf(slot)] =
                (rule.outflow >> directionOf(slot) & 1) != 0 ? copy : back[oppositeOf(slot)];
        }
    }
};

}  // namespace gyro
// NOLINTEND(modernize-avoid-c-arrays)
