#pragma once

#include <optional>

#include "app/widgets/theme.hpp"
#include "render/camera.hpp"
#include "sim/geometry/solid.hpp"

namespace gyro {

/// Draws the world's lines over the scene in `area`.
struct Overlay {
    ImDrawList& canvas;
    Area area;
    const Lens& lens;

    /// Empty behind the camera.
    std::optional<ImVec2> placeOf(Vec3d point) const;

    void line(Vec3d from, Vec3d to, ImU32 colour, float width) const;
    /// The ellipse center + a cos t + b sin t.
    void ellipse(Vec3d center, Vec3d a, Vec3d b, ImU32 colour, float width) const;
    void outline(const Solid& solid, ImU32 colour, float width) const;
};

}  // namespace gyro
