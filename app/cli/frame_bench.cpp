#include "app/cli/frame_bench.hpp"

#include <algorithm>

#include "app/window/window.hpp"
#include "render/headless_context.hpp"
#include "render/image.hpp"
#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/bench/timing.hpp"
#include "sim/compute/cpu_device.hpp"
#include "sim/diagnostics/measurement.hpp"
#include "sim/live/scale_down.hpp"

namespace gyro {
namespace {

bool isLit(const Image& image, glm::ivec2 pixel) {
    const auto first = image.pixels.begin() + std::ptrdiff_t{3} * (pixel.y * image.size.x + pixel.x);
    return *std::max_element(first, first + 3) > 40;
}

/// The scene's particles as a ball, which needs no long run to fill the view.
void benchOffscreen(Device& device, Scene scene, const Options& options, const RowSink& sink) {
    scene.particles.source = SourceShape::Ball;
    scene.particles.radius = scene.field.turbulence.longest;
    scene.field.turbulence.modes = std::min<std::int64_t>(scene.field.turbulence.modes, 128);
    Simulation simulation(device, scene, 2 * sizeof(Vertex));
    Picture picture;
    Painter(simulation).paint(momentsOf(simulation), picture);

    // CUDA's interop serves one kind of GL context in a process, so after a window it must be a window's
    // again.
    std::optional<Display> hiddenWindow;
    std::optional<HeadlessContext> context;
    if (Display::isAvailable()) {
        hiddenWindow.emplace(glm::ivec2(64, 64));
    } else {
        context.emplace();
    }
    const glm::ivec2 size = options.size.value_or(glm::ivec2(1920, 1080));
    const gl::Target target(size.x, size.y, GL_RGBA8);
    Renderer renderer(device.backend(), options.interop, Renderer::Aim::Motion);
    Camera camera;
    camera.follow(picture.encoding, 0);
    const Timing timing = timeRepeatedly(
        device,
        [&] {
            renderer.show(picture);
            renderer.draw(camera.lens(scene.view, size), scene.view, {target.framebuffer, {0, 0}, size}, 1);
            glFinish();
        },
        options.quick ? 0.1 : 1);

    const Image image = readPixels(size);
    sink({"frame",
          "offscreen",
          gl::rendererName(),
          timing.seconds,
          1 / timing.seconds,
          "frames/s",
          {},
          isLit(image, size / 2) && !isLit(image, {0, 0}),
          {},
          timing.spread,
          fmt::format("{} at {}x{}, {}", formatCount(scene.particles.count, "particle"), size.x, size.y,
                      renderer.upload().route())});
}

/// From an edit of the field to the end of the first frame that shows it.
void benchEdits(Device& device, Window& window, const RowSink& sink) {
    Session& session = window.session();
    if (!session.editor().scene().field.turbulence.enabled ||
        !session.editor().scene().field.turbulence.file.empty())
        return;
    const auto edit = [&] {
        const Stopwatch watch;
        session.editor().edit([](Scene& scene) { scene.field.turbulence.rms *= 0.999; });
        while (window.isOpen() && !session.playback().isUpToDate()) window.frame();
        return watch.seconds();
    };
    // The simulation's thread has the device, so the timing must not ask that one whether to go on.
    CpuDevice bystander(1);
    const Timing timing = repeatUntilSteady(bystander, edit, 0.4);
    sink({"frame",
          "window edits",
          device.name(),
          timing.seconds,
          1 / timing.seconds,
          "edits/s",
          {},
          {},
          {},
          timing.spread,
          "from a change of the field's strength to its frame"});
}

/// From asking the timeline for a step of ten seconds ago to the first frame that shows it. The time depends
/// on how near that step is to a saved state, so it is the slowest of several.
void benchRewind(Device& device, Window& window, const RowSink& sink) {
    constexpr double kSeconds = 10;
    Playback& playback = window.session().playback();
    std::vector<std::int64_t> targets;
    for (const Stopwatch watch; window.isOpen() && watch.seconds() < kSeconds + 0.5; window.frame()) {
        if (watch.seconds() < 0.5 && watch.seconds() > 0.08 * static_cast<double>(targets.size()))
            targets.push_back(playback.snapshot().steps);
    }
    const std::int64_t end = playback.snapshot().steps;
    const auto goTo = [&](std::int64_t step) {
        const Stopwatch watch;
        playback.seek(step);
        while (window.isOpen() && playback.snapshot().steps != step) window.frame();
        return watch.seconds();
    };
    double slowest = 0;
    for (const std::int64_t target : targets) {
        goTo(end);
        slowest = std::max(slowest, goTo(target));
    }
    sink({"frame",
          "window rewind",
          device.name(),
          slowest,
          1 / slowest,
          "rewinds/s",
          {},
          {},
          {},
          {},
          fmt::format("10 s back, the slowest of {}, with {} of saved states", targets.size(),
                      formatBytes(playback.snapshot().timeline.bytes))});
    playback.setPaused(false);
}

bool wants(const Options& options, std::string_view variant) {
    return BenchOrder{"frame", options.only, {}, options.quick}.wants(variant);
}

void benchWindow(Device& device, const Options& options, const RowSink& sink) {
    Options sized = options;
    sized.size = options.size.value_or(glm::ivec2(1280, 720));
    const Stopwatch sinceOpening;
    Window window(device, loadScene(options.scene, options.settings), sized);
    Session& session = window.session();
    while (window.isOpen() && session.playback().snapshot().run == 0) window.frame();
    const double firstFrame = sinceOpening.seconds();
    for (const Stopwatch warmUp; window.isOpen() && warmUp.seconds() < (options.quick ? 0.5 : 4);)
        window.frame();

    const std::int64_t firstStep = session.playback().snapshot().steps;
    const double firstFlowTime = session.playback().snapshot().flow.time;
    const Stopwatch watch;
    double frames = 0;
    double slowest = 0;
    for (Stopwatch frame; window.isOpen() && watch.seconds() < (options.quick ? 1 : 6); ++frames) {
        window.frame();
        slowest = std::max(slowest, frame.lap());
    }
    const TurbulenceSettings& turbulence = session.editor().scene().field.turbulence;
    const double seconds = watch.seconds();
    const auto steps =
        static_cast<double>(std::max<std::int64_t>(0, session.playback().snapshot().steps - firstStep));
    sink({"frame",
          "window frames",
          gl::rendererName(),
          seconds / std::max(frames, 1.0),
          frames / seconds,
          "frames/s",
          {},
          {},
          {},
          {},
          fmt::format("{}x{}, {}, the first after {:.2f} s, the slowest {:.0f} ms", sized.size->x,
                      sized.size->y, window.route(), firstFrame, 1000 * slowest)});
    sink({"frame",
          "window steps",
          device.name(),
          seconds / std::max(steps, 1.0),
          steps / seconds,
          "steps/s",
          {},
          {},
          {},
          {},
          fmt::format("{}, {}, {} in use", formatCount(particleCountOf(session.editor().scene()), "particle"),
                      formatCount(turbulence.enabled ? turbulence.modes : 0, "mode"),
                      formatBytes(device.usedBytes()))});
    if (const double span = session.playback().snapshot().flow.time - firstFlowTime; span > 0) {
        const FlowSetup setup = FlowSetup::of(session.editor().scene().flowInputs());
        const double flowSteps = span / setup.stepTime;
        sink({"frame",
              "window cells",
              device.name(),
              seconds / flowSteps,
              flowSteps * static_cast<double>(volumeOf(setup.box.cells)) / seconds / 1e6,
              "million cells/s",
              {},
              {},
              {},
              {},
              {}});
    }
    if (!options.quick && wants(options, "window rewind")) benchRewind(device, window, sink);
    if (wants(options, "window edits")) benchEdits(device, window, sink);
}

}  // namespace

void benchFrame(Device& device, const Scene& scene, const Options& options, const RowSink& sink) {
    // The window goes first, so that its memory figure holds nothing left over from the other.
    if (Display::isAvailable() && wants(options, "window")) benchWindow(device, options, sink);
    if (wants(options, "offscreen")) benchOffscreen(device, scene, options, sink);
}

}  // namespace gyro
