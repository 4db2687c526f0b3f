#include "app/widgets/outlines.hpp"

namespace gyro {

std::optional<ImVec2> Overlay::placeOf(Vec3d point) const {
    const std::optional<glm::vec2> pixel = lens.pixelOf(point);
    return pixel ? std::optional(area.low + ImVec2(pixel->x, pixel->y)) : std::nullopt;
}

void Overlay::line(Vec3d from, Vec3d to, ImU32 colour, float width) const {
    if (!placeOf(from)) std::swap(from, to);
    // An end behind the camera is drawn in.
    for (int halvings = 0; halvings < 40 && !placeOf(to); ++halvings) to = (from + to) / 2;
    const std::optional<ImVec2> start = placeOf(from);
    const std::optional<ImVec2> end = placeOf(to);
    if (start && end) canvas.AddLine(*start, *end, colour, width);
}

void Overlay::ellipse(Vec3d center, Vec3d a, Vec3d b, ImU32 colour, float width) const {
    constexpr int kSegments = 64;
    for (int i = 0; i <= kSegments; ++i) {
        const double angle = kTwoPi * i / kSegments;
        const std::optional<ImVec2> place = placeOf(center + a * std::cos(angle) + b * std::sin(angle));
        if (place) canvas.PathLineTo(*place);
        if (!place || i == kSegments) canvas.PathStroke(colour, 0, width);
    }
}

void Overlay::outline(const Solid& solid, ImU32 colour, float width) const {
    if (solid.bore > 0) {
        for (const double sign : {-1.0, 1.0})
            ellipse(solid.center + solid.rotation.z * (sign * solid.half.z), solid.rotation.x * solid.bore,
                    solid.rotation.y * solid.bore, colour, width);
    }
    const auto arm = [&](int axis) { return solid.rotation.axis(axis % 3) * solid.half[axis % 3]; };
    const Vec3d toEye = lens.eye() - solid.center;
    if (solid.shape == Shape::Box) {
        for (int edge = 0; edge < 12; ++edge) {
            const int axis = edge / 4;
            const Vec3d middle = solid.center + arm(axis + 1) * (edge % 2 == 0 ? 1 : -1) +
                                 arm(axis + 2) * (edge % 4 < 2 ? 1 : -1);
            line(middle - arm(axis), middle + arm(axis), colour, width);
        }
    } else if (solid.shape == Shape::Sphere) {
        ellipse(solid.center, arm(0), arm(1), colour, width);
        const double near = std::min(1.0, square(solid.half.x) / dot(toEye, toEye));
        const Vec3d rim = perpendicular(unit(toEye, {1, 0, 0}), 0) * (solid.half.x * std::sqrt(1 - near));
        ellipse(solid.center + toEye * near, rim, cross(unit(toEye), rim), colour, width);
    } else {
        const Vec3d side = unit(cross(solid.rotation.z, toEye), solid.rotation.x) * solid.half.x;
        for (const double sign : {-1.0, 1.0}) {
            ellipse(solid.center + arm(2) * sign, arm(0), arm(1), colour, width);
            line(solid.center + side * sign - arm(2), solid.center + side * sign + arm(2), colour, width);
        }
    }
}

}  // namespace gyro
