#pragma once

#include "sim/compute/cuda_device.hpp"
#include "sim/field/turbulence/mode_sum.hpp"

namespace gyro {

/// What `auto` means on this card: measured once, then remembered in the cache folder.
/// `literal` does not compete, because it would compile again at every edit.
Placement fastestPlacement(CudaDevice& device, const KernelChoice& choice, std::span<const Mode> modes);

/// Hardware cosines a second, from a loop that does nothing else.
double hardwareCosineRate(CudaDevice& device);

}  // namespace gyro
