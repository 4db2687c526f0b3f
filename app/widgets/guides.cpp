#include "app/widgets/guides.hpp"

#include "app/widgets/legend.hpp"
#include "render/ground.hpp"
#include "render/prop_mesh.hpp"
#include "sim/flow/flow_case.hpp"
#include "sim/live/rake.hpp"

namespace gyro {
namespace {

void drawAxes(const Overlay& overlay, ImVec2 origin) {
    for (int axis = 0; const ImVec4 colour : theme::colours().axes) {
        const ImVec2 along(static_cast<float>(overlay.lens.right()[axis]),
                           static_cast<float>(-overlay.lens.up()[axis]));
        const std::string name(1, static_cast<char>('x' + axis++));
        overlay.canvas.AddLine(origin, origin + along * em(1.5F), ImGui::GetColorU32(colour), em(0.1F));
        if (std::hypot(along.x, along.y) > 0.2F)
            overlay.label(origin + along * em(2.1F), {0.5F, 0.55F}, name, colour);
    }
}

void drawScaleBar(const Overlay& overlay, ImVec2 start) {
    const double metres = roundLengthBelow(em(7) * overlay.lens.metresPerPixel());
    const ImVec2 end = start + ImVec2(static_cast<float>(metres / overlay.lens.metresPerPixel()), 0);
    const ImVec2 tick(0, -em(0.35F));
    const std::array bracket{start + tick, start, end, end + tick};
    overlay.canvas.AddPolyline(bracket.data(), bracket.size(), ImGui::GetColorU32(theme::colours().text), 0,
                               em(0.09F));
    overlay.label((start + end) * 0.5F + tick, {0.5F, 1}, formatQuantity(metres, Unit::Metre));
}

/// The highest and the lowest point of a thing on the screen.
std::optional<std::array<ImVec2, 2>> extremesOf(const Overlay& overlay, const Prop& prop) {
    Solid solid = prop.solid;
    if (prop.form == Prop::Form::Gun) solid.half.x *= 1.5;
    if (prop.wire) solid.center = prop.wire->back();
    if (solid.shape == Shape::Sphere) solid.rotation = rotationAlong(overlay.lens.towardsEye(solid.center));
    std::optional<std::array<ImVec2, 2>> ends;
    for (const Polyline& edge : edgesOf(solid)) {
        for (const Vec3d point : edge.size() == 2 ? Polyline{(edge[0] + edge[1]) / 2} : edge) {
            const std::optional<ImVec2> place = overlay.placeOf(point);
            if (!place) return std::nullopt;
            const auto [top, bottom] = ends.value_or(std::array{*place, *place});
            ends = std::array{place->y < top.y ? *place : top, place->y > bottom.y ? *place : bottom};
        }
    }
    return ends;
}

/// Each name goes above or below its thing, with a line to it, wherever there is still room. Of many things
/// with one name and a number, only the first is named.
std::map<std::string, Area> drawNames(const Overlay& overlay, std::span<const Prop> props,
                                      std::vector<Area> taken) {
    constexpr std::size_t kMaxNames = 24;
    const FontScale smaller(0.9F);
    const auto stemOf = [](const Prop& prop) {
        return prop.name.substr(0, prop.name.find_last_not_of("0123456789 ") + 1);
    };
    std::map<std::string, std::size_t> namesakes;
    for (const Prop& prop : props) ++namesakes[stemOf(prop)];

    std::map<std::string, Area> named;
    for (const Prop& prop : props) {
        std::size_t& count = namesakes[stemOf(prop)];
        const auto ends = count > 0 && taken.size() < kMaxNames ? extremesOf(overlay, prop) : std::nullopt;
        if (!ends) continue;
        const std::string name =
            replaceAll(count > 6 ? fmt::format("{} (one of {})", stemOf(prop), count) : prop.name, "\n", " ");
        const ImVec2 size = ImGui::CalcTextSize(name.c_str());
        const bool isLow =
            dot(prop.solid.center - overlay.lens.target(), overlay.lens.up()) < -0.1 * overlay.lens.radius();
        for (std::size_t attempt = 0; attempt < 6; ++attempt) {
            const std::size_t end = (attempt + (isLow ? 1 : 0)) % 2;
            const ImVec2 foot = (*ends)[end];
            const float way = end == 0 ? -1 : 1;
            const ImVec2 head =
                foot + ImVec2(0, way * em(0.6F + 1.15F * std::floor(static_cast<float>(attempt) / 2)));
            const ImVec2 middle = head + ImVec2(0, way * size.y / 2);
            const Area box{middle - size / 2 - ImVec2(em(0.2F), 0), middle + size / 2 + ImVec2(em(0.2F), 0)};
            if (!overlay.area.holds(box) ||
                std::ranges::any_of(taken, [&](const Area& other) { return box.overlaps(other); }))
                continue;
            overlay.canvas.AddLine(foot, head,
                                   ImGui::GetColorU32(theme::faded(theme::colours().text, 0.45F)));
            overlay.label(middle, {0.5F, 0.5F}, name);
            taken.push_back(named[prop.path] = box);
            if (count > 6) count = 0;
            break;
        }
    }
    return named;
}

/// Returns it as a thing to name.
Prop drawRake(const Overlay& overlay, const Scene& scene) {
    const FlowBox box = FlowBox::of(scene.flow, scene.obstacle);
    const Rake rake = Rake::of(scene);
    overlay.line(box.toWorld(rake.from), box.toWorld(rake.to), IM_COL32(0, 0, 0, 120), em(0.24F));
    overlay.line(box.toWorld(rake.from), box.toWorld(rake.to), IM_COL32(235, 238, 245, 220), em(0.1F));
    return {"rake", "rake", Prop::Form::Outline, {box.toWorld(rake.to), {}, {}, Shape::Sphere}};
}

}  // namespace

std::map<std::string, Area> drawGuides(const Overlay& overlay, const Scene& scene, const Picture& picture,
                                       std::span<const Prop> props) {
    const Area area = overlay.area;
    std::vector<Prop> named(props.begin(), props.end());
    if (scene.flow.enabled && scene.view.usesRake() && !scene.view.hides("rake"))
        named.push_back(drawRake(overlay, scene));
    drawAxes(overlay, {area.low.x + em(2.8F), area.high.y - em(2.8F)});
    drawScaleBar(overlay, {area.low.x + em(5.8F), area.high.y - em(1)});
    const Area corner{{area.low.x, area.high.y - em(5.5F)}, {area.low.x + em(13), area.high.y}};
    const Area legend = drawLegend(overlay, scene, picture, props);
    return scene.view.names ? drawNames(overlay, named, {corner, legend}) : std::map<std::string, Area>();
}

}  // namespace gyro
