#pragma once

#include "sim/field/turbulence/mode.hpp"
#include "sim/field/turbulence/phase.hpp"

// Modes in the forms that the kernels read. Each form says how a point is prepared for a tile (`locate`),
// and is a whole number of 16-byte words. Single-precision amplitudes are in units of PackedModes::scale.

namespace gyro {

/// A mode on the lattice: three integer multiply-adds give its phase.
struct alignas(16) LatticeWave {
    using Real = float;
    using Position = Vec3<Turns>;

    Vec3<Turns> k;  ///< Whole turns in its tile's period.
    Turns phase;
    Vec3f b;

    GYRO_HOST_DEVICE static Position locate(Vec3d x, int exponent) {
        return {fractionOf(x.x, exponent), fractionOf(x.y, exponent), fractionOf(x.z, exponent)};
    }
    GYRO_HOST_DEVICE Turns phaseAt(Position x) const { return k.z * x.z + (k.y * x.y + (k.x * x.x + phase)); }
};

/// A mode with any wave vector: its phase takes double precision.
struct alignas(16) FreeWave {
    using Real = float;
    using Position = Vec3d;

    Vec3d k;  ///< Turns a metre.
    double phase;
    Vec3f b;

    GYRO_HOST_DEVICE static Position locate(Vec3d x, int /*exponent*/) { return x; }
    GYRO_HOST_DEVICE Turns phaseAt(Position x) const {
        return wrapTurns(k.z * x.z + (k.y * x.y + (k.x * x.x + phase)));
    }
};

/// A mode as it is, for a sum in double precision throughout.
struct alignas(16) ExactWave {
    using Real = double;
    using Position = Vec3d;

    Vec3d k;
    double phase;
    Vec3d b;

    GYRO_HOST_DEVICE static Position locate(Vec3d x, int /*exponent*/) { return x; }
    GYRO_HOST_DEVICE double phaseAt(Position x) const { return dot(k, x) + phase; }
};

struct LibraryCosine {
    GYRO_HOST_DEVICE static float of(Turns phase) { return libraryCosine(phase); }
    GYRO_HOST_DEVICE static double of(double radians) { return std::cos(radians); }
};

/// A run of waves that share one period. Each tile is summed from zero and the tiles are added in order,
/// so no way of sharing out the work changes a bit of the result.
struct Tile {
    int first = 0, count = 0;
    int exponent = 0;  ///< The period is 2^-exponent metres.
};

inline constexpr int kWavesPerTile = 128;

}  // namespace gyro
