// One cell's lattice Boltzmann collision, in lattice units. `Real` is a float, or on the CPU a vector of
// them.
//
// The fluid is D3Q19. Its populations are held less their weights at rest, so that all digits describe the
// flow. The collision relaxes the shear stress at the rate that sets the viscosity, and sets every higher
// cumulant to its equilibrium (Geier et al., Comput. Math. Appl. 70 (2015) 507). So nothing but the stress
// survives to ring as the viscosity nears zero. That leaves nine numbers a cell, and only those are stored:
// the populations exist only on their way from one cell to the next.
//
// A magnetic field takes a D3Q7 lattice for each component (Dellar, J. Comput. Phys. 179 (2002) 95). All of
// its moments relax at one rate: with the even ones set to equilibrium, a uniform field is unstable.

#pragma once

#include <cmath>
#include <cstddef>

#include "sim/base/vec3.hpp"

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array has no device functions.
namespace gyro {

inline constexpr int kDirections = 19, kMagneticDirections = 7;

/// A cell's slots: the fluid's populations, then those of Bx, By and Bz.
template <bool Magnetic>
inline constexpr int kSlots = kDirections + (Magnetic ? 3 * kMagneticDirections : 0);

GYRO_HOST_DEVICE constexpr int directionOf(int slot) {
    return slot < kDirections ? slot : (slot - kDirections) % kMagneticDirections;
}

GYRO_HOST_DEVICE constexpr int oppositeOf(int slot) {
    return directionOf(slot) == 0 ? slot : (directionOf(slot) % 2 == 1 ? slot + 1 : slot - 1);
}

/// A direction's velocity along an axis. The directions are: rest; +x, -x, +y, -y, +z, -z; and for each of
/// the planes xy, yz and zx, (+, +), (-, -), (+, -), (-, +).
GYRO_HOST_DEVICE constexpr int stepOf(int direction, int axis) {
    const int sign = direction % 2 == 1 ? 1 : -1;
    if (direction < 7) return direction > 0 && (direction - 1) / 2 == axis ? sign : 0;
    const int plane = (direction - 7) / 4;
    if (axis == plane) return sign;
    return axis != (plane + 1) % 3 ? 0 : ((direction - 7) % 4 < 2 ? sign : -sign);
}

GYRO_HOST_DEVICE constexpr Int3 stepOf(int direction) {
    return {stepOf(direction, 0), stepOf(direction, 1), stepOf(direction, 2)};
}

/// The numbers that a cell keeps from step to step.
template <bool Magnetic>
inline constexpr int kMoments = Magnetic ? 30 : 9;

GYRO_HOST_DEVICE constexpr float weightOf(int direction) {
    return direction == 0 ? 1.0F / 3 : (direction < 7 ? 1.0F / 18 : 1.0F / 36);
}

struct Fluid {
    float tau = 1, magneticTau = 1;  ///< ν = (τ - 1/2)/3, and η = (τ - 1/2)/4.
    float smagorinsky = 0;           ///< The square of its constant.
    Vec3f force;                     ///< On a unit volume.
    float rate = 1 / tau;
};

GYRO_HOST_DEVICE float rootOf(float value) {
    return sqrtf(value);
}

template <typename Lanes>
GYRO_HOST_DEVICE Lanes rootOf(Lanes values) {
    for (unsigned lane = 0; lane < sizeof values / sizeof(float); ++lane) values[lane] = sqrtf(values[lane]);
    return values;
}

/// The sums of the populations that have reached a cell so far.
template <typename Real, bool Magnetic>
struct Arrivals {
    Real mass, momentum[3], normal[3], shear[3];
    Real field[Magnetic ? kSlots<true> - kDirections : 1];

    /// They are all -0, to which the compiler need not add.
    GYRO_HOST_DEVICE static Arrivals none() {
        Arrivals sums;
        sums.mass = -Real{};
        GYRO_UNROLL
        for (int a = 0; a < 3; ++a) sums.momentum[a] = sums.normal[a] = sums.shear[a] = -Real{};
        GYRO_UNROLL
        for (Real& population : sums.field) population = -Real{};
        return sums;
    }

    /// A number at a time, as a copy of the whole would go through memory.
    GYRO_HOST_DEVICE void take(const Arrivals& other) {
        mass = other.mass;
        GYRO_UNROLL
        for (int a = 0; a < 3; ++a) {
            momentum[a] = other.momentum[a];
            normal[a] = other.normal[a];
            shear[a] = other.shear[a];
        }
        GYRO_UNROLL
        for (int slot = kDirections; slot < kSlots<Magnetic>; ++slot)
            field[slot - kDirections] = other.field[slot - kDirections];
    }

