#include "app/window/scene_view.hpp"

#include <algorithm>

#include "app/widgets/guides.hpp"
#include "app/widgets/widgets.hpp"
#include "sim/live/rake.hpp"

namespace gyro {
namespace {

constexpr std::size_t kDrawnOrbitPoints = 1500;

glm::vec2 toGlm(ImVec2 point) {
    return {point.x, point.y};
}

bool isOnRake(const Scene& scene, const Overlay& overlay, ImVec2 mouse) {
    if (!scene.flow.enabled || !scene.view.usesRake() || scene.view.hides("rake")) return false;
    constexpr std::size_t kPoints = 200;
    const FlowBox box = FlowBox::of(scene.flow, scene.obstacle);
    const Rake rake = Rake::of(scene);
    for (std::size_t i = 0; i < kPoints; ++i) {
        const std::optional<ImVec2> place = overlay.placeOf(box.toWorld(rake.at(i, kPoints)));
        if (place && std::hypot(place->x - mouse.x, place->y - mouse.y) < em(0.4F)) return true;
    }
    return false;
}

}  // namespace

void lookAlong(Editor& editor, int axis) {
    editor.edit([axis](Scene& scene) {
        scene.view.azimuth = axis == 0 ? 0 : -kPi / 2;
        scene.view.elevation = axis == 2 ? kPi / 2 : 0;
        scene.view.projection = Projection::Orthographic;
    });
}

void switchProjection(Editor& editor) {
    editor.edit([](Scene& scene) {
        scene.view.projection = scene.view.projection == Projection::Perspective ? Projection::Orthographic
                                                                                 : Projection::Perspective;
    });
}

void SceneView::moveSelected(const SceneTargets& targets, const Overlay& overlay) {
    const std::string& path = targets.selection.path();
    const bool isWanted = targets.selection.showsHandles() && targets.tool != Tool::Ruler &&
                          hasThing(targets.form.scene(), path);
    const std::optional<ThingPlacement> placement =
        isWanted ? placementOf(targets.form.scene(), path, targets.form.snapshot().picture) : std::nullopt;
    if (!placement) return handles_.release();
    const std::optional<Solid> moved = handles_.interact(targets.form.ui, overlay, *placement, targets.snaps);
    if (!handles_.isHeld()) lastMoved_ = placement->solid;
    if (!moved) return;
    // The keys of the uniform field do not tell how far it has turned about B, so it is turned bit by bit.
    const Solid before = path == "field" ? std::exchange(lastMoved_, *moved) : placement->solid;
    targets.form.edit([&](Scene& scene) { place(scene, path, before, *moved); });
}

/// The mouse stirs on the slice, or where there is none, on a plane through the middle that faces the camera.
void SceneView::stir(const SceneTargets& targets, const Overlay& overlay) {
    const ImGuiIO& io = ImGui::GetIO();
    const FlowPicture& flow = targets.form.snapshot().picture.flow;
    const ViewSettings& view = targets.form.editor.view();
    Vec3d anchor = flow.box.center;
    Vec3d normal = flow.isFlat() ? Vec3d{0, 0, 1} : overlay.lens.towardsEye(anchor);
    if (const int axis = static_cast<int>(view.slice) - 1; axis >= 0 && !flow.isFlat()) {
        normal = Rotation{}.axis(axis);
        anchor[axis] += (2 * view.slicePlace - 1) * flow.box.half[axis];
    }
    const auto under = [&](ImVec2 mouse) { return overlay.rayThrough(mouse).onPlane(anchor, normal); };
    const Vec3d point = under(io.MousePos);
    const Vec3d heading = unit(point - under(io.MousePos - io.MouseDelta));
    const double speed =
        std::hypot(io.MouseDelta.x, io.MouseDelta.y) / std::max(io.DeltaTime, 1e-3F) / em(10);
    if (speed > 0 && isFinite(point) && isFinite(heading))
        targets.playback.send(command::Stir{point, heading * speed});
    ImGui::GetWindowDrawList()->AddCircle(
        io.MousePos, em(1.6F), ImGui::GetColorU32(theme::faded(theme::colours().text, 0.6F)), 0, em(0.1F));
}

/// A click on a thing or its name selects it. A second one, or one beside all, goes to the particles.
void SceneView::pick(const SceneTargets& targets, const Overlay& overlay) const {
    const ImVec2 mouse = ImGui::GetIO().MousePos;
    const Ray ray = overlay.rayThrough(mouse);
    std::string path = renderer_.pick(ray);
    for (const auto& [named, area] : names_) path = area.holds({mouse, mouse}) ? named : path;
    if (isOnRake(targets.form.scene(), overlay, mouse)) path = "rake";
    Selection& selection = targets.selection;
    if (!path.empty() && !(selection.showsHandles() && path == selection.path())) {
        targets.form.ui.wantedTab = "Scene";
        return selection.select(path);
    }
    if (path.empty() && selection.showsHandles()) return selection.hideHandles();
    targets.playback.send(
        command::Pick{ray.origin, ray.direction, em(1.2F) * overlay.lens.radiansPerPixel()});
}

void SceneView::handleMouse(const SceneTargets& targets, const Overlay& overlay) {
    const ImGuiIO& io = ImGui::GetIO();
    const bool dragged = io.MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] > square(io.MouseDragThreshold);
    if (ImGui::IsItemActive()) {
        if (ImGui::IsMouseDown(ImGuiMouseButton_Left) && !io.KeyShift) {
            const bool stirs =
                (targets.tool == Tool::Stir || io.KeyCtrl) && targets.form.scene().flow.enabled;
            if (dragged && stirs) stir(targets, overlay);
            if (dragged && !stirs && targets.tool != Tool::Ruler)
                Camera::orbit(targets.form.editor.view(), toGlm(io.MouseDelta));
        } else {
            camera_.pan(overlay.lens, toGlm(io.MouseDelta));
        }
    }
    if (ImGui::IsItemHovered() && io.MouseWheel != 0) Camera::zoom(targets.form.editor.view(), io.MouseWheel);
    if (ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left) && !dragged &&
        targets.tool != Tool::Ruler)
        pick(targets, overlay);
}

