#pragma once

#include "app/widgets/outlines.hpp"
#include "sim/live/picture.hpp"
#include "sim/scene/scene.hpp"

namespace gyro {

/// Draws the coils, wires, magnets, charges, electrodes and detectors over the scene.
void drawApparatus(const Overlay& overlay, const Scene& scene, const Picture& picture);

/// Calls `fill(low, high, colour)` for each pixel that has counts. The corners run from -1 to 1 over the
/// detector.
void forEachLitPixel(const DetectorReading& reading, const std::function<void(ImVec2, ImVec2, ImU32)>& fill);

}  // namespace gyro
