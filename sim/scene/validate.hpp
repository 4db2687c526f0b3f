#pragma once

#include <functional>
#include <string>

#include "sim/scene/scene.hpp"

namespace gyro {

/// Names where a key was set, as "storm.toml:14: field.turbulence.rms".
using PlaceOf = std::function<std::string(const std::string& key)>;

/// Refuses a scene with a value out of its limits, a missing file, or values that contradict each other.
void validate(const Scene& scene, const PlaceOf& placeOf = std::identity());

/// Points a thread of the mode sum where `launch.points` is absent.
inline constexpr int kDefaultPointsPerThread = 4;

}  // namespace gyro
