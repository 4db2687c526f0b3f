#pragma once

#include "sim/compute/random.hpp"
#include "sim/particles/kinematics.hpp"
#include "sim/particles/source_settings.hpp"

namespace gyro {

struct Start {
    Vec3d x, u;
};

/// Draws from dN/dE ∝ E^-index between `low` and `high`.
GYRO_HOST_DEVICE double drawPowerLaw(RandomStream& random, double low, double high, double index) {
    const double span = std::log(high / low);
    const double slope = 1 - index;
    const double share = random.uniform();
    if (std::fabs(slope * span) < 1e-12) return low * std::exp(share * span);
    return low * std::exp(std::log1p(share * std::expm1(slope * span)) / slope);
}

/// Draws γ - 1 from the Maxwell-Jüttner distribution at a temperature of `theta` rest energies.
///
/// With e = (γ - 1)/θ its density is √e √(1 + θe/2) (1 + θe) exp(-e). Putting 1 + √(θe/2) for the second root
/// gives a sum of four gamma distributions that lies above it, of which at least 70% is accepted.
GYRO_HOST_DEVICE double drawThermal(RandomStream& random, double theta) {
    const double root = std::sqrt(theta / 2);
    const double gammaOfThreeHalves = std::sqrt(kPi) / 2;
    const double upToSecond = gammaOfThreeHalves + root;
    const double upToThird = upToSecond + 1.5 * gammaOfThreeHalves * theta;
    const double all = upToThird + 2 * root * theta;
    for (;;) {
        const double pick = all * random.uniform();
        const int halves =
            pick < gammaOfThreeHalves ? 3 : (pick < upToSecond ? 4 : (pick < upToThird ? 5 : 6));
        double e = 0;
        for (int whole = 0; whole < halves / 2; ++whole) e -= std::log(random.uniform());
        if (halves % 2 == 1) {
            const double cosine = std::cos(random.angle());
            e -= std::log(random.uniform()) * cosine * cosine;
        }
        if (random.uniform() * (1 + root * std::sqrt(e)) < std::sqrt(1 + theta * e / 2)) return theta * e;
    }
}

/// Where and how particles start. Energies are kinetic, in rest energies.
struct Source {
    std::uint64_t seed = 0;
    SourceShape shape = SourceShape::Point;
    Vec3d position, direction, size;
    double width = 0, spread = 0, radius = 0;
    Spectrum spectrum = Spectrum::Single;
    double energy = 0, energyMax = 0, energyIndex = 0;
    // These two belong to the first particle in this rank's arrays.
    const Start* listed = nullptr;  ///< If it is set, the starts come from here.
    std::uint64_t firstStream = 0;  ///< Numbers the particle's random streams.

    GYRO_HOST_DEVICE Start draw(std::size_t i, std::uint32_t life) const {
        if (listed != nullptr) return listed[i];
        RandomStream random(seed, Purpose::Start, firstStream + i, life);
        const Vec3d heading =
            shape == SourceShape::Beam ? random.inCone(direction, spread) : random.onSphere();
        const Vec3d x = position + drawOffset(random);
        return {x, heading * momentumFor(drawEnergy(random))};
    }

    GYRO_HOST_DEVICE Vec3d drawOffset(RandomStream& random) const {
        switch (shape) {
            case SourceShape::Ball: return random.inBall() * radius;
            case SourceShape::Box:
                return {size.x * (random.uniform() - 0.5), size.y * (random.uniform() - 0.5),
                        size.z * (random.uniform() - 0.5)};
            case SourceShape::Beam: {
                const double distance = width / 2 * std::sqrt(random.uniform());
                return perpendicular(direction, random.angle()) * distance;
            }
            default: return {};
        }
    }

    GYRO_HOST_DEVICE double drawEnergy(RandomStream& random) const {
        if (spectrum == Spectrum::PowerLaw) return drawPowerLaw(random, energy, energyMax, energyIndex);
        return spectrum == Spectrum::Thermal ? drawThermal(random, energy) : energy;
    }
};

}  // namespace gyro
