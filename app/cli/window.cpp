#include "app/window/window.hpp"

#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "sim/base/platform.hpp"

namespace gyro {

void openWindow(const Options& options) {
    std::shared_ptr<Checkpoint> resumed;
    if (isCheckpointName(options.scene)) resumed = std::make_shared<Checkpoint>(options.scene);
    if (resumed && !options.settings.empty())
        throw InputError("--set: a checkpoint opens as it was saved. Edit it in the window.");
    const LoadedScene loaded =
        resumed ? LoadedScene{{}, true, {}} : loadScene(options.scene, options.settings);
    if (options.lesson.empty()) warn(loaded.warnings);  // A lesson may well leave keys of its preset unused.
    const std::unique_ptr<Device> device = openDevice(options.backend, options.threads);
    Options remembering = options;
    remembering.remembers = true;
    platform::catchStopSignals();
    Window window(*device, loaded, remembering);
    if (resumed) {
        window.session().editor().resume(std::move(resumed));
        window.session().editor().forgetHistory();
    }
    while (window.isOpen() && !platform::isStopRequested()) window.frame();
}

}  // namespace gyro
