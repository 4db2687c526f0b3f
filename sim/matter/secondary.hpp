// A secondary depends on its burst and its index alone, so any thread can make any of them, in any order.

#pragma once

#include <string_view>

#include "sim/compute/exact_sum.hpp"
#include "sim/compute/random.hpp"
#include "sim/matter/matter_view.hpp"
#include "sim/matter/process/light.hpp"
#include "sim/particles/kinematics.hpp"

namespace gyro {

/// One row of secondaries.npy.
struct Secondary {
    static constexpr int kWords = 15;
    static constexpr std::string_view kColumns =
        "[('primary', '<i8'), ('index', '<i8'), ('t', '<f8'), ('x', '<f8'), ('y', '<f8'), ('z', '<f8'), "
        "('energy', '<f8'), ('dx', '<f8'), ('dy', '<f8'), ('dz', '<f8'), ('weight', '<f8'), "
        "('primary_energy', '<f8'), ('primary_dx', '<f4'), ('primary_dy', '<f4'), ('primary_dz', '<f4'), "
        "('region', '<i4'), ('life', '<u4'), ('process', '<i2'), ('line', '<i2')]";

    std::uint64_t primary, index;
    double time;
    Vec3d x;
    double energy;  ///< eV.
    Vec3d direction;
    double weight;
    double primaryEnergy;  ///< eV.
    Vec3f primaryDirection;
    std::int32_t region;
    std::uint32_t life;
    std::int16_t process;
    std::int16_t line;  ///< -1 in a continuum.

    bool operator==(const Secondary&) const = default;
};
static_assert(sizeof(Secondary) == 120);

/// A hash of all 120 bytes. A run's checksum is the sum of them, modulo 2^64.
GYRO_HOST_DEVICE std::uint64_t hashOf(const Secondary& record) {
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): std::array has no device functions.
    std::uint64_t words[Secondary::kWords];
    std::memcpy(words, &record, sizeof record);
    std::uint64_t hash = 1;
    for (const std::uint64_t word : words) {
        hash = (hash ^ word) * 0x9E37'79B9'7F4A'7C15;
        hash ^= hash >> 32;
    }
    return hash;
}

/// A straight piece of a primary's path, inside one region.
struct Substep {
    Vec3d from, direction;
    double length = 0;
    double time = 0, duration = 0;
    double kinetic = 0;  ///< Halfway along it, in rest energies.
};

/// The secondaries that one process emits on one substep. Their indices count up from `first`.
struct alignas(16) Burst {
    Substep substep;
    std::uint64_t primary = 0, first = 0;
    std::uint32_t life = 0;
    std::int16_t region = 0;
    Process process = Process::Rate;
    bool isForced = false;
    float beta = 0;  ///< For Cherenkov light.
    // A photon from a collision is a burst of one, and is known already.
    Vec3f direction{};
    float energy = 0;
    std::int32_t choice = -1;
};
static_assert(sizeof(Burst) == 128);

/// The records of a cascade come in no order, so their indices hold a mark, the generation and a hash.
struct CascadeIndex {
    static constexpr int kMark = 62, kGeneration = 54;

    GYRO_HOST_DEVICE static std::uint64_t of(int generation, std::uint64_t hash) {
        return 1ULL << kMark | lesser(static_cast<std::uint64_t>(generation), 255) << kGeneration |
               hash >> (65 - kGeneration);
    }
    GYRO_HOST_DEVICE static std::int32_t generationOf(std::uint64_t index) {
        return index >> kMark == 0 ? 1 : static_cast<std::int32_t>(index >> kGeneration & 255);
    }
};

struct Azimuth {
    double cosine = 1, sine = 0;

    GYRO_HOST_DEVICE static Azimuth of(double turns) {
#ifdef __CUDA_ARCH__
        Azimuth azimuth;
        sincospi(2 * turns, &azimuth.sine, &azimuth.cosine);  // It needs no reduction of its argument.
        return azimuth;
#else
        return {std::cos(kTwoPi * turns), std::sin(kTwoPi * turns)};
#endif
    }
};

