#pragma once

#include <functional>

#include "sim/parallel/communicator.hpp"
#include "sim/run/simulation.hpp"

namespace gyro {

/// The mean squared displacement over 2t, in m²/s, at one time.
struct DiffusionRow {
    double time = 0;
    Vec3d value, error;
    double parallel = 0, across = 0;  ///< Along the mean field, and for one dimension across it.
};

/// Takes all of the scene's steps, and measures at up to 200 evenly spaced ones, the last among them.
/// `afterStep` is given the share of the run that is done.
std::vector<DiffusionRow> runToEnd(Simulation& simulation, const std::function<void(double)>& afterStep = {});

/// The same for several ranks, from wherever the simulation stands. If it throws between steps, `rows` are
/// whole.
void runOn(Simulation& simulation, Communicator& ranks, std::vector<DiffusionRow>& rows,
           const std::function<void(double)>& afterStep);

/// The moments of all ranks' particles.
Moments measureAll(Simulation& simulation, Communicator& ranks);

/// Makes every rank's new simulation choose as the first one's has. Refuses ranks with different scenes.
void agree(Simulation& simulation, Communicator& ranks);

struct Diffusion {
    double mean = 0, parallel = 0, across = 0;
};

/// Half the slope of the mean squared displacement over the run's second half, by least squares.
Diffusion slopeOf(std::span<const DiffusionRow> rows);

}  // namespace gyro
