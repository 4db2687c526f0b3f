#pragma once

#include "sim/core/cpu_device.hpp"
#include "sim/field/mode_sum.hpp"
#include "sim/field/packed_modes.hpp"

namespace gyro {

std::unique_ptr<ModeSum> makeCpuModeSum(CpuDevice& device, PackedModes packed, Trigonometry trigonometry);

}  // namespace gyro
