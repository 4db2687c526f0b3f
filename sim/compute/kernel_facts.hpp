#pragma once

#include <optional>
#include <string>

#include "sim/compute/device.hpp"

namespace gyro {

/// What a kernel takes of a GPU's multiprocessor, at one size of block.
struct KernelFacts {
    int registers = 0;                            ///< Of a thread.
    std::size_t localBytes = 0, sharedBytes = 0;  ///< Of a thread, and of a block.
    int maxThreads = 0;                           ///< In a block.
    int residentBlocks = 0;                       ///< On one multiprocessor at once.
    double occupancy = 0;                         ///< Their share of the warps that it can hold.
    std::string limit;                            ///< What there is too little of for one more block.
};

/// Of the last kernel whose launch could be shaped; empty on the CPU.
std::optional<KernelFacts> factsOfLastKernel(Device& device, int threads);

/// A GPU's multiprocessors, or the CPU's threads.
int processorsOf(Device& device);

}  // namespace gyro
