#pragma once

#include "sim/compute/cpu_device.hpp"
#include "sim/field/turbulence/mode_sum.hpp"
#include "sim/field/turbulence/packed_modes.hpp"
#include "sim/field/turbulence/paired_waves.hpp"

namespace gyro {

std::unique_ptr<ModeSum> makeCpuModeSum(CpuDevice& device, PackedModes packed, Trigonometry trigonometry);
std::unique_ptr<ModeSum> makeCpuModeSum(CpuDevice& device, PairedWaves waves);

}  // namespace gyro
