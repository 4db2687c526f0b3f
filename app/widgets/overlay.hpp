#pragma once

#include <optional>

#include "app/widgets/theme.hpp"
#include "render/camera.hpp"

namespace gyro {

/// Draws the world's lines over the scene in `area`.
struct Overlay {
    ImDrawList& canvas;
    Area area;
    const Lens& lens;

    /// Empty behind the camera.
    std::optional<ImVec2> placeOf(Vec3d point) const;

    Ray rayThrough(ImVec2 place) const {
        return lens.rayThrough({place.x - area.low.x, place.y - area.low.y});
    }

    void line(Vec3d from, Vec3d to, ImU32 colour, float width) const;
    /// The ellipse center + a cos t + b sin t.
    void ellipse(Vec3d center, Vec3d a, Vec3d b, ImU32 colour, float width) const;
    /// An arrow of `ems` on the screen, less as it points at the eye, with its name at its tip.
    void arrow(Vec3d from, Vec3d direction, float ems, const std::string& name, ImVec4 colour) const;
    /// Text that stands out from any picture. `anchor` is the point of its box, from (0, 0) to (1, 1), that
    /// goes to `place`.
    void label(ImVec2 place, ImVec2 anchor, const std::string& text,
               ImVec4 colour = theme::colours().text) const;
};

}  // namespace gyro
