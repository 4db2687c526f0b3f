#include "app/capture/offscreen_renderer.hpp"
#include "app/capture/video_file.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "render/headless_context.hpp"
#include "sim/base/platform.hpp"
#include "sim/base/text.hpp"
#include "sim/io/files.hpp"
#include "sim/live/painter.hpp"
#include "sim/push/stride_pace.hpp"
#include "sim/run/run.hpp"

namespace gyro {
namespace {

/// Runs to the end, and hands `take` up to `frames` evenly spaced pictures, the last of them the end's.
void runAndPaint(Simulation& simulation, std::int64_t frames,
                 const std::function<void(const Picture&)>& take) {
    Painter painter(simulation);
    Picture picture;
    ProgressBar progress;
    const std::int64_t steps = simulation.scales().steps;
    frames = std::min(frames, steps);
    painter.recordSteps();
    simulation.field().waitUntilReady();
    std::size_t idleSteps = 0;
    StridePace pace;
    for (std::int64_t frame = 1, step = 0; frame <= frames; ++frame) {
        const double share = static_cast<double>(frame) / static_cast<double>(frames);
        const std::int64_t due =
            frame < frames ? std::llround(std::ceil(share * static_cast<double>(steps) - 1e-6)) : steps;
        while (step < due) {
            // Once all has ended, and its trails and sparks have faded, the picture no longer changes.
            if (simulation.isIdle() && ++idleSteps > Painter::kLongestMemory)
                simulation.skipTo(step = due - 1);
            const std::int64_t stride = std::min(pace.steps(), due - step);
            painter.expectSteps(stride);
            pace.take(simulation, step + 1, stride);
            step += stride;
            simulation.device().throwIfInterrupted();
            painter.recordSteps(stride);
            progress.update(static_cast<double>(step) / static_cast<double>(steps));
        }
        painter.paint(momentsOf(simulation), picture);
        take(picture);
    }
    progress.clear();
    warnAfterRun(simulation, warningsOf(simulation));
}

}  // namespace

void render(const Options& options) {
    const std::string extension = lowerCase(std::filesystem::path(options.out).extension().string());
    if (extension != ".png" && extension != ".mp4")
        throw InputError("--out {}: the name must end in .png for a picture, or .mp4 for a video.",
                         options.out);
    platform::catchStopSignals();
    const Scene scene = sceneOf(options);
    const glm::ivec2 size = options.size.value_or(glm::ivec2(1920, 1080));
    const std::unique_ptr<Device> device = deviceOf(options);
    device->setInterrupt(platform::isStopRequested);
    Simulation simulation(*device, scene, 2 * sizeof(Vertex));
    warn(simulation.scales().warnings);

    // All that can fail for want of a folder or a driver does so before the run.
    static_cast<void>(OutputFile(options.out));
    const HeadlessContext context;
    OffscreenRenderer renderer(device->backend(), options.interop, size, options.theme.value_or(Theme::Dark));
    Camera camera;
    if (extension == ".png") {
        runAndPaint(simulation, 1, [&](const Picture& picture) {
            camera.follow(picture.encoding, 0);
            writeFile(options.out, encodePng(renderer.take(scene, picture, camera, INFINITY)));
        });
        return fmt::print("Drew {} with {}.\n", options.out, gl::rendererName());
    }
    VideoFile video(options.out, size, options.framesPerSecond);
    runAndPaint(simulation, options.frames, [&](const Picture& picture) {
        const double seconds = video.frames() == 0 ? INFINITY : 1.0 / options.framesPerSecond;
        camera.follow(picture.encoding, seconds);
        video.add(renderer.take(scene, picture, camera, seconds));
    });
    fmt::print("{}\n", video.finish());
}

}  // namespace gyro
