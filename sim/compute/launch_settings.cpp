#include "sim/compute/launch_settings.hpp"

#include <bit>

namespace gyro {
namespace {

void checkLaunch(const LaunchSettings& launch, const Checker& checker) {
    checker.require(std::has_single_bit(static_cast<std::uint64_t>(launch.points.value_or(1))), "points",
                    "must be 1, 2, 4 or 8.");
}

// clang-format off
Keys<LaunchSettings> declareLaunchKeys() {
    Keys<LaunchSettings> keys(Effect::Rebuild, Role::Method);
    using L = LaunchSettings;
    keys.add("points", "Points per thread", &L::points).within(1, 8)
        .help("Points that share each fetch of a mode: 1, 2, 4 or 8. Default: tuned for the device. No launch setting changes a result.");
    keys.add("threads", "Threads per block", &L::threads).within(1, 0x1p31 - 1).logSlider(1, 1024)
        .help("Threads in a block of the GPU's mode sum, and as far as they fit, of its passes through a table and through regions. Default: tuned for the device.");
    keys.add("blocks", "Blocks", &L::blocks).within(1, 0x1p31 - 1).logSlider(1, 1e5)
        .help("Blocks that stride over the points. Default: as many as cover them once.");
    keys.add("stepping", "Stepping", &L::stepping).oneOf({"auto", "fused", "staged"})
        .help("Fused takes many steps in one launch, where the scene allows it. Staged has a pass through the field for each stage of a step. "
              "Auto is fused, except on a GPU with a chosen placement or read path.");
    keys.check(checkLaunch);
    return keys;
}
// clang-format on

}  // namespace

const Keys<LaunchSettings>& launchKeys() {
    static const Keys<LaunchSettings> keys = declareLaunchKeys();
    return keys;
}

}  // namespace gyro
