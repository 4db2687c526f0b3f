#pragma once

#include "app/widgets/gui_context.hpp"
#include "render/camera.hpp"
#include "render/image.hpp"
#include "render/renderer.hpp"

namespace gyro {

/// Draws the scene and its guides off the screen, at one size, on the current OpenGL context.
class OffscreenRenderer {
public:
    OffscreenRenderer(Backend backend, bool allowInterop, glm::ivec2 size, Theme theme);

    /// `seconds` have passed since the last one, for the exposure to ease; infinite settles it at once.
    Image take(const Scene& scene, const Picture& picture, const Camera& camera, double seconds);

private:
    glm::ivec2 size_;
    gl::Target target_;
    Renderer renderer_;
    GuiContext gui_;
};

}  // namespace gyro