    GYRO_HOST_DEVICE void addAll(const Real* f) {
        GYRO_UNROLL
        for (int rise = -1; rise <= 1; ++rise) addLayer(rise, f);
    }

    /// Adds those of `f` that move by `rise` along z.
    GYRO_HOST_DEVICE void addLayer(int rise, const Real* f) {
        const Real east = f[rise == 0 ? 1 : (rise > 0 ? 15 : 18)];
        const Real west = f[rise == 0 ? 2 : (rise > 0 ? 17 : 16)];
        const Real north = f[rise == 0 ? 3 : (rise > 0 ? 11 : 13)];
        const Real south = f[rise == 0 ? 4 : (rise > 0 ? 14 : 12)];
        Real all = f[rise == 0 ? 0 : (rise > 0 ? 5 : 6)] + ((east + west) + (north + south));
        momentum[0] += east - west;
        momentum[1] += north - south;
        normal[0] += east + west;
        normal[1] += north + south;
        if (rise == 0) {
            const Real corners = (f[7] + f[8]) + (f[9] + f[10]);
            momentum[0] += (f[7] - f[8]) + (f[9] - f[10]);
            momentum[1] += (f[7] - f[8]) - (f[9] - f[10]);
            normal[0] += corners;
            normal[1] += corners;
            shear[0] += (f[7] + f[8]) - (f[9] + f[10]);
            all += corners;
        } else {
            momentum[2] += rise > 0 ? all : -all;
            normal[2] += all;
            shear[1] += rise > 0 ? north - south : -(north - south);
            shear[2] += rise > 0 ? east - west : -(east - west);
        }
        mass += all;
        GYRO_UNROLL
        for (int slot = kDirections; slot < kSlots<Magnetic>; ++slot) {
            if (stepOf(directionOf(slot), 2) == rise) field[slot - kDirections] += f[slot];
        }
    }
};

/// A cell that streams along z, a layer at a time. It holds what has reached the cell below the present
/// layer, and what is on its way to the next.
template <typename Real, bool Magnetic>
struct ColumnStream {
    Arrivals<Real, Magnetic> below;
    Real rising[Magnetic ? 8 : 5];

    GYRO_HOST_DEVICE static constexpr int slotOf(int index) {
        constexpr int kRising[] = {5, 11, 14, 15, 17, kDirections + 5, kDirections + 12, kDirections + 19};
        return kRising[index];
    }

    /// What has risen into the present layer.
    GYRO_HOST_DEVICE Arrivals<Real, Magnetic> risen() const {
        Real f[kSlots<Magnetic>] = {};
        GYRO_UNROLL
        for (int i = 0; i < (Magnetic ? 8 : 5); ++i) f[slotOf(i)] = rising[i];
        auto sums = Arrivals<Real, Magnetic>::none();
        sums.addLayer(1, f);
        return sums;
    }

    /// `f` are the present layer's populations, moved along x and y, and `here` began as risen(). Returns the
    /// finished cell below.
    GYRO_HOST_DEVICE Arrivals<Real, Magnetic> advance(Arrivals<Real, Magnetic> here, const Real* f) {
        auto finished = Arrivals<Real, Magnetic>::none();
        finished.take(below);
        here.addLayer(0, f);
        below.take(here);
        finished.addLayer(-1, f);
        GYRO_UNROLL
        for (int i = 0; i < (Magnetic ? 8 : 5); ++i) rising[i] = f[slotOf(i)];
        return finished;
    }
};

/// All that a collision keeps of a cell's populations.
template <typename Real, bool Magnetic>
struct CellState {
    static constexpr float kThird = 1.0F / 3;

    Real excess;     ///< The density, less one.
    Real perMass;    ///< One over the density.
    Real u[3];       ///< Momentum over density.
    Real normal[3];  ///< The stress out of equilibrium, over density and less its trace: xx, yy, zz.
    Real shear[3];   ///< xy, yz, zx.
    Real b[3];
    Real flux[3][3];  ///< Of B[c] along axis a, out of equilibrium: -τ/4 ∂B[c]/∂x[a].

    Real bend[3][3];  ///< The mean of the same two populations, out of equilibrium.

    /// The velocity in the middle of the force's kick, which is the fluid's. `kicks` is 1/2 before it and
    /// -1/2 after.
    GYRO_HOST_DEVICE Real velocity(int a, const Fluid& fluid, float kicks) const {
        return u[a] + kicks * fluid.force[a] * perMass;
    }

    GYRO_HOST_DEVICE Real maxwellNormal(int a) const {
        return 0.5F * perMass *
               (b[(a + 1) % 3] * b[(a + 1) % 3] + b[(a + 2) % 3] * b[(a + 2) % 3] - b[a] * b[a]);
    }

