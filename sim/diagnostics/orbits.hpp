#pragma once

#include <filesystem>
#include <span>

#include "sim/run/simulation.hpp"

namespace gyro {

/// A followed particle at one time.
struct OrbitPoint {
    double time;
    ParticleRecord particle;
};

/// Appends the present state of each particle in `ids` that the simulation has.
void recordOrbits(const Simulation& simulation, std::span<const std::int64_t> ids,
                  std::vector<OrbitPoint>& points);

/// Columns id,t,x,y,z,ux,uy,uz, one particle after another.
void writeOrbits(const std::filesystem::path& file, std::vector<OrbitPoint> points);

}  // namespace gyro