void SceneView::showOrbits(const Playback& playback) {
    const std::vector<std::int64_t>& followed = playback.snapshot().followed;
    std::vector<Polylines> paths(followed.size());
    std::vector<Stroke> strokes;
    for (std::size_t i = 0; i < followed.size(); ++i) {
        const std::span<const OrbitPoint> orbit = playback.orbitOf(followed[i]);
        std::uint32_t life = 0;
        for (const OrbitPoint& point : orbit.last(std::min(orbit.size(), kDrawnOrbitPoints))) {
            if (std::exchange(life, point.particle.life) != point.particle.life || paths[i].empty())
                paths[i].emplace_back();
            paths[i].back().push_back(point.particle.x);
        }
        strokes.push_back({&paths[i], theme::orbitColour(i), 0.85F});
    }
    renderer_.showStrokes(strokes);
}

void SceneView::drawToolbar(const SceneTargets& targets) const {
    Ui& ui = targets.form.ui;
    const FontScale smaller(0.86F);
    ImGui::SetCursorPos({em(0.7F), em(0.6F)});
    ImGui::PushStyleVarX(ImGuiStyleVar_ItemSpacing, em(0.2F));
    for (int axis = 0; const char* name : {"X", "Y", "Z"}) {
        if (toggle(ui, name, false, fmt::format("Look along {0}, without perspective ({0}).", name)))
            lookAlong(targets.form.editor, axis);
        ImGui::SameLine();
        ++axis;
    }
    if (toggle(ui, "Flat", lens_.isOrthographic(),
               "An orthographic view, in which the scale bar holds at every depth (O)."))
        switchProjection(targets.form.editor);
    const auto choose = [&](const char* label, Tool tool, const char* help) {
        if (toggle(ui, label, targets.tool == tool, help))
            targets.tool = targets.tool == tool ? Tool::None : tool;
    };
    ImGui::SameLine(0, em(0.8F));
    choose("Probe", Tool::Probe, "Shows B and E at the pointer (P).");
    ImGui::SameLine();
    choose("Ruler", Tool::Ruler, "Drag to measure a length (L).");
    ImGui::PopStyleVar();
}

void SceneView::interact(const SceneTargets& targets, Area area) {
    const Snapshot& snapshot = targets.form.snapshot();
    area_ = area;
    if (snapshot.run != run_ && camera_.isFollowing() && !handles_.isHeld()) camera_.jump();
    run_ = snapshot.run;
    if (snapshot.run > 0 && !handles_.isHeld())
        camera_.follow(snapshot.picture.encoding, ImGui::GetIO().DeltaTime);
    if (area.size().x < 1 || area.size().y < 1) return;

    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    beginPanel("scene", area, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleVar();
    ImGui::SetNextItemAllowOverlap();
    ImGui::InvisibleButton("view", area.size(),
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    targets.form.ui.mark("scene");

    const Scene& scene = targets.form.scene();
    const float aside = targets.leavesRoomForLegend && scene.view.guides
                            ? std::clamp((area.size().x - area.size().y) / 3, 0.0F, em(5))
                            : 0;
    lens_ = camera_.lens(scene.view, toGlm(area.size()), aside);
    const Overlay overlay{*ImGui::GetWindowDrawList(), area, lens_};
    names_.clear();
    if (snapshot.run > 0) {
        // A mesh's file may be half written just now. The solids then stay as they were.
        targets.form.ui.messages.attempt([&] { props_ = propsOf(scene, snapshot.picture, lens_.radius()); });
        renderer_.showProps(props_);
        if (scene.view.guides) names_ = drawGuides(overlay, scene, snapshot.picture, props_);
    }
    for (const auto& [path, place] : names_) targets.form.ui.landmarks["name of " + path] = place;
    showOrbits(targets.playback);
    moveSelected(targets, overlay);
    tools_.interact(targets.tool, overlay, targets.playback);
    if (!handles_.isHeld()) handleMouse(targets, overlay);
    drawToolbar(targets);
    ImGui::End();
}

void SceneView::draw(const ViewSettings& view) {
    const ImGuiIO& io = ImGui::GetIO();
    const ImVec2 corner = ImVec2(area_.low.x, io.DisplaySize.y - area_.high.y) * io.DisplayFramebufferScale;
    const ImVec2 size = area_.size() * io.DisplayFramebufferScale;
    renderer_.setTheme(theme::current());
    renderer_.draw(lens_, view, {0, toGlm(corner), toGlm(size)}, io.DeltaTime);
}

}  // namespace gyro
