#pragma once

#include <map>

#include "app/widgets/overlay.hpp"
#include "render/props.hpp"

namespace gyro {

/// Draws the axes, the scale bar, the legend and the things' names over the scene. Returns where each name
/// is, by its thing's path.
std::map<std::string, Area> drawGuides(const Overlay& overlay, const Scene& scene, const Picture& picture,
                                       std::span<const Prop> props);

}  // namespace gyro
