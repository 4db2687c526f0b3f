#pragma once

#include "app/model/selection.hpp"
#include "app/widgets/form.hpp"
#include "app/widgets/handles.hpp"
#include "render/renderer.hpp"

namespace gyro {

/// What the mouse in the scene acts on.
struct SceneTargets {
    const Form& form;
    Playback& playback;
    Selection& selection;
    bool stirs;  ///< Whether a plain drag stirs the flow.
};

/// The scene in the middle of the window: the picture, the camera under the mouse, and what is drawn over
/// them.
class SceneView {
public:
    SceneView(Backend backend, bool allowInterop) : renderer_(backend, allowInterop, Renderer::Aim::Motion) {}

    /// The part that belongs in an ImGui frame.
    void interact(const SceneTargets& targets, Area area);

    /// The OpenGL part, for the area last given.
    void draw(const ViewSettings& view);

    Renderer& renderer() { return renderer_; }
    Camera& camera() { return camera_; }

private:
    void editRegion(const SceneTargets& targets, const Lens& lens);
    void editDetector(const SceneTargets& targets, const Lens& lens, std::size_t index);
    void editObstacle(const SceneTargets& targets, const Lens& lens, const Solid& shown);
    void stir(const SceneTargets& targets, const Lens& lens) const;
    void handleMouse(const SceneTargets& targets, const Lens& lens);
    void pick(const SceneTargets& targets, const Lens& lens) const;
    void drawOrbits(const Playback& playback, const Lens& lens) const;
    Lens lensFor(const ViewSettings& view) const {
        return camera_.lens(view, {area_.size().x, area_.size().y});
    }

    Renderer renderer_;
    Camera camera_;
    Handles handles_;
    Area area_;
    Lens lens_ = camera_.lens({}, {1, 1});  ///< Of this frame, for the picture and all that is drawn over it.
    std::uint64_t run_ = 0;
};

}  // namespace gyro
