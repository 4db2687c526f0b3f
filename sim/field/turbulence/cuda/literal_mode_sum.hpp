#pragma once

#include "sim/compute/cuda_device.hpp"
#include "sim/field/turbulence/mode_sum.hpp"
#include "sim/field/turbulence/packed_modes.hpp"

namespace gyro {

/// The `literal` placement. It compiles in the background, and `standIn` sums the same modes meanwhile.
std::unique_ptr<ModeSum> makeLiteralModeSum(CudaDevice& device, const PackedModes& packed,
                                            const KernelChoice& choice, Placement standIn);

}  // namespace gyro
