#include "app/window/scene_view.hpp"

#include <algorithm>

#include "app/model/flow_edits.hpp"
#include "app/model/region_edits.hpp"
#include "app/widgets/apparatus.hpp"
#include "app/widgets/guides.hpp"

namespace gyro {
namespace {

constexpr std::size_t kDrawnOrbitPoints = 1500;

glm::vec2 toGlm(ImVec2 point) {
    return {point.x, point.y};
}

}  // namespace

void SceneView::editRegion(const SceneTargets& targets, const Lens& lens) {
    const std::optional<Solid>& obstacle = targets.form.snapshot().picture.flow.obstacle;
    const std::optional<std::size_t> selected = targets.selection.indexIn("region");
    if (targets.selection.path() == "flow.obstacle" && obstacle && targets.form.scene().flow.enabled)
        return editObstacle(targets, lens, *obstacle);
    if (const std::optional<std::size_t> detector = targets.selection.indexIn("detector"))
        return editDetector(targets, lens, *detector);
    if (!selected) return handles_.release();
    const std::size_t index = *selected;
    const Overlay overlay{*ImGui::GetWindowDrawList(), area_, lens};
    const Solid solid = solidOf(targets.form.scene().regions.at(index));
    overlay.outline(solid, ImGui::GetColorU32(theme::faded(theme::kAccent, 0.8F)), em(0.09F));
    if (const std::optional<Solid> moved = handles_.interact(targets.form.ui, overlay, solid,
                                                             !targets.form.scene().regions[index].hasMesh()))
        targets.form.edit([&](Scene& scene) { setSolid(scene.regions[index], *moved); });
}

void SceneView::editDetector(const SceneTargets& targets, const Lens& lens, std::size_t index) {
    const Solid solid = solidOf(targets.form.scene().detectors.at(index));
    if (const std::optional<Solid> moved =
            handles_.interact(targets.form.ui, {*ImGui::GetWindowDrawList(), area_, lens}, solid, false))
        targets.form.edit([&](Scene& scene) {
            scene.detectors[index].center = moved->center;
            if (moved->rotation != solid.rotation)
                scene.detectors[index].rotation = tidyAnglesOf(moved->rotation);
        });
}

void SceneView::editObstacle(const SceneTargets& targets, const Lens& lens, const Solid& shown) {
    // Its place comes from the scene, which the picture may lag behind.
    const Scene& scene = targets.form.scene();
    Solid solid = solidOf(scene.flowInputs());
    solid.center = FlowBox::of(scene.flow, scene.obstacle).toWorld(solid.center);
    solid.half = shown.half;
    if (const std::optional<Solid> moved =
            handles_.interact(targets.form.ui, {*ImGui::GetWindowDrawList(), area_, lens}, solid, false))
        targets.form.edit([&](Scene& changed) { moveObstacle(changed, solid, *moved); });
}

/// The mouse stirs on the slice, or where there is none, on a plane through the middle that faces the camera.
void SceneView::stir(const SceneTargets& targets, const Lens& lens) const {
    const ImGuiIO& io = ImGui::GetIO();
    const FlowPicture& flow = targets.form.snapshot().picture.flow;
    const ViewSettings& view = targets.form.editor.view();
    Vec3d anchor = flow.box.center;
    Vec3d normal = flow.isFlat() ? Vec3d{0, 0, 1} : unit(lens.eye() - anchor);
    if (const int axis = static_cast<int>(view.slice) - 1; axis >= 0 && !flow.isFlat()) {
        normal = Rotation{}.axis(axis);
        anchor[axis] += (2 * view.slicePlace - 1) * flow.box.half[axis];
    }
    const auto under = [&](ImVec2 mouse) {
        const Vec3d ray = lens.rayThrough(toGlm(mouse - area_.low));
        return lens.eye() + ray * (dot(anchor - lens.eye(), normal) / dot(ray, normal));
    };
    const Vec3d point = under(io.MousePos);
    const Vec3d heading = unit(point - under(io.MousePos - io.MouseDelta));
    const double speed =
        std::hypot(io.MouseDelta.x, io.MouseDelta.y) / std::max(io.DeltaTime, 1e-3F) / em(10);
    if (speed > 0 && isFinite(point) && isFinite(heading))
        targets.playback.send(command::Stir{point, heading * speed});
    ImGui::GetWindowDrawList()->AddCircle(io.MousePos, em(1.6F),
                                          ImGui::GetColorU32(theme::faded(theme::kText, 0.6F)), 0, em(0.1F));
}

/// A click selects a region, and one beside all lets go of it. Any other goes to the particles.
void SceneView::pick(const SceneTargets& targets, const Lens& lens) const {
    const Vec3d ray = lens.rayThrough(toGlm(ImGui::GetIO().MousePos - area_.low));
    const std::optional<std::size_t> region = regionOnRay(targets.form.scene(), lens.eye(), ray);
    const std::optional<Solid>& obstacle = targets.form.snapshot().picture.flow.obstacle;
    Selection& selection = targets.selection;
    const std::optional<std::size_t> before = selection.indexIn("region");
    if (obstacle && !obstacle->crossing(lens.eye(), ray).isEmpty()) {
        selection.select("flow.obstacle");
        targets.form.ui.wantedTab = "Flow";
        return;
    }
    if (region && region != before) targets.form.ui.wantedTab = "Regions";
    if (region || before || selection.path() == "flow.obstacle")
        selection.select(region ? fmt::format("region.{}", *region) : "");
    if (region == before)
        targets.playback.send(command::Pick{lens.eye(), ray, em(1.2F) * lens.radiansPerPixel()});
}

void SceneView::handleMouse(const SceneTargets& targets, const Lens& lens) {
    const ImGuiIO& io = ImGui::GetIO();
    const bool dragged = io.MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] > square(io.MouseDragThreshold);
    if (ImGui::IsItemActive()) {
        if (ImGui::IsMouseDown(ImGuiMouseButton_Left) && !io.KeyShift) {
            const bool stirs = (targets.stirs || io.KeyCtrl) && targets.form.scene().flow.enabled;
            if (dragged && stirs) stir(targets, lens);
            if (dragged && !stirs) Camera::orbit(targets.form.editor.view(), toGlm(io.MouseDelta));
        } else {
            camera_.pan(lens, toGlm(io.MouseDelta));
        }
    }
    if (ImGui::IsItemHovered() && io.MouseWheel != 0) Camera::zoom(targets.form.editor.view(), io.MouseWheel);
    if (ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left) && !dragged)
        pick(targets, lens);
}

