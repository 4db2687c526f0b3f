#pragma once

#include <glm/vec3.hpp>

#include "sim/scene/scene.hpp"

namespace gyro {

/// The colour at `place`, from 0 to 1, on a quantity's scale, in linear light; its square root is for the
/// screen. The scales are even to the eye, and none runs to black, where a particle would vanish.
glm::vec3 colourAt(Colouring colouring, float place);

/// The same for a flow, whose scales are dark at zero: at one end, or for a quantity with a sign, in the
/// middle.
glm::vec3 flowColourAt(bool hasSign, float place);

}  // namespace gyro
