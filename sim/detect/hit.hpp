#pragma once

#include "sim/matter/particle.hpp"

namespace gyro {

/// One crossing of a detector.
struct Hit {
    std::int64_t id;  ///< Of the primary.
    std::int32_t source, detector;
    double time, age;
    Vec3d x, direction;
    double energy;  ///< Kinetic, in eV.
    double weight;
    std::int32_t generation, pdg;
};

inline std::int64_t idOf(const Hit& hit) {
    return hit.id;
}

/// Of a secondary.
GYRO_HOST_DEVICE std::int32_t pdgCodeOf(ParticleKind kind) {
    return kind == ParticleKind::Photon ? 22 : (kind == ParticleKind::Electron ? 11 : -11);
}

}  // namespace gyro
