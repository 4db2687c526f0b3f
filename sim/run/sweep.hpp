#pragma once

#include "sim/run/run.hpp"

namespace gyro {

/// One source's diffusion coefficient over several realisations of a scene, in m²/s.
struct SweepPoint {
    Diffusion diffusion;
    double error = 0;  ///< The standard error of the mean across realisations; with one, from its particles.
    std::vector<std::string> warnings;
    double parallelError = 0, acrossError = 0;
    std::vector<double>
        figures{};  ///< The means of the scene's own, as SceneFigures names them. All sources share them.
};

/// In a scene that has figures of its own, D may be NaN, and only turbulence gets warnings about it.
///
/// Runs `scene` with its own seed and the next `realisations` - 1, and returns a point for each source. The
/// first point also has the warnings of the run itself. `progress` is given the share that is done. The ranks
/// take whole realisations as long as there is one for each, and share the particles of the rest. The root
/// gets the result.
std::vector<SweepPoint> measureDiffusion(Device& device, const Scene& scene, int realisations,
                                         const std::function<void(double)>& progress = {},
                                         Communicator& ranks = Communicator::alone());

}  // namespace gyro
