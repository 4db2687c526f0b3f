#pragma once

#include "app/widgets/theme.hpp"
#include "render/camera.hpp"
#include "sim/live/picture.hpp"

namespace gyro {

/// Draws the axes, the scale bar, the legend and the outlines of regions and of a dipole's body over the
/// scene in `area`.
void drawGuides(ImDrawList& canvas, Area area, const Lens& lens, const Scene& scene, const Picture& picture);

ImU32 screenColourAt(Colouring colouring, float place);
ImVec4 screenColourOf(const Scene& scene, std::size_t source);

}  // namespace gyro
