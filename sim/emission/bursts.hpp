// Turns what happens on a step into bursts of records.

#pragma once

#include "sim/emission/poisson.hpp"
#include "sim/matter/transport.hpp"

namespace gyro {

/// The processes that emit all along a path, and not in collisions. Their numbers follow each other.
inline constexpr int kFirstGlow = static_cast<int>(Process::Air), kGlows = 4;

/// A bit for each of those that the medium emits.
GYRO_HOST_DEVICE std::uint32_t glowsOf(const Medium& medium) {
    return medium.processes >> kFirstGlow & ((1U << kGlows) - 1);
}

/// The mean number of secondaries of a region with a rate.
GYRO_HOST_DEVICE double meanOfRate(const Region& region, const Substep& substep, double path) {
    if (region.voxels.rates == nullptr) return region.medium.rate * path;
    const Vec3d middle = region.solid.toBody(substep.from + substep.direction * (substep.length / 2));
    return region.voxels.at(middle, region.solid.half) * path;
}

/// Makes the bursts of one particle's legs. `origin` holds what they share: the primary, its life, and
/// whether the particle is forced.
struct BurstMaker {
    const Transport& transport;
    Projectile projectile;
    Burst origin;
    double stepEnd;  ///< By the primary's own clock.

    GYRO_HOST_DEVICE Burst along(const Leg& leg, Process process) const {
        const double energy = (leg.before + leg.after) / 2;
        Burst burst = origin;
        burst.substep = {leg.from,     unit(vecCast<double>(leg.heading)), leg.length, stepEnd - leg.timeLeft,
                         leg.duration, energy / transport.restEnergy};
        burst.region = static_cast<std::int16_t>(leg.region);
        burst.process = process;
        burst.beta = speedOf(projectile, static_cast<float>(energy)) * static_cast<float>(1 / kLightSpeed);
        return burst;
    }

    /// The mean size of a burst that along() has made.
    GYRO_HOST_DEVICE double meanOf(const Burst& burst, const Leg& leg) const {
        const Region& region = transport.tracker.matter.regions[leg.region];
        const Medium& medium = region.medium;
        if (burst.process == Process::Rate) return meanOfRate(region, burst.substep, leg.length);
        if (burst.process != Process::Cherenkov)
            return (burst.process == Process::Air ? medium.airYield : medium.lightYield) * leg.deposited;
        const double path = std::fmax(leg.length, 0.999 * burst.beta * kLightSpeed * leg.duration);
        return square(projectile.charge) * cherenkovRate(burst.beta, medium.refractiveIndex) * path;
    }

    /// A photon that is made at the end of `leg`.
    GYRO_HOST_DEVICE Burst ofPhoton(const Leg& leg, const Product& photon) const {
        Burst burst = along(leg, photon.process);
        burst.substep = {leg.at(leg.length),
                         burst.substep.direction,
                         0,
                         burst.substep.time + leg.duration,
                         0,
                         leg.after / transport.restEnergy};
        burst.isForced = photon.isForced;
        burst.direction = photon.direction;
        burst.energy = static_cast<float>(photon.energy);
        burst.choice = photon.choice;
        return burst;
    }
};

}  // namespace gyro
