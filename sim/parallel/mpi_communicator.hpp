#pragma once

#include <memory>

#include "sim/parallel/communicator.hpp"

namespace gyro {

/// All ranks, if an MPI launcher has started several; otherwise this process alone.
std::unique_ptr<Communicator> joinRanks();

/// Whether the module for MPI is there, and its library loads.
bool hasMpi();

}  // namespace gyro
