// How each case begins, and how the mouse stirs it.

#pragma once

#include "sim/flow/flow_settings.hpp"
#include "sim/flow/surface.hpp"

namespace gyro {

/// In the flow's own units. The field is its Alfvén speed.
struct FlowPoint {
    Vec3d u, b;
    double pressure = 0;
};

struct InitialFlow {
    FlowCase kind = FlowCase::Cavity;
    Vec3d size;  ///< Of the box.
    Vec3d meanField;
    double wave = 0;
    Vec3d wake;  ///< Where a tunnel's flow gets a nudge, so that its symmetry can break.
    bool isFlat = false, hasInflow = false, parabolic = false, isNudged = false;

    /// `x` counts from the box's low corner.
    GYRO_HOST_DEVICE FlowPoint at(Vec3d x) const {
        FlowPoint point;
        if (kind == FlowCase::TaylorGreen) point = taylorGreen(x.x, x.y, isFlat ? 0 : x.z);
        if (kind == FlowCase::OrszagTang) point = orszagTang(x.x, x.y, x.z);
        if (hasInflow) point.u.x += parabolic ? 6 * x.y / size.y * (1 - x.y / size.y) : 1;
        if (isNudged) {
            const Vec3d r = x - wake;
            point.u += Vec3d{-r.y, r.x, 0} * (0.5 * std::exp(-2 * dot(r, r)));
        }
        if (wave != 0) point.u.y += wave * std::sin(kTwoPi * x.x / size.x);
        point.b += meanField;
        return point;
    }

    GYRO_HOST_DEVICE FlowPoint taylorGreen(double x, double y, double z) const {
        using std::cos, std::sin;
        return {{sin(x) * cos(y) * cos(z), -cos(x) * sin(y) * cos(z), 0},
                {},
                (cos(2 * x) + cos(2 * y)) * (isFlat ? 4 : cos(2 * z) + 2) / 16};
    }

    /// In three dimensions it is the form of Politano, Pouquet and Sulem (Phys. Plasmas 2 (1995) 2931). The
    /// pressure balances both stresses, so that no sound is sent out.
    GYRO_HOST_DEVICE FlowPoint orszagTang(double x, double y, double z) const {
        using std::cos, std::sin;
        const Vec3d u{-2 * sin(y), 2 * sin(x), 0};
        const Vec3d b = isFlat ? Vec3d{-2 * sin(y), 2 * sin(2 * x), 0}
                               : Vec3d{-2 * sin(2 * y) + sin(z), 2 * sin(x) + sin(z), sin(x) + sin(y)} * 0.8;
        const double tension = isFlat ? 3.2 * cos(2 * x) * cos(y)
                                      : 0.64 * (3.2 * cos(x) * cos(2 * y) - cos(z) * (cos(x) + cos(y)));
        return {u, b, -4 * cos(x) * cos(y) + tension - dot(b, b) / 2 + (isFlat ? 2 : 1.92)};
    }
};

/// Starts a cell with the stress that its gradients call for, or the first steps would ring.
template <bool Magnetic>
struct StartCell {
    Lattice lattice;
    Int3 first;  ///< Of the slab.
    InitialFlow flow;
    Fluid fluid;
    double cellSize, speed;  ///< In L, and U in lattice units.

    GYRO_HOST_DEVICE void operator()(Int3 cell) const {
        const Vec3d x = (vecCast<double>(first + cell) + Vec3d{0.5, 0.5, 0.5}) * cellSize;
        const FlowPoint here = flow.at(x);
        CellState<float, Magnetic> state{};
        state.excess = static_cast<float>(3 * speed * speed * here.pressure);

        for (int a = 0; a < 3; ++a) {
            constexpr double kShift = 1e-4;  // Of a cell.
            Vec3d shifted = x;
            shifted[a] += kShift * cellSize;
            const FlowPoint near = flow.at(shifted);
            const Vec3f strain = vecCast<float>((near.u - here.u) * (-speed / kShift * fluid.tau / 3));
            state.u[a] = static_cast<float>(speed * here.u[a]) - fluid.force[a] / 2;
            state.b[a] = static_cast<float>(speed * here.b[a]);
            state.normal[a] = 2 * strain[a];
            state.shear[a] += strain[(a + 1) % 3];
            state.shear[(a + 2) % 3] += strain[(a + 2) % 3];
            for (int c = 0; c < 3; ++c)
                state.flux[a][c] =
                    static_cast<float>((near.b[c] - here.b[c]) * (-speed / kShift * fluid.magneticTau / 4));
        }
        state.dropTrace();
        lattice.set(cell, state);
    }
};

/// Draws the fluid in a ball towards a velocity, in lattice units.
template <bool Magnetic>
struct StirCell {
    Lattice lattice;
    Int3 low;  ///< Of the cells that are visited.
    Vec3d center, velocity;
    double radius;

    GYRO_HOST_DEVICE void operator()(Int3 place) const {
        const Int3 cell = low + place;
        const Vec3d offset = (vecCast<double>(cell) + Vec3d{0.5, 0.5, 0.5} - center) / radius;
        if (dot(offset, offset) >= 1) return;
        CellState<float, Magnetic> state = lattice.get<Magnetic>(cell);
        GYRO_UNROLL
        for (int a = 0; a < 3; ++a)
            state.u[a] +=
                static_cast<float>(0.35 * square(1 - dot(offset, offset)) * (velocity[a] - state.u[a]));
        lattice.set(cell, state);
    }
};

template <bool Magnetic>
struct CalmSolid {
    Lattice lattice;
    GridView<CellKind> kinds;
    Vec3f velocity, field;

    GYRO_HOST_DEVICE void operator()(Int3 cell) const {
        if (kinds(cell) != CellKind::Solid) return;
        CellState<float, Magnetic> state{};
        state.excess = fabsf(lattice.excessAt(cell)) < 0.1F ? lattice.excessAt(cell) : 0;
        for (int a = 0; a < 3; ++a) {
            state.u[a] = velocity[a];
            state.b[a] = field[a];
        }
        lattice.set(cell, state);
    }
};

}  // namespace gyro
