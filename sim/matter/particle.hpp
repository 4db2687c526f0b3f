// A particle on its way through matter. Energies are kinetic, and in units of the electron's mc².

#pragma once

#include "sim/base/single.hpp"
#include "sim/matter/material.hpp"

namespace gyro {

inline constexpr double kElectronRadius = 2.8179403262e-15;

enum class ParticleKind : std::uint8_t { Photon, Electron, Positron, Heavy };

/// A charged species.
struct Projectile {
    ParticleKind kind = ParticleKind::Electron;
    float mass = 1, charge = -1;  ///< In electron masses and elementary charges.

    GYRO_HOST_DEVICE float betaSquared(float energy) const {
        const float total = energy + mass;
        return energy * (total + mass) / (total * total);
    }
    GYRO_HOST_DEVICE float momentumSquared(float energy) const { return energy * (energy + 2 * mass); }

    bool operator==(const Projectile&) const = default;
};

/// The random numbers of one track (SplitMix64; Steele, Lea and Flood 2014). A primary's stream is keyed by
/// Philox, and a secondary's by its parent's, so no order of the work changes a number.
struct TrackRandom {
    struct Pair {
        float first, second;
    };

    std::uint64_t state = 0;

    GYRO_HOST_DEVICE static std::uint64_t mixed(std::uint64_t word) {
        word = (word ^ word >> 30) * 0xBF58'476D'1CE4'E5B9;
        word = (word ^ word >> 27) * 0x94D0'49BB'1331'11EB;
        return word ^ word >> 31;
    }

    GYRO_HOST_DEVICE std::uint64_t bits() { return mixed(state += 0x9E37'79B9'7F4A'7C15); }
    /// Uniform in (0, 1). Near zero, the numbers are 2e-10 apart.
    GYRO_HOST_DEVICE Pair pair() {
        const std::uint64_t word = bits();
        return {toUniform(static_cast<std::uint32_t>(word >> 32)),
                toUniform(static_cast<std::uint32_t>(word))};
    }
    GYRO_HOST_DEVICE float uniform() { return pair().first; }
    /// Exponential, with a mean of 1. Small values keep their digits, for the events of a thin gas.
    GYRO_HOST_DEVICE float exponential() {
        const float draw = uniform();
        return draw < 0.01F ? draw * (1 + draw * (0.5F + draw / 3)) : -quickLog(1 - draw);
    }
    /// Another stream, which an observer can draw from without changing this one.
    GYRO_HOST_DEVICE TrackRandom aside(std::uint64_t purpose) const { return {mixed(state ^ purpose)}; }

private:
    GYRO_HOST_DEVICE static float toUniform(std::uint32_t word) {
        return atMost((static_cast<float>(word) + 0.5F) * 0x1p-32F, 0x1.fffffep-1F);
    }
};

/// Turns the unit vector `axis` by the angle whose cosine is 1 - `drop`, towards an azimuth of `turns`.
GYRO_HOST_DEVICE Vec3f deflected(Vec3f axis, float drop, float turns) {
    const Vec3f flat = onCircle(turns);
    // The azimuth is mirrored as the nearer pole is mirrored onto the axis.
    const float sign = axis.z < 0 ? -1.0F : 1.0F;
    const float lean = dot(axis, flat) / (1 + sign * axis.z);
    const Vec3f aside{flat.x - axis.x * lean, flat.y - axis.y * lean, -(sign + axis.z) * lean};
    drop = atMost(atLeast(drop, 0), 2);
    const Vec3f result = axis * (1 - drop) + aside * sqrtf(drop * (2 - drop));
    return result * (1.5F - 0.5F * dot(result, result));  // So that rounding does not add up.
}

GYRO_HOST_DEVICE Vec3f anyDirection(TrackRandom& random) {
    const auto [height, turns] = random.pair();
    return deflected({0, 0, 1}, 2 * height, turns);
}

/// The 1 - cos θ of a ray that has `drop` in the frame of an electron with this energy.
GYRO_HOST_DEVICE float aberrated(float drop, float energy) {
    const float beta = sqrtf(Projectile{}.betaSquared(energy));
    const float lag = 1 / ((energy + 1) * (energy + 1) * (1 + beta));  // 1 - β
    return lag * drop / (lag + beta * (2 - drop));
}

/// Equally in all directions of the frame of an electron that flies along `axis`.
GYRO_HOST_DEVICE Vec3f beamedAlong(Vec3f axis, float energy, TrackRandom& random) {
    const auto [height, turns] = random.pair();
    return deflected(axis, aberrated(2 * height, energy), turns);
}

/// All that follows depends on this alone.
struct Particle {
    /// Values of `region`, besides -1 for none. One that is gone meets nothing more.
    static constexpr std::int16_t kUnlocated = -2, kGone = -3;

    Vec3d x;
    double energy = 0;
    double timeLeft = 0;  ///< Until the end of the run's present step. A secondary's may be negative.
    double lost = 0;      ///< To matter, in this step of the run.
    TrackRandom random;
    Vec3f direction;
    float freePaths = 0;  ///< To its next hard collision.
    float safety = 0;     ///< No surface is nearer than this.
    float chord = 0;      ///< Through its region, as it entered it.
    float pathInside = 0;
    std::int16_t region = kUnlocated;
    ParticleKind kind = ParticleKind::Electron;
    bool isForced = false;  ///< It has the weight 1/forcing, as all of its descendants have.
    bool isPrimary = true;
    bool hasEnded = false;
};

/// A particle that a collision makes.
struct Product {
    double energy;
    Vec3f direction;
    std::int32_t choice;  ///< Its place among the LineChoices; -1 in a continuum.
    ParticleKind kind;
    Process process;  ///< Of a photon.
    bool isForced;
};

}  // namespace gyro
