#pragma once

#include "sim/particles/moments.hpp"

namespace gyro {

/// Sums over the particles in flight.
struct HistorySums {
    Tally kinetic;         ///< In rest energies.
    Tally pitchDiffusion;  ///< The squared change of the pitch cosine over twice the age, in 1/s.

    GYRO_HOST_DEVICE void merge(const HistorySums& other) {
        kinetic.merge(other.kinetic);
        pitchDiffusion.merge(other.pitchDiffusion);
    }
};

struct AddToHistory {
    ParticleView particles;
    const double* firstCosines;  ///< It may be null.
    Vec3d axis;
    double time;

    GYRO_HOST_DEVICE void operator()(HistorySums& sums, std::size_t i) const {
        if (particles.status[i] != Status::Flying) return;
        sums.kinetic.add(kineticOf(particles.u[i]));
        if (firstCosines != nullptr && time > particles.birth[i].time)
            sums.pitchDiffusion.add(square(pitchCosine(particles.u[i], axis) - firstCosines[i]) /
                                    (2 * (time - particles.birth[i].time)));
    }
};

struct KeepCosine {
    const Vec3d* u;
    Vec3d axis;
    double* cosines;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const { cosines[i] = pitchCosine(u[i], axis); }
};

}  // namespace gyro
