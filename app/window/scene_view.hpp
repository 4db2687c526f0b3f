#pragma once

#include "app/model/selection.hpp"
#include "app/widgets/form.hpp"
#include "app/widgets/handles.hpp"
#include "app/window/scene_tools.hpp"
#include "render/renderer.hpp"

namespace gyro {

/// What the mouse in the scene acts on.
struct SceneTargets {
    const Form& form;
    Playback& playback;
    Selection& selection;
    Tool& tool;
    bool snaps;
    bool leavesRoomForLegend;
};

/// Looks along an axis, from its positive end or for y from its negative one, without perspective.
void lookAlong(Editor& editor, int axis);
void switchProjection(Editor& editor);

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
    const SceneTools& tools() const { return tools_; }
    const Lens& lens() const { return lens_; }

private:
    void moveSelected(const SceneTargets& targets, const Overlay& overlay);
    static void stir(const SceneTargets& targets, const Overlay& overlay);
    void handleMouse(const SceneTargets& targets, const Overlay& overlay);
    void pick(const SceneTargets& targets, const Overlay& overlay) const;
    void showOrbits(const Playback& playback);
    void drawToolbar(const SceneTargets& targets) const;

    Renderer renderer_;
    Camera camera_;
    Handles handles_;
    Solid lastMoved_;
    std::vector<Prop> props_;
    SceneTools tools_;
    std::map<std::string, Area> names_;  ///< Where each thing's name is.
    Area area_;
    Lens lens_ = camera_.lens({}, {1, 1});  ///< Of this frame, for the picture and all that is drawn over it.
    std::uint64_t run_ = 0;
};

}  // namespace gyro
