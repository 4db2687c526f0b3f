#pragma once

#include <filesystem>
#include <span>

#include "sim/io/files.hpp"
#include "sim/push/stepper.hpp"

namespace gyro {

/// A followed particle at one time.
struct OrbitPoint {
    double time;
    ParticleRecord particle;
};

inline std::int64_t idOf(const OrbitPoint& point) {
    return point.particle.id;
}

/// Refuses an id that no particle has. `place` is where it was given.
void checkOrbitId(const Stepper& stepper, std::int64_t id, std::string_view place);

/// Reads the items of --orbits: ids, ranges such as 10-19, and all. A range or all may end in a stride, as in
/// all:100.
std::vector<std::int64_t> parseOrbitIds(const Stepper& stepper, const Words& items);

/// Appends the present state of each particle in `ids` that this rank moves.
void recordOrbits(const Stepper& stepper, std::span<const std::int64_t> ids, std::vector<OrbitPoint>& points);

/// Columns id,t,x,y,z,ux,uy,uz, one particle after another.
void writeOrbits(const std::filesystem::path& file, std::vector<OrbitPoint> points);

inline constexpr std::string_view kOrbitHeader = "id,t,x,y,z,ux,uy,uz\n";
std::string csvRowOf(const OrbitPoint& point);

}  // namespace gyro