    GYRO_HOST_DEVICE Real carriedFlux(int a, int c, const Fluid& fluid, float kicks) const {
        return a == c ? Real{} : velocity(a, fluid, kicks) * b[c] - b[a] * velocity(c, fluid, kicks);
    }

    /// One of the kMoments. Call restore() once they are all set.
    GYRO_HOST_DEVICE Real& moment(int index) {
        if (index < 4) return index == 0 ? excess : u[index - 1];
        if (index < 9) return index < 6 ? normal[index - 4] : shear[index - 6];
        if (index < 12) return b[index - 9];
        return index < 21 ? flux[(index - 12) / 3][index % 3] : bend[(index - 21) / 3][index % 3];
    }

    GYRO_HOST_DEVICE void restore() {
        perMass = 1.0F / (1.0F + excess);
        normal[2] = -(normal[0] + normal[1]);
    }

    GYRO_HOST_DEVICE void read(const Arrivals<Real, Magnetic>& sums, const Fluid& fluid) {
        excess = sums.mass;
        perMass = 1.0F / (1.0F + excess);
        GYRO_UNROLL
        for (int a = 0; a < 3; ++a) u[a] = sums.momentum[a] * perMass;
        GYRO_UNROLL
        for (int a = 0; a < 3; ++a) {
            normal[a] = sums.normal[a] * perMass - u[a] * u[a];
            shear[a] = sums.shear[a] * perMass - u[a] * u[(a + 1) % 3];
        }
        if constexpr (Magnetic) readField(sums.field, fluid);
        dropTrace();
    }

    GYRO_HOST_DEVICE void dropTrace() {
        const Real mean = kThird * (normal[0] + normal[1] + normal[2]);
        GYRO_UNROLL
        for (Real& stress : normal) stress -= mean;
    }

    GYRO_HOST_DEVICE void readField(const Real* g, const Fluid& fluid) {
        GYRO_UNROLL
        for (int c = 0; c < 3; ++c) {
            const Real* own = &g[std::ptrdiff_t{kMagneticDirections} * c];
            b[c] = own[0] + (own[1] + own[2]) + (own[3] + own[4]) + (own[5] + own[6]);
        }
        GYRO_UNROLL
        for (int a = 0; a < 3; ++a) {
            normal[a] -= maxwellNormal(a);
            shear[a] += b[a] * b[(a + 1) % 3] * perMass;
            GYRO_UNROLL
            for (int c = 0; c < 3; ++c) {
                const Real* pair = &g[kMagneticDirections * c + 2 * a + 1];
                flux[a][c] = pair[0] - pair[1] - carriedFlux(a, c, fluid, 0.5F);
                bend[a][c] = 0.5F * (pair[0] + pair[1]) - 0.125F * b[c];
            }
        }
    }

    GYRO_HOST_DEVICE Real stressSquared() const {
        Real sum = -Real{};
        GYRO_UNROLL
        for (int a = 0; a < 3; ++a) sum += normal[a] * normal[a] + 2.0F * shear[a] * shear[a];
        return sum;
    }

    /// Where a layer at a wall is far thinner than a cell, its stress would grow without bound. So the
    /// viscosity there has a floor, which is zero up to a stress, `limit`, that resolved flows stay below.
    /// This scales the stress so that the next collision acts as with that floor.
    GYRO_HOST_DEVICE void cushion(const Fluid& fluid, Real isAtWall, float limit = 0.01F) {
        const Real floorRate = 1.0F / (0.5F + 50.0F * isAtWall * (stressSquared() - limit * limit));
        const Real ownRate = rate(fluid);
        const Real scale = ((floorRate < ownRate) & (floorRate > 0.0F) & (ownRate > 1.1F)) != 0
                               ? (1.0F - floorRate) / (1.0F - ownRate)
                               : Real{} + 1.0F;
        GYRO_UNROLL
        for (int a = 0; a < 3; ++a) {
            normal[a] *= scale;
            shear[a] *= scale;
        }
    }

    /// τ/4 times the current along an axis.
    GYRO_HOST_DEVICE Real curlFlux(int a) const {
        return flux[(a + 2) % 3][(a + 1) % 3] - flux[(a + 1) % 3][(a + 2) % 3];
    }

    GYRO_HOST_DEVICE Real curlFluxSquared() const {
        return curlFlux(0) * curlFlux(0) + curlFlux(1) * curlFlux(1) + curlFlux(2) * curlFlux(2);
    }

