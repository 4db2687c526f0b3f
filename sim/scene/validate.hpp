#pragma once

#include "sim/scene/scene.hpp"

namespace gyro {

/// Refuses a scene with a value out of its limits, a missing file, or values that contradict each other.
void validate(const Scene& scene, const PlaceOf& placeOf = std::identity());

}  // namespace gyro
