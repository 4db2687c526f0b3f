#pragma once

#include "sim/parallel/communicator.hpp"
#include "sim/run/simulation.hpp"

namespace gyro {

/// What a simulation chooses by the machine that it finds, and that changes the last bits of its results.
/// A zero chooses nothing. Its bytes are a part of the checkpoint format.
struct AutoTuning {
    std::int64_t placement = 0, bands = 0;
    Vec3d tableCells;

    Scene appliedTo(Scene scene) const;
};

AutoTuning autoTuningOf(const Simulation& simulation);

/// Makes every rank's new simulation choose as the root's has. Refuses ranks with different scenes.
void agree(Simulation& simulation, Communicator& ranks);

}  // namespace gyro