    /// 1/τ, with Smagorinsky's eddy viscosity (Hou et al., arXiv:comp-gas/9401004).
    GYRO_HOST_DEVICE Real rate(const Fluid& fluid) const {
        if (fluid.smagorinsky == 0) return Real{} + fluid.rate;
        return 2.0F / (fluid.tau +
                       rootOf(fluid.tau * fluid.tau + 25.456F * fluid.smagorinsky * rootOf(stressSquared())));
    }

    /// The same for the field, whose eddy resistivity is the constant squared times |J|.
    GYRO_HOST_DEVICE Real magneticRate(const Fluid& fluid) const {
        const float tau = fluid.magneticTau;
        if (fluid.smagorinsky == 0) return Real{} + 1 / tau;
        return 2.0F / (tau + rootOf(tau * tau + 64.0F * fluid.smagorinsky * rootOf(curlFluxSquared())));
    }

    GYRO_HOST_DEVICE void collide(const Fluid& fluid) {
        const Real kept = 1.0F - rate(fluid);
        GYRO_UNROLL
        for (int a = 0; a < 3; ++a) {
            normal[a] *= kept;
            shear[a] *= kept;
            u[a] += fluid.force[a] * perMass;
        }
        if constexpr (Magnetic) {
            const Real keptFlux = 1.0F - magneticRate(fluid);
            GYRO_UNROLL
            for (int i = 0; i < 9; ++i) {
                flux[i / 3][i % 3] *= keptFlux;
                bend[i / 3][i % 3] *= keptFlux;
            }
        }
    }

    /// After the collision: the populations that have this state, and no cumulant past the second. D3Q19
    /// holds the moments up to x²y², so each edge's population is a quarter of a sum of four of them.
    GYRO_HOST_DEVICE void write(Real* f, const Fluid& fluid) const {
        const Real density = 1.0F + excess;
        Real spread[3];  // The second moment over density, less a third.
        Real even[3];    // What is left for the two populations on each axis: their sum and their difference.
        Real odd[3];
        GYRO_UNROLL
        for (int a = 0; a < 3; ++a) {
            spread[a] = normal[a] + u[a] * u[a];
            if constexpr (Magnetic) spread[a] += maxwellNormal(a);
            even[a] = kThird * excess + density * spread[a];
            odd[a] = density * u[a];
        }
        f[0] = excess;
        GYRO_UNROLL
        for (int a = 0; a < 3; ++a) {
            const int c = (a + 1) % 3;
            Real stress = shear[a];
            if constexpr (Magnetic) stress -= b[a] * b[c] * perMass;
            const Real both = u[a] * u[c];
            const Real ac = density * (stress + both);
            const Real aac = density * (u[c] * (kThird + spread[a]) + 2.0F * u[a] * stress);
            const Real acc = density * (u[a] * (kThird + spread[c]) + 2.0F * u[c] * stress);
            const Real aacc = kThird * kThird * excess +
                              density * (kThird * (spread[a] + spread[c]) + spread[a] * spread[c] +
                                         stress * (4.0F * both + 2.0F * stress));
            Real* edge = &f[7 + 4 * a];
            edge[0] = 0.25F * ((aacc + ac) + (acc + aac));
            edge[1] = 0.25F * ((aacc + ac) - (acc + aac));
            edge[2] = 0.25F * ((aacc - ac) + (acc - aac));
            edge[3] = 0.25F * ((aacc - ac) - (acc - aac));
            even[a] -= aacc;
            even[c] -= aacc;
            odd[a] -= acc;
            odd[c] -= aac;
            f[0] -= aacc;
        }
        GYRO_UNROLL
        for (int a = 0; a < 3; ++a) {
            f[2 * a + 1] = 0.5F * (even[a] + odd[a]);
            f[2 * a + 2] = 0.5F * (even[a] - odd[a]);
            f[0] -= even[a];
        }
        if constexpr (Magnetic) writeField(f + kDirections, fluid);
    }

    GYRO_HOST_DEVICE void writeField(Real* g, const Fluid& fluid) const {
        GYRO_UNROLL
        for (int c = 0; c < 3; ++c) {
            Real* own = &g[std::ptrdiff_t{kMagneticDirections} * c];
            own[0] = 0.25F * b[c] - 2.0F * (bend[0][c] + bend[1][c] + bend[2][c]);
            GYRO_UNROLL
            for (int a = 0; a < 3; ++a) {
                const Real half = 0.5F * (flux[a][c] + carriedFlux(a, c, fluid, -0.5F));
                own[2 * a + 1] = 0.125F * b[c] + bend[a][c] + half;
                own[2 * a + 2] = 0.125F * b[c] + bend[a][c] - half;
            }
        }
    }
};

}  // namespace gyro
// NOLINTEND(modernize-avoid-c-arrays)
