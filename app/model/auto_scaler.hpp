#pragma once

#include <optional>
#include <span>

#include "sim/base/stopwatch.hpp"
#include "sim/live/scale_down.hpp"

namespace gyro {

/// Scales a preset down until it moves smoothly: first by the machine's measured speed, and then by how it
/// fares in its first seconds. It stops as soon as the user takes over.
class AutoScaler {
public:
    AutoScaler(Device& device, bool softwareGl, bool enabled);

    /// The keys in `settings`, each KEY=VALUE, are the user's own and are left alone.
    Scene fit(const Scene& preset, std::span<const std::string> settings);

    /// A smaller scene, if the running one has turned out too slow.
    std::optional<Scene> review(const Scene& running, double stepsPerSecond, double framesPerSecond);

    /// The scene is not running yet, so its speed says nothing.
    void wait() { sinceChange_.lap(); }
    void standDown() { reviewsLeft_ = 0; }

private:
    std::optional<MachineSpeed> speed_;
    Budget usual_, present_;
    int reviewsLeft_ = 0;
    Stopwatch sinceChange_;
};

}  // namespace gyro
