#pragma once

#include "app/widgets/overlay.hpp"
#include "render/props.hpp"

namespace gyro {

/// Says what each colour in the scene means, in its lower right corner. Returns the room that it takes.
Area drawLegend(const Overlay& overlay, const Scene& scene, const Picture& picture,
                std::span<const Prop> props);

ImU32 screenColourAt(Colouring colouring, float place);
ImVec4 screenColourOf(const Scene& scene, std::size_t source);

}  // namespace gyro
