#pragma once

#include "sim/field/turbulence/mode_sum.hpp"

namespace gyro {

/// The first kernel that anyone would write. It is for comparison, and moves no particles.
std::unique_ptr<ModeSum> makeTextbookSum(Device& device, std::span<const Mode> modes);

}  // namespace gyro
