#pragma once

#include <glm/vec3.hpp>

#include "sim/scene/scene.hpp"

namespace gyro {

enum class Theme : std::uint8_t { Dark, Light };

/// The screen's colours of the lines in a scene, on a dark ground.
inline constexpr glm::vec3 kMagneticColour{0.38F, 0.66F, 1}, kElectricColour{1, 0.74F, 0.26F},
    kDyeColour{0.45F, 1, 0.4F}, kGhostColour{0.72F, 0.72F, 0.72F}, kStreamlineColour{0.93F, 0.96F, 1};

/// What stands for a glowing colour on a light ground, as inkOf() in common.glsl has it.
glm::vec3 inTheme(glm::vec3 screenColour, Theme theme);

/// The colour at `place`, from 0 to 1, on a quantity's scale, in linear light; its square root is for the
/// screen. The scales are even to the eye, and none runs to black, where a particle would vanish.
glm::vec3 colourAt(Colouring colouring, float place);

/// The same for a flow, whose scales are dark at zero: at one end, or for a quantity with a sign, in the
/// middle.
glm::vec3 flowColourAt(bool hasSign, float place);

/// Gives the bound 2D texture both of those scales in the screen's colours: the one with a sign in its upper
/// row.
void uploadFlowColours();

}  // namespace gyro
