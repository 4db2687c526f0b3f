#include "app/widgets/overlay.hpp"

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

void Overlay::arrow(Vec3d from, Vec3d direction, float ems, const std::string& name, ImVec4 colour) const {
    const std::optional<ImVec2> tail = placeOf(from);
    const std::optional<ImVec2> tip =
        placeOf(from + unit(direction) * (em(ems) * lens.metresPerPixelAt(from)));
    if (!tail || !tip || !(length(direction) > 0)) return;
    const ImU32 paint = ImGui::GetColorU32(colour);
    const float shown = std::hypot(tip->x - tail->x, tip->y - tail->y);
    if (shown < em(0.7F)) {
        // The usual signs for out of the page and into it.
        canvas.AddCircle(*tail, em(0.7F), paint, 0, em(0.1F));
        label(*tail, {0.5F, 0.55F}, dot(direction, lens.forward()) < 0 ? "•" : "×", colour);
        return label(*tail + ImVec2(em(0.7F), -em(0.5F)), {0, 1}, name, colour);
    }
    const ImVec2 along = (*tip - *tail) * (em(0.6F) / shown);
    const ImVec2 across = ImVec2(-along.y, along.x) * 0.45F;
    canvas.AddLine(*tail, *tip - along, paint, em(0.14F));
    canvas.AddTriangleFilled(*tip, *tip - along + across, *tip - along - across, paint);
    label(*tip + along * 0.5F, ImVec2(0.5F, 0.5F) - along * (0.5F / em(0.6F)), name, colour);
}

void Overlay::label(ImVec2 place, ImVec2 anchor, const std::string& text, ImVec4 colour) const {
    const ImVec2 corner = place - ImGui::CalcTextSize(text.c_str()) * anchor;
    for (const ImVec2 offset : {ImVec2(1, 1), ImVec2(-1, 1), ImVec2(1, -1), ImVec2(-1, -1)})
        canvas.AddText(corner + offset, ImGui::GetColorU32(theme::faded(theme::colours().plot, 0.6F)),
                       text.c_str());
    canvas.AddText(corner, ImGui::GetColorU32(colour), text.c_str());
}

}  // namespace gyro
