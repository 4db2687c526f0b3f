#include "app/widgets/guides.hpp"

#include "app/widgets/legend.hpp"
#include "render/ground.hpp"
#include "render/prop_mesh.hpp"
#include "sim/flow/flow_case.hpp"
#include "sim/live/rake.hpp"

namespace gyro {
namespace {

void drawAxes(const Overlay& overlay, ImVec2 origin) {
    std::vector<ImVec2> labelled;
    for (int axis = 0; const ImVec4 colour : theme::colours().axes) {
        const ImVec2 along(static_cast<float>(overlay.lens.right()[axis]),
                           static_cast<float>(-overlay.lens.up()[axis]));
        const std::string name(1, static_cast<char>('x' + axis++));
        overlay.canvas.AddLine(origin, origin + along * em(1.5F), ImGui::GetColorU32(colour), em(0.1F));
        if (std::hypot(along.x, along.y) < 0.2F) continue;
        ImVec2 place = origin + along * em(2.1F);
        for (const ImVec2 other : labelled) {
            if (std::hypot(place.x - other.x, place.y - other.y) < em(0.9F)) place.x = other.x - em(0.8F);
        }
        overlay.label(labelled.emplace_back(place), {0.5F, 0.55F}, name, colour);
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

/// The points of a thing that reach furthest up, down, left and right on the screen.
struct Silhouette {
    std::array<ImVec2, 4> ends;

    static constexpr std::array<ImVec2, 4> kWays{{{0, -1}, {0, 1}, {-1, 0}, {1, 0}}};

    Area box() const { return {{ends[2].x, ends[0].y}, {ends[3].x, ends[1].y}}; }
};

std::optional<Silhouette> silhouetteOf(const Overlay& overlay, const Prop& prop) {
    Solid solid = prop.solid;
    if (prop.form == Prop::Form::Gun) solid.half.x *= 1.5;
    if (prop.wire) solid.center = prop.wire->back();
    if (solid.shape == Shape::Sphere) solid.rotation = rotationAlong(overlay.lens.towardsEye(solid.center));
    std::optional<Silhouette> found;
    for (const Polyline& edge : edgesOf(solid)) {
        for (const Vec3d point : edge.size() == 2 ? Polyline{(edge[0] + edge[1]) / 2} : edge) {
            const std::optional<ImVec2> place = overlay.placeOf(point);
            if (!place) return std::nullopt;
            Silhouette wider = found.value_or(Silhouette{{*place, *place, *place, *place}});
            for (std::size_t way = 0; way < 4; ++way) {
                const ImVec2 gain = (*place - wider.ends[way]) * Silhouette::kWays[way];
                if (gain.x + gain.y > 0) wider.ends[way] = *place;
            }
            found = wider;
        }
    }
    return found;
}

/// A name, with the line from its thing.
struct Tag {
    ImVec2 foot, head;
    Area box;
};

/// Of the free places around a thing, the nearest that lies on the fewest other things.
std::optional<Tag> tagFor(const Overlay& overlay, const Silhouette& own, ImVec2 size,
                          std::span<const Area> taken, std::span<const std::optional<Silhouette>> all) {
    std::optional<Tag> best;
    float leastCost = INFINITY;
    for (int distance = 0; distance < 3; ++distance) {
        for (std::size_t side = 0; side < 4; ++side) {
            const ImVec2 way = Silhouette::kWays[side];
            const ImVec2 head = own.ends[side] + way * em(0.6F + 1.15F * static_cast<float>(distance));
            const Area box{head + (way - ImVec2(1, 1)) * size / 2, head + (way + ImVec2(1, 1)) * size / 2};
            if (!overlay.area.holds(box) ||
                std::ranges::any_of(taken, [&](const Area& other) { return box.overlaps(other); }))
                continue;
            float cost = 0.3F * static_cast<float>(distance) + 0.02F * static_cast<float>(side);
            for (const std::optional<Silhouette>& other : all) {
                if (!other || other->box().holds(own.box())) continue;
                cost += (other->box().overlaps(box) ? 1.0F : 0) +
                        (other->box().holds({own.ends[side], own.ends[side]}) ? 0.5F : 0);
            }
            if (cost < leastCost) best = {own.ends[side], head, box};
            leastCost = std::min(leastCost, cost);
        }
    }
    return best;
}

/// Of many things with one name and a number, only the first is named.
std::map<std::string, Area> drawNames(const Overlay& overlay, std::span<const Prop> props,
                                      std::vector<Area> taken) {
    const FontScale smaller(0.9F);
    props = props.first(std::min<std::size_t>(props.size(), 40));
    const auto stemOf = [](const Prop& prop) {
        return prop.name.substr(0, prop.name.find_last_not_of("0123456789 ") + 1);
    };
    std::map<std::string, std::size_t> namesakes;
    std::vector<std::optional<Silhouette>> silhouettes;
    for (const Prop& prop : props) {
        ++namesakes[stemOf(prop)];
        silhouettes.push_back(silhouetteOf(overlay, prop));
    }

    std::map<std::string, Area> named;
    for (std::size_t i = 0; const Prop& prop : props) {
        std::size_t& count = namesakes[stemOf(prop)];
        const std::optional<Silhouette>& own = silhouettes[i++];
        if (count == 0 || !own) continue;
        const std::string name =
            replaceAll(count > 6 ? stemOf(prop) + " (one of many)" : prop.name, "\n", " ");
        const std::optional<Tag> tag = tagFor(
            overlay, *own, ImGui::CalcTextSize(name.c_str()) + ImVec2(em(0.4F), 0), taken, silhouettes);
        if (!tag) continue;
        overlay.canvas.AddLine(tag->foot, tag->head,
                               ImGui::GetColorU32(theme::faded(theme::colours().text, 0.6F)));
        overlay.canvas.AddRectFilled(tag->box.low, tag->box.high,
                                     ImGui::GetColorU32(theme::faded(theme::colours().plot, 0.45F)),
                                     em(0.25F));
        overlay.label(tag->box.center(), {0.5F, 0.5F}, name);
        taken.push_back(named[prop.path] = tag->box);
        if (count > 6) count = 0;
    }
    return named;
}

/// What drives the flow, where that is not seen.
void drawDrive(const Overlay& overlay, const Scene& scene, const Solid& box) {
    const double step = em(1) * overlay.lens.metresPerPixel();
    const ImVec4 colour = theme::colours().text;
    if (scene.flow.kind == FlowCase::Cavity)
        overlay.arrow(box.center + Vec3d{box.half.x / 3, box.half.y + 0.7 * step, 0}, {1, 0, 0}, 3,
                      "moving lid", colour);
    if (scene.flow.kind == FlowCase::Tunnel)
        overlay.arrow(box.center - Vec3d{box.half.x, 0, 0}, {1, 0, 0}, 2.5F, "wind", colour);
    if (scene.flow.kind == FlowCase::Cylinder || scene.flow.kind == FlowCase::Hartmann)
        overlay.arrow(box.center + Vec3d{-box.half.x, box.half.y + 0.8 * step, 0}, {1, 0, 0}, 2.5F, "flow",
                      colour);
}

/// The force, and which way it spins.
void drawLoads(const Overlay& overlay, const Scene& scene, const FlowPicture& flow) {
    if (!flow.obstacle || scene.view.hides("flow.obstacle")) return;
    const Solid& body = *flow.obstacle;
    if (const double size = length(flow.forceCoefficients); size > 1e-3)
        overlay.arrow(body.center, flow.forceCoefficients,
                      static_cast<float>(std::min(1.5 + 5 * std::sqrt(size), 10.0)), "force",
                      theme::ofScene({1, 0.85F, 0.3F}));
    const Vec3d spin = filledIn(scene.obstacle, scene.flow).spin;
    const Vec3d arm = rotationAlong(spin).x * body.half.x;
    if (spin != Vec3d{})
        overlay.arrow(body.center - arm * 1.15, cross(arm, spin), 1.6F, "spin", theme::colours().text);
}

/// Returns it as a thing to name.
Prop drawRake(const Overlay& overlay, const Scene& scene) {
    const FlowBox box = FlowBox::of(scene.flow, scene.obstacle);
    const Rake rake = Rake::of(scene);
    overlay.line(box.toWorld(rake.from), box.toWorld(rake.to), IM_COL32(0, 0, 0, 120), em(0.24F));
    overlay.line(box.toWorld(rake.from), box.toWorld(rake.to), IM_COL32(235, 238, 245, 220), em(0.1F));
    const char* name =
        scene.view.dye > 0 ? "dye rake" : (scene.view.streamlines > 0 ? "streamline rake" : "profile line");
    return {"rake", name, Prop::Form::Outline, {box.toWorld(rake.to), {}, {}, Shape::Sphere}};
}

}  // namespace

std::map<std::string, Area> drawGuides(const Overlay& overlay, const Scene& scene, const Picture& picture,
                                       std::span<const Prop> props) {
    const Area area = overlay.area;
    std::vector<Prop> named(props.begin(), props.end());
    if (scene.hasParticles() && props.empty()) {
        const SourceSettings& source = scene.source(0);
        if (source.source != SourceShape::Beam && source.source != SourceShape::Box && source.file.empty() &&
            !scene.view.hides(scene.sourceKey(0)))
            named.push_back({scene.sourceKey(0),
                             "source",
                             Prop::Form::Outline,
                             {source.position, {}, {}, Shape::Sphere}});
    }
    if (scene.flow.enabled && volumeOf(picture.flow.voxels) > 0) drawDrive(overlay, scene, picture.flow.box);
    if (scene.flow.enabled) drawLoads(overlay, scene, picture.flow);
    for (std::size_t i = 0; i < scene.flow.probes.size() && scene.flow.enabled; ++i) {
        const Prop probe{fmt::format("flow.probe.{}", i),
                         fmt::format("probe {}", i),
                         Prop::Form::Outline,
                         {FlowBox::of(scene.flow, scene.obstacle).toWorld(scene.flow.probes[i].position),
                          {},
                          {},
                          Shape::Sphere}};
        if (!scene.view.hides(probe.path)) named.push_back(probe);
    }
    if (scene.flow.enabled && scene.view.usesRake() && !scene.view.hides("rake"))
        named.push_back(drawRake(overlay, scene));
    drawAxes(overlay, {area.low.x + em(2.8F), area.high.y - em(2.8F)});
    drawScaleBar(overlay, {area.low.x + em(5.8F), area.high.y - em(1)});
    const Area corner{{area.low.x, area.high.y - em(5.5F)}, {area.low.x + em(13), area.high.y}};
    const Area toolbar{area.low, area.low + ImVec2(em(15), em(2.2F))};
    const Area legend = drawLegend(overlay, scene, picture, props);
    return scene.view.names ? drawNames(overlay, named, {corner, legend, toolbar})
                            : std::map<std::string, Area>();
}

}  // namespace gyro