void SceneView::drawOrbits(const Playback& playback, const Lens& lens) const {
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    for (std::size_t index = 0; const std::int64_t id : playback.snapshot().followed) {
        const ImVec4 colour = theme::orbitColour(index++);
        const std::span<const OrbitPoint> orbit = playback.orbitOf(id);
        const auto stroke = [&] {
            canvas.PathStroke(ImGui::GetColorU32(theme::faded(colour, 0.8F)), 0, em(0.1F));
        };
        std::optional<glm::vec2> pixel;
        std::uint32_t life = 0;
        for (const OrbitPoint& point : orbit.last(std::min(orbit.size(), kDrawnOrbitPoints))) {
            if (point.time > playback.snapshot().time) break;
            pixel = lens.pixelOf(point.particle.x);
            if (!pixel || point.particle.life != life) stroke();
            if (pixel) canvas.PathLineTo(area_.low + ImVec2(pixel->x, pixel->y));
            life = point.particle.life;
        }
        stroke();
        if (pixel)
            canvas.AddCircle(area_.low + ImVec2(pixel->x, pixel->y), em(0.4F), ImGui::GetColorU32(colour), 0,
                             em(0.12F));
    }
}

void SceneView::interact(const SceneTargets& targets, Area area) {
    const Snapshot& snapshot = targets.form.snapshot();
    area_ = area;
    if (snapshot.run != run_ && camera_.isFollowing()) camera_.jump();
    run_ = snapshot.run;
    if (snapshot.run > 0 && !handles_.isHeld())
        camera_.follow(snapshot.picture.encoding, ImGui::GetIO().DeltaTime);
    if (area.size().x < 1 || area.size().y < 1) return;

    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    beginPanel("scene", area, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleVar();
    ImGui::InvisibleButton("view", area.size(),
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    targets.form.ui.mark("scene");

    const Lens lens = lens_ = lensFor(targets.form.editor.view());
    if (const std::optional<Solid>& obstacle = snapshot.picture.flow.obstacle) {
        const ImVec2 place =
            Overlay{*ImGui::GetWindowDrawList(), area, lens}.placeOf(obstacle->center).value_or(ImVec2());
        targets.form.ui.landmarks["obstacle"] = {place, place};
    }
    if (snapshot.run > 0)
        drawApparatus({*ImGui::GetWindowDrawList(), area, lens}, targets.form.scene(), snapshot.picture);
    drawOrbits(targets.playback, lens);
    if (targets.form.editor.view().guides && snapshot.run > 0)
        drawGuides(*ImGui::GetWindowDrawList(), area, lens, targets.form.scene(), snapshot.picture);
    editRegion(targets, lens);
    if (!handles_.isHeld()) handleMouse(targets, lens);
    ImGui::End();
}

void SceneView::draw(const ViewSettings& view) {
    const ImGuiIO& io = ImGui::GetIO();
    const ImVec2 corner = ImVec2(area_.low.x, io.DisplaySize.y - area_.high.y) * io.DisplayFramebufferScale;
    const ImVec2 size = area_.size() * io.DisplayFramebufferScale;
    renderer_.draw(lens_, view, {0, toGlm(corner), toGlm(size)}, io.DeltaTime);
}

}  // namespace gyro
