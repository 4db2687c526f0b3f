#pragma once

#include "tests/support/results.hpp"

namespace gyro {

/// All that a run leaves of its particles.
struct Remains {
    std::vector<ParticleRecord> particles;
    std::vector<double> endTimes;
    Words warnings;

    bool operator==(const Remains&) const = default;
};

inline Remains remainsOf(Simulation& simulation) {
    const ParticleStore& store = simulation.sources().front()->store();
    return {particlesOf(simulation), store.endTimes().read(0, store.count()), warningsOf(simulation)};
}

inline Remains remainsAfterStrides(Device& device, const Words& settings, std::int64_t stride,
                                   bool isFused = true) {
    Simulation simulation(
        device, sceneWith(settings + Words{isFused ? "launch.stepping=auto" : "launch.stepping=staged"}));
    EXPECT_EQ(simulation.fusesSteps(), isFused);
    simulation.field().waitUntilReady();
    for (std::int64_t done = 0; done < simulation.scales().steps; done += stride)
        simulation.takeSteps(done + 1, std::min(stride, simulation.scales().steps - done));
    return remainsOf(simulation);
}

}  // namespace gyro
