#pragma once

#include "sim/schema/keys.hpp"

namespace gyro {

enum class Stepping : std::uint8_t { Auto, Fused, Staged };

/// The shape of the GPU's launches. An absent value takes each kernel's own default.
struct LaunchSettings {
    std::optional<std::int64_t> threads, blocks, points;
    Stepping stepping = Stepping::Auto;

    bool operator==(const LaunchSettings&) const = default;
};

/// Points per thread of the mode sum where `launch.points` is absent.
inline constexpr int kDefaultPointsPerThread = 4;

const Keys<LaunchSettings>& launchKeys();

}  // namespace gyro
