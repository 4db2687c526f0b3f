#pragma once

#include <limits>

#include "sim/compute/device.hpp"
#include "sim/scene/scene.hpp"

namespace gyro {

/// Of all sources.
inline std::int64_t particleCountOf(const Scene& scene) {
    std::int64_t count = 0;
    for (std::size_t i = 0; i < scene.sourceCount(); ++i) count += scene.source(i).count;
    return count;
}

/// Seconds of one field pass and its stage: particles × (perParticle + modes × perMode).
struct MachineSpeed {
    double perParticle = 0, perMode = 0;
};

/// Times two small runs. It takes a few hundredths of a second.
MachineSpeed measureSpeed(Device& device);

struct Budget {
    double secondsPerStep = 1.0 / 30;
    std::int64_t maxParticles =
        std::numeric_limits<std::int64_t>::max();  ///< What the renderer and memory can take.
    double maxCells = 1e18;
    double secondsToBake = 3;
    bool keepModes = false, keepCount = false, keepCells = false,
         keepTable = false;  ///< The user has set these.
};

/// `scene` with fewer modes, and if that is not enough with fewer particles, so that a step fits the
/// allowance.
Scene scaledDown(Scene scene, MachineSpeed speed, const Budget& budget);

/// Those of all sources that have no file.
std::int64_t drawnParticlesOf(const Scene& scene);

}  // namespace gyro
