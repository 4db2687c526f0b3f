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

/// Refuses an id that no particle has. `place` is where it was given.
void checkOrbitIds(const Stepper& stepper, std::span<const std::int64_t> ids, std::string_view place);

/// Appends the present state of each particle in `ids` that this rank moves.
void recordOrbits(const Stepper& stepper, std::span<const std::int64_t> ids, std::vector<OrbitPoint>& points);

/// Columns id,t,x,y,z,ux,uy,uz, one particle after another.
void writeOrbits(const std::filesystem::path& file, std::vector<OrbitPoint> points);

inline constexpr std::string_view kOrbitHeader = "id,t,x,y,z,ux,uy,uz\n";
std::string csvRowOf(const OrbitPoint& point);
/// In the order of the ids.
void writeOrbitRows(OutputFile& out, std::vector<OrbitPoint> points);

}  // namespace gyro
