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
        .help("How many points each GPU thread sums the modes for: 1, 2, 4 or 8. If it is set, the placement auto does not use the "
              "tensor or paired kernels, which round differently. Default: 4, or what those kernels need.");
    keys.add("threads", "Threads per block", &L::threads).within(1, 0x1p31 - 1).logSlider(1, 1024)
        .help("Threads per block in the GPU's mode sum. The kernels for tables, regions and the flow use it too, up to their own "
              "limits. Default: 128 for the mode sum, and each other kernel's own.");
    keys.add("blocks", "Blocks", &L::blocks).within(1, 0x1p31 - 1).logSlider(1, 1e5)
        .help("Blocks that stride over the points. Default: as many as cover them once.");
    keys.add("stepping", "Stepping", &L::stepping).oneOf({"auto", "fused", "staged"})
        .help("Fused takes many steps in one launch. It applies only where the field is cheap and a step does nothing but push the "
              "particles; other scenes are staged. Staged evaluates the field in a separate pass for each stage of a step. Auto is like "
              "fused, but is staged on a GPU if a placement or a read path is set.");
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
