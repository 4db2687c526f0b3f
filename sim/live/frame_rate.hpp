#pragma once

namespace gyro {

/// What the window aims at. Its usual speed is one step a frame.
inline constexpr double kFramesPerSecond = 60;

}  // namespace gyro
