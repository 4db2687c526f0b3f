#pragma once

#include "sim/flow/solver.hpp"

namespace gyro {

// Each refuses what does not fit into the device's memory, and says what would.
void requireMemoryForTracers(const Device& device, std::int64_t tracers);
void requireMemoryForFlow(const Device& device, const Solver::Format& format, std::int64_t tracers);

}  // namespace gyro
