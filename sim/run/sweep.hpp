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

/// Refuses a scene in which a sweep would find nothing to measure.
void requireSweepable(const Scene& scene, std::string_view name);

/// It is given a scene's place in the sweep, and a point for each of its sources. The first point also has
/// the warnings of the run itself.
using SweepSink = std::function<void(std::size_t scene, const std::vector<SweepPoint>& points)>;

/// Runs each scene with its own seed and the next `realisations` - 1. The root's `sink` gets the results in
/// order. In a scene that has figures of its own, D may be NaN, and only turbulence gets warnings about it.
///
/// Small runs go side by side. Ranks take whole realisations as long as there is one for each, and share the
/// particles of the rest. `progress`, which may be empty, is given the share that is done.
void sweepScenes(Device& device, std::span<const Scene> scenes, int realisations,
                 const std::function<void(double)>& progress, const SweepSink& sink,
                 Communicator& ranks = Communicator::alone());

inline std::vector<SweepPoint> measureDiffusion(Device& device, const Scene& scene, int realisations) {
    std::vector<SweepPoint> found;
    sweepScenes(device, std::span(&scene, 1), realisations, {},
                [&](std::size_t /*scene*/, const auto& points) { found = points; });
    return found;
}

}  // namespace gyro
