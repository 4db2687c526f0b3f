#include "app/window/scene_tools.hpp"

#include "app/widgets/widgets.hpp"

namespace gyro {
namespace {

constexpr glm::vec3 kVelocityColour{0.55F, 1, 0.6F}, kForceColour{1, 0.45F, 0.45F};

/// On the field's slice if there is one, and otherwise on the plane through the middle of the view that faces
/// the camera.
Vec3d pointUnder(const Overlay& overlay, const Picture& picture, ImVec2 mouse) {
    const Ray ray = overlay.rayThrough(mouse);
    if (picture.slice && std::fabs(dot(picture.slice->square.rotation.z, overlay.lens.forward())) > 0.1)
        return ray.onPlane(picture.slice->square.center, picture.slice->square.rotation.z);
    return ray.onPlane(overlay.lens.target(), overlay.lens.forward());
}

/// In one unit for all three components.
std::string formatVector(Vec3d v, Unit unit) {
    const DisplayUnit shown = displayUnitFor(length(v), unit);
    for (int a = 0; a < 3; ++a) v[a] = std::fabs(v[a]) < 1e-4 * length(v) ? 0 : v[a] / shown.size;
    return fmt::format("({:.3g}, {:.3g}, {:.3g}) {}", v.x, v.y, v.z, shown.symbol);
}

/// Lines of figures on a card, beside `place` and within the scene.
void drawCard(const Overlay& overlay, ImVec2 place,
              const std::vector<std::pair<std::string, ImVec4>>& lines) {
    const FontScale smaller(0.9F);
    ImVec2 size(0, em(1.2F) * static_cast<float>(lines.size()) + em(0.5F));
    for (const auto& [words, colour] : lines)
        size.x = std::max(size.x, ImGui::CalcTextSize(words.c_str()).x + em(1.2F));
    ImVec2 pen(std::min(place.x, overlay.area.high.x - size.x - em(0.6F)),
               std::min(place.y, overlay.area.high.y - size.y));
    overlay.canvas.AddRectFilled(pen, pen + size,
                                 ImGui::GetColorU32(theme::faded(theme::colours().panel, 0.85F)), em(0.4F));
    for (const auto& [words, colour] : lines) {
        overlay.canvas.AddText(pen + ImVec2(em(0.6F), em(0.3F)), ImGui::GetColorU32(colour), words.c_str());
        pen.y += em(1.2F);
    }
}

/// The arrows show directions only, as the four quantities have no common scale.
void drawInspection(const Overlay& overlay, const Inspection& particle, ImVec4 own) {
    const ImVec4 magnetic = theme::ofScene(kMagneticColour);
    const ImVec4 electric = theme::ofScene(kElectricColour);
    std::vector<std::pair<std::string, ImVec4>> lines{
        {fmt::format("Particle {}, {}", particle.id, formatQuantity(particle.kinetic, Unit::Joule)), own}};
    if (!particle.isFlying) lines.emplace_back("It is not in flight.", theme::colours().quiet);
    if (particle.isFlying) {
        overlay.arrow(particle.x, particle.magnetic, 3.6F, "B", magnetic);
        overlay.arrow(particle.x, particle.electric, 2.4F, "E", electric);
        overlay.arrow(particle.x, particle.force, 3.6F, "F", theme::ofScene(kForceColour));
        overlay.arrow(particle.x, particle.velocity, 4.8F, "v", theme::ofScene(kVelocityColour));
        lines.emplace_back("Velocity v  " + formatQuantity(length(particle.velocity), Unit::Speed),
                           theme::ofScene(kVelocityColour));
        lines.emplace_back(fmt::format("Force F  {:.3g} N", length(particle.force)),
                           theme::ofScene(kForceColour));
        lines.emplace_back("B  " + formatQuantity(length(particle.magnetic), Unit::Tesla), magnetic);
        if (particle.electric != Vec3d{})
            lines.emplace_back("E  " + formatQuantity(length(particle.electric), Unit::VoltPerMetre),
                               electric);
        if (std::isfinite(particle.gyroRadius))
            lines.emplace_back("Gyro-radius  " + formatQuantity(particle.gyroRadius, Unit::Metre),
                               theme::colours().text);
    }
    drawCard(overlay, overlay.area.low + ImVec2(em(0.6F), em(2.5F)), lines);
}

}  // namespace

void SceneTools::probe(bool isOn, const Overlay& overlay, Playback& playback) {
    const Snapshot& snapshot = playback.snapshot();
    const ImVec2 mouse = ImGui::GetIO().MousePos;
    const std::optional<Vec3d> point = isOn && ImGui::IsItemHovered()
                                           ? std::optional(pointUnder(overlay, snapshot.picture, mouse))
                                           : std::nullopt;
    if (std::exchange(probed_, point) != point) playback.send(command::Probe{point});
    if (!point || !snapshot.probe) return;
    const auto& [where, value] = *snapshot.probe;
    const auto describe = [](const char* name, Vec3d field, Unit unit) {
        if (!isFinite(field) || field == Vec3d{})
            return fmt::format("{}  {}", name, isFinite(field) ? "0" : "is not finite");
        return fmt::format("{}  {}   {}", name, formatQuantity(length(field), unit),
                           formatVector(field, unit));
    };
    overlay.arrow(where, value.magnetic, 3.6F, "B", theme::ofScene(kMagneticColour));
    overlay.arrow(where, value.electric, 2.4F, "E", theme::ofScene(kElectricColour));
    drawCard(overlay, mouse + ImVec2(em(1), em(mouse.y < overlay.area.high.y - em(9) ? 4.6F : -9)),
             {{"At " + formatVector(where, Unit::Metre), theme::colours().text},
              {describe("B", value.magnetic, Unit::Tesla), theme::ofScene(kMagneticColour)},
              {describe("E", value.electric, Unit::VoltPerMetre), theme::ofScene(kElectricColour)}});
}

void SceneTools::measure(const Overlay& overlay, const Picture& picture) {
    const ImGuiIO& io = ImGui::GetIO();
    if (ImGui::IsItemActive() && ImGui::IsMouseDown(ImGuiMouseButton_Left) && !io.KeyShift)
        ruler_ = {pointUnder(overlay, picture, io.MouseClickedPos[ImGuiMouseButton_Left]),
                  pointUnder(overlay, picture, io.MousePos)};
    if (!ruler_)
        return overlay.label({overlay.area.center().x, overlay.area.high.y - em(7)}, {0.5F, 0},
                             "Drag from one point to another.");
    const auto [from, to] = *ruler_;
    const ImU32 colour = ImGui::GetColorU32(theme::colours().warning);
    overlay.line(from, to, colour, em(0.12F));
    for (const Vec3d end : {from, to}) {
        if (const std::optional<ImVec2> place = overlay.placeOf(end))
            overlay.canvas.AddCircle(*place, em(0.25F), colour, 0, em(0.1F));
    }
    if (const std::optional<ImVec2> place = overlay.placeOf((from + to) / 2))
        drawCard(overlay, *place + ImVec2(em(0.4F), em(0.4F)),
                 {{formatQuantity(measuredLength(), Unit::Metre), theme::colours().warning}});
}

void SceneTools::interact(Tool tool, const Overlay& overlay, Playback& playback) {
    const std::vector<Inspection>& followed = playback.snapshot().inspections;
    for (std::size_t i = 0; i < followed.size(); ++i) {
        const ImVec4 colour = theme::ofScene(theme::orbitColour(i));
        if (const std::optional<ImVec2> place = overlay.placeOf(followed[i].x))
            overlay.canvas.AddCircle(*place, em(0.4F), ImGui::GetColorU32(colour), 0, em(0.12F));
        if (i + 1 == followed.size()) drawInspection(overlay, followed[i], colour);
    }
    probe(tool == Tool::Probe, overlay, playback);
    if (tool == Tool::Ruler) return measure(overlay, playback.snapshot().picture);
    ruler_.reset();
}

}  // namespace gyro
