#pragma once

#include <array>
#include <memory>

#include "sim/bench/timing.hpp"
#include "sim/scene/scene.hpp"

namespace gyro {

inline constexpr std::array<const char*, 5> kLaunchKernels{"modmul", "field", "emission", "flow", "table"};

struct LaunchTrial {
    Timing timing;
    double items = 0;
    bool correct = false;
};

/// One of the product's kernels, with the same work for each of its threads however many there are.
class LaunchTarget {
public:
    LaunchTarget() = default;
    LaunchTarget(const LaunchTarget&) = delete;
    LaunchTarget& operator=(const LaunchTarget&) = delete;
    virtual ~LaunchTarget() = default;

    virtual const char* unit() const = 0;

    /// The kernel is the last that it shapes, for factsOfLastKernel().
    virtual LaunchTrial measure(int blocks, int threads, double budgetSeconds) = 0;
};

/// `kernel` is one of kLaunchKernels.
std::unique_ptr<LaunchTarget> makeLaunchTarget(Device& device, std::string_view kernel);

/// Whether the scene runs this kernel.
bool runsKernel(const Scene& scene, std::string_view kernel);

/// Gives that kernel of the scene this launch, or the nearest that covers a flow's grid. Refuses one
/// that at its measured `rate` would keep the GPU so long that a desktop might end it.
void applyLaunch(Scene& scene, std::string_view kernel, int blocks, int threads, double rate);

}  // namespace gyro
