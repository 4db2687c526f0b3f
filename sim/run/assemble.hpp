#pragma once

#include "sim/run/simulation.hpp"

namespace gyro {

// The one place that knows which modules there are. It turns a scene into the lists that a Stepper runs.

/// Builds all that `scene` needs, sharing what it can with `running`, which it does not change. Before its
/// first assembly, `running` is empty. With `restart`, nothing of the run is kept, and input files are read
/// again.
Assembly assemble(const Scene& scene, const Simulation& running, bool restart, std::size_t extraBytesEach);

/// The scales with which the simulation's present scene would start.
Scales scalesAtStart(const Simulation& simulation);

/// A scene's field at its start, with no particles.
Field fieldOf(Device& device, const Scene& scene);

/// The simulation's scene, with every value that was left to the program filled in.
Scene resolvedSceneOf(const Simulation& simulation);

}  // namespace gyro
