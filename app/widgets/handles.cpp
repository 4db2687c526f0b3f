#include "app/widgets/handles.hpp"

#include <fmt/format.h>

#include <array>

#include "app/widgets/widgets.hpp"
#include "render/ground.hpp"

namespace gyro {
namespace {

/// On the screen, in ems.
constexpr float kRingRadius = 3.2F, kArrowLength = 5.2F, kReach = 0.7F;
constexpr int kGripsOnRing = 48;

float dotOf(ImVec2 a, ImVec2 b) {
    return a.x * b.x + a.y * b.y;
}

/// The length in the world of an em on the screen, at the solid's centre.
double metresPerEm(const Overlay& overlay, const Solid& solid) {
    return em(1) * overlay.lens.metresPerPixelAt(solid.center);
}

/// Where the line of sight through `mouse` meets the plane through `point`.
Vec3d onPlane(const Overlay& overlay, ImVec2 mouse, Vec3d point, Vec3d normal) {
    return overlay.rayThrough(mouse).onPlane(point, normal);
}

double snapped(double value, double step) {
    return step > 0 ? std::round(value / step) * step + 0.0 : value;
}

/// The coordinates that change land on round values, unless that would leave a slanting `axis`.
Vec3d moved(Vec3d from, Vec3d by, std::optional<Vec3d> axis, double step) {
    const bool isSlanting = axis && largestOf(*axis) < 1 - 1e-9;
    if (isSlanting) return from + *axis * snapped(dot(by, *axis), step);
    for (int a = 0; a < 3; ++a)
        from[a] = std::fabs(by[a]) > 1e-6 * length(by) ? snapped(from[a] + by[a], step) : from[a];
    return from;
}

}  // namespace

std::vector<Handles::Grip> Handles::gripsOf(const Overlay& overlay, const ThingPlacement& placement) {
    const Solid& solid = placement.solid;
    const double step = metresPerEm(overlay, solid);
    const std::optional<ImVec2> center = overlay.placeOf(solid.center);
    if (!center) return {};
    std::vector<Grip> grips{{Action::Slide, 0, *center}};
    const auto add = [&](Action action, int axis, Vec3d offset) {
        const std::optional<ImVec2> place = overlay.placeOf(solid.center + offset);
        // An axis that points at the camera cannot be dragged along.
        if (place && dotOf(*place - *center, *place - *center) > square(em(1)))
            grips.push_back({action, axis, *place});
    };
    for (int axis = 0; axis < 3; ++axis) {
        const Vec3d along = solid.rotation.axis(axis);
        if (placement.moves) add(Action::Move, axis, along * (kArrowLength * step));
        if (solid.half[axis] > 0)
            add(Action::Resize, axis,
                along * -std::clamp(solid.half[axis], kArrowLength * step, 3 * kArrowLength * step));
    }
    for (int axis = 0; axis < 3 && placement.turns; ++axis) {
        for (int i = 0; i < kGripsOnRing; ++i)
            add(Action::Turn, axis,
                turned(solid.rotation.axis((axis + 1) % 3), solid.rotation.axis(axis),
                       kTwoPi * (i + 6) / kGripsOnRing) *
                    (kRingRadius * step));
    }
    return grips;
}

void Handles::draw(Ui& ui, const Overlay& overlay, const Solid& solid, std::span<const Grip> grips,
                   const std::optional<Grip>& lit) {
    constexpr std::array kNames{"slide", "move", "resize", "turn"};
    ImDrawList& canvas = overlay.canvas;
    for (const Grip& grip : grips) {
        const std::string name = fmt::format("{} {}", kNames.at(static_cast<std::size_t>(grip.action)),
                                             static_cast<char>('x' + grip.axis));
        if (!ui.landmarks.try_emplace(name, Area{grip.place, grip.place}).second) continue;
        const ImVec4 own = grip.action == Action::Slide
                               ? theme::colours().text
                               : theme::colours().axes.at(static_cast<std::size_t>(grip.axis));
        const ImU32 colour =
            ImGui::GetColorU32(grip == lit ? theme::colours().warning
                                           : theme::faded(own, grip.action == Action::Turn ? 0.7F : 1));
        const ImVec2 center = grips.front().place;
        const ImVec2 along =
            (grip.place - center) *
            (em(0.36F) / std::sqrt(std::max(1.0F, dotOf(grip.place - center, grip.place - center))));
        const ImVec2 across(-along.y, along.x);
        const double radius = kRingRadius * metresPerEm(overlay, solid);
        switch (grip.action) {
            case Action::Slide: canvas.AddCircleFilled(center, em(0.3F), colour); break;
            case Action::Move:
                canvas.AddLine(center + along * 2, grip.place, colour, em(0.12F));
                canvas.AddTriangleFilled(grip.place + along * 1.6F, grip.place - along + across,
                                         grip.place - along - across, colour);
                break;
            case Action::Resize:
                canvas.AddLine(center + along * 2, grip.place, ImGui::GetColorU32(theme::faded(own, 0.3F)),
                               em(0.07F));
                canvas.AddRectFilled(grip.place - ImVec2(em(0.3F), em(0.3F)),
                                     grip.place + ImVec2(em(0.3F), em(0.3F)), colour, em(0.08F));
                break;
            case Action::Turn:
                overlay.ellipse(solid.center, solid.rotation.axis((grip.axis + 1) % 3) * radius,
                                solid.rotation.axis((grip.axis + 2) % 3) * radius, colour, em(0.1F));
                break;
        }
    }
}

Solid Handles::dragged(const Overlay& overlay, const Grip& grip, ImVec2 mouse, bool snaps) const {
    const double step = snaps ? roundLengthBelow(0.6 * metresPerEm(overlay, start_)) : 0;
    Solid solid = start_;
    const Vec3d axis = start_.rotation.axis(grip.axis);
    const Vec3d toEye = overlay.lens.towardsEye(start_.center);
    // An axis is dragged along in the plane that holds it and best faces the camera.
    Vec3d normal = unit(toEye - axis * dot(toEye, axis), toEye);
    if (grip.action == Action::Slide || grip.action == Action::Turn) normal = toEye;
    if (grip.action == Action::Turn && std::fabs(dot(toEye, axis)) > 0.2) normal = axis;
    const Vec3d from = onPlane(overlay, pressed_, start_.center, normal) - start_.center;
    const Vec3d to = onPlane(overlay, mouse, start_.center, normal) - start_.center;

    if (grip.action == Action::Slide) solid.center = moved(solid.center, to - from, std::nullopt, step);
    if (grip.action == Action::Move)
        solid.center = moved(solid.center, axis * dot(to - from, axis), axis, step);
    if (grip.action == Action::Turn) {
        // A ring that is seen edge-on turns like a wheel under the mouse.
        const double angle = normal == axis ? std::atan2(dot(cross(from, to), axis), dot(from, to))
                                            : dot(to - from, cross(axis, toEye)) /
                                                  (kRingRadius * metresPerEm(overlay, start_));
        solid.rotation = start_.rotation.then(axis, snapped(angle, snaps ? kPi / 36 : 0));
    }
    if (grip.action == Action::Resize) {
        double half = start_.half[grip.axis] * std::clamp(dot(to, axis) / dot(from, axis), 0.02, 50.0);
        if (half > step) half = snapped(half, step / 2);
        for (int a = 0; a < 3; ++a) {
            const bool tied = solid.shape != Shape::Box && a < 2 && grip.axis < 2;
            if (a == grip.axis || tied) solid.half[a] = half;
        }
    }
    return solid;
}

std::optional<Solid> Handles::interact(Ui& ui, const Overlay& overlay, const ThingPlacement& placement,
                                       bool snaps) {
    const Solid& solid = placement.solid;
    const ImGuiIO& io = ImGui::GetIO();
    if (!ImGui::IsItemActive() && !ImGui::IsItemDeactivated()) held_.reset();
    const std::vector<Grip> grips = gripsOf(overlay, placement);

    std::optional<Grip> lit = held_;
    float nearest = held_ || !ImGui::IsItemHovered() || (ImGui::IsItemActive() && !ImGui::IsItemActivated())
                        ? 0
                        : em(kReach) * em(kReach);
    for (const Grip& grip : grips) {
        const float distance = dotOf(grip.place - io.MousePos, grip.place - io.MousePos) *
                               (grip.action == Action::Turn ? 2.0F : 1.0F);
        if (distance >= nearest || (grip.action == Action::Slide && !placement.moves)) continue;
        nearest = distance;
        lit = grip;
    }
    if (lit && ImGui::IsItemActivated() && ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
        held_ = lit;
        start_ = solid;
        pressed_ = io.MousePos;
    }
    constexpr std::array kHints{"Drag to move", "Drag to move along this axis", "Drag to resize",
                                "Drag to turn"};
    if (lit)
        tooltip(fmt::format("{}. Hold Ctrl to {}.", kHints.at(static_cast<std::size_t>(lit->action)),
                            snaps ? "do so smoothly" : "snap"));
    draw(ui, overlay, solid, grips, lit);
    if (!held_ || io.MouseDelta == ImVec2(0, 0) || ImGui::IsItemActivated()) return std::nullopt;
    return dragged(overlay, *held_, io.MousePos, snaps != io.KeyCtrl);
}

}  // namespace gyro
