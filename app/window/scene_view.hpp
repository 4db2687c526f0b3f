#pragma once

#include "app/panels/ui.hpp"
#include "render/renderer.hpp"

namespace gyro {

/// The scene in the middle of the window: the picture, the camera under the mouse, and what is drawn over
/// them.
class SceneView {
public:
    SceneView(Backend backend, bool allowInterop) : renderer_(backend, allowInterop, Renderer::Aim::Motion) {}

    /// The part that belongs in an ImGui frame.
    void interact(Ui& ui, Area area);

    /// The OpenGL part, for the area last given.
    void draw(const ViewSettings& view);

    Renderer& renderer() { return renderer_; }
    Camera& camera() { return camera_; }

private:
    void handleMouse(Session& session, const Lens& lens);
    void drawOrbits(const Session& session, const Lens& lens) const;
    Lens lensFor(const ViewSettings& view) const {
        return camera_.lens(view, {area_.size().x, area_.size().y});
    }

    Renderer renderer_;
    Camera camera_;
    Area area_;
    std::uint64_t run_ = 0;
};

}  // namespace gyro
