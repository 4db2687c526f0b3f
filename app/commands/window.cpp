#include "app/window/window.hpp"

#include "app/commands/commands.hpp"
#include "app/commands/console.hpp"

namespace gyro {

void openWindow(const Options& options) {
    const LoadedScene loaded = loadScene(options.scene, options.settings);
    warn(loaded.warnings);
    const std::unique_ptr<Device> device = openDevice(options.backend, options.threads);
    Window window(*device, loaded, options);
    while (window.isOpen()) window.frame();
}

}  // namespace gyro