/// A unit vector at a right angle to the unit vector `axis`: the azimuth, mirrored as the nearer pole is
/// mirrored onto the axis.
GYRO_HOST_DEVICE Vec3d across(Vec3d axis, Azimuth azimuth) {
    const double sign = std::copysign(1.0, axis.z);
    const double lean = (axis.x * azimuth.cosine + axis.y * azimuth.sine) / (1 + sign * axis.z);
    return {azimuth.cosine - axis.x * lean, azimuth.sine - axis.y * lean, -(sign + axis.z) * lean};
}

GYRO_HOST_DEVICE Vec3d onCone(Vec3d axis, double cosine, Azimuth azimuth) {
    return axis * cosine + across(axis, azimuth) * std::sqrt(std::fmax(0.0, 1 - cosine * cosine));
}

struct SecondaryMaker {
    /// Of a scintillator's band, in ln λ. It is a typical figure, and no material's own.
    static constexpr double kBandWidth = 0.07;

    MatterView matter;
    std::uint64_t seed = 0;
    double thinning = 1, forcing = 1;
    bool follows = false;             ///< If so, the photons of collisions are not thinned.
    double restEv = kElectronRestEv;  ///< Of the primaries.

    GYRO_HOST_DEVICE Secondary operator()(const Burst& burst, std::uint64_t index) const {
        const Substep& substep = burst.substep;
        EventRng rng(seed, Purpose::Secondary, burst.primary, index);
        const double along = rng.uniform();
        const double cosine = 2 * rng.uniform() - 1;
        const Azimuth azimuth = Azimuth::of(rng.uniform());
        const double pick = rng.uniform();
        const double sine = std::sqrt(1 - cosine * cosine);
        Secondary record{burst.primary,
                         index,
                         substep.time + substep.duration * along,
                         substep.from + substep.direction * (substep.length * along),
                         0,
                         {sine * azimuth.cosine, sine * azimuth.sine, cosine},
                         thinning,
                         substep.kinetic * restEv,
                         vecCast<float>(substep.direction),
                         burst.region,
                         burst.life,
                         static_cast<std::int16_t>(burst.process),
                         -1};

        const Medium& medium = matter.regions[burst.region].medium;
        if (matter.hasMatter && burst.isForced) record.weight /= forcing;
        switch (matter.hasMatter ? burst.process : Process::Rate) {
            case Process::Xray:
            case Process::Bremsstrahlung:
            case Process::Annihilation: copyPhoton(record, burst); break;
            case Process::Scintillation: scintillate(record, medium, rng, pick); break;
            case Process::Cherenkov:
                // Even in energy is 1/λ² in wavelength.
                record.energy =
                    kElectronVoltMetres * ((1 - pick) / kReddestCherenkov + pick / kBluestCherenkov);
                record.direction =
                    onCone(substep.direction, 1 / (burst.beta * medium.refractiveIndex), azimuth);
                break;
            default: pickLine(record, medium.lines, pick); break;
        }
        return record;
    }

    GYRO_HOST_DEVICE void pickLine(Secondary& record, Slice lines, double pick) const {
        takeLine(record, matter.lines[gyro::pickLine(matter.lines, {lines.first, lines.end - 1}, pick)]);
    }

    GYRO_HOST_DEVICE static void takeLine(Secondary& record, const LineChoice& choice) {
        record.energy = choice.energy;
        record.line = static_cast<std::int16_t>(choice.line);
    }

    GYRO_HOST_DEVICE void copyPhoton(Secondary& record, const Burst& burst) const {
        record.energy = burst.energy * kElectronRestEv;
        record.direction = unit(vecCast<double>(burst.direction));
        if (burst.choice >= 0) takeLine(record, matter.lines[burst.choice]);
        if (follows) record.weight = burst.isForced ? 1 / forcing : 1;
    }

    GYRO_HOST_DEVICE static void scintillate(Secondary& record, const Medium& medium, EventRng& rng,
                                             double pick) {
        const double normal = std::sqrt(-2 * std::log(pick)) * Azimuth::of(rng.uniform()).cosine;
        record.energy = kElectronVoltMetres / medium.peak * std::exp(kBandWidth * normal);
        record.time -= medium.decayTime * std::log(rng.uniform());
    }
};

}  // namespace gyro
