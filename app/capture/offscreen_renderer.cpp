#include "app/capture/offscreen_renderer.hpp"

#include "app/widgets/guides.hpp"

namespace gyro {

OffscreenRenderer::OffscreenRenderer(Backend backend, bool allowInterop, glm::ivec2 size, Theme theme)
    : size_(size),
      target_(size.x, size.y, GL_RGBA8),
      renderer_(backend, allowInterop, Renderer::Aim::Still),
      gui_(std::max(0.6F, std::min(static_cast<float>(size.x) / 1400, static_cast<float>(size.y) / 800))) {
    renderer_.setTheme(theme);
    gui_.use([theme] { theme::use(theme); });
}

Image OffscreenRenderer::take(const Scene& scene, const Picture& picture, const Camera& camera,
                              double seconds) {
    const Lens lens = camera.lens(scene.view, size_);
    const std::vector<Prop> props = propsOf(scene, picture, lens.radius());
    renderer_.show(picture);
    renderer_.showProps(props);
    renderer_.upload().finish();
    renderer_.draw(lens, scene.view, {target_.framebuffer, {0, 0}, size_}, seconds);

    gui_.use([&] {
        const ImVec2 size =
            ImGui::GetIO().DisplaySize = {static_cast<float>(size_.x), static_cast<float>(size_.y)};
        GuiContext::beginFrame();
        if (scene.view.guides)
            drawGuides({*ImGui::GetBackgroundDrawList(), {{0, 0}, size}, lens}, scene, picture, props);
        GuiContext::draw();
    });
    return readPixels(size_);
}

}  // namespace gyro
