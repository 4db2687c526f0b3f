#pragma once

#include <glm/vec3.hpp>

#include "sim/scene/scene.hpp"

namespace gyro {

/// The colour at `place`, from 0 to 1, on a quantity's scale, in linear light; its square root is for the
/// screen. The scales are even to the eye, and none runs to black, where a particle would vanish.
glm::vec3 colourAt(Colouring colouring, float place);

}  // namespace gyro
