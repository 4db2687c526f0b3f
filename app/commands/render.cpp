#include "app/commands/commands.hpp"
#include "app/commands/console.hpp"
#include "app/window/gui_context.hpp"
#include "app/window/guides.hpp"
#include "render/headless_context.hpp"
#include "render/image.hpp"
#include "render/renderer.hpp"
#include "sim/core/error.hpp"
#include "sim/core/files.hpp"
#include "sim/core/text.hpp"
#include "sim/live/painter.hpp"
#include "sim/run/run.hpp"

namespace gyro {
namespace {

void runAndPaint(Simulation& simulation, Picture& picture) {
    Painter painter(simulation);
    ProgressBar progress;
    painter.recordStep();
    runToEnd(simulation, [&](double done) {
        painter.recordStep();
        progress.update(done);
    });
    painter.paint(simulation.measure(), picture);
}

void drawGuidesOver(const Lens& lens, const Scene& scene, const Picture& picture, glm::vec2 size) {
    const GuiContext gui(std::max(0.6F, std::min(size.x / 1400, size.y / 800)));
    ImGui::GetIO().DisplaySize = {size.x, size.y};
    GuiContext::beginFrame();
    drawGuides(*ImGui::GetBackgroundDrawList(), {{0, 0}, {size.x, size.y}}, lens, scene, picture);
    GuiContext::draw();
}

}  // namespace

void render(const Options& options) {
    if (lowerCase(std::filesystem::path(options.out).extension().string()) != ".png") {
        throw InputError("--out {}: render writes PNG pictures, so the name must end in .png.", options.out);
    }
    const Scene scene = sceneOf(options);
    const glm::ivec2 size = options.size.value_or(glm::ivec2(1920, 1080));
    const std::unique_ptr<Device> device = deviceOf(options);
    Simulation simulation(*device, scene, 2 * sizeof(Vertex));
    warn(simulation.scales().warnings);

    // All that can fail for want of a folder or a driver does so before the run.
    static_cast<void>(OutputFile(options.out));
    const HeadlessContext context;
    const gl::Target target(size.x, size.y, GL_RGBA8);
    Picture picture;
    Renderer renderer(device->backend(), options.interop, Renderer::Aim::Still);

    runAndPaint(simulation, picture);
    warnAfterRun(simulation);
    Camera camera;
    camera.follow(picture.encoding, 0);
    const Lens lens = camera.lens(scene.view, size);
    renderer.show(picture);
    renderer.draw(lens, scene.view, {target.framebuffer, {0, 0}, size}, INFINITY);
    if (scene.view.guides) drawGuidesOver(lens, scene, picture, size);
    writeFile(options.out, encodePng(readPixels(size)));
    fmt::print("Drew {} with {}.\n", options.out, gl::rendererName());
}

}  // namespace gyro
