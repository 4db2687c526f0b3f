#pragma once

#include "sim/compute/cuda_device.hpp"
#include "sim/compute/launch_settings.hpp"

namespace gyro {

/// How a mode-sum kernel is spread over points, and how its work is cut so that no launch runs long.
class LaunchShape {
public:
    /// What the kernel is, as far as a launch cares.
    struct Kernel {
        int pointsPerThread = 1;
        int registers = 0;
        int maxThreads = 0;
        double cost = 1;  ///< Its time for a wave at a point, over the fastest kernel's.
    };

    LaunchShape() = default;

    /// Refuses settings that this kernel cannot be launched with on this device.
    LaunchShape(const CudaDevice& device, const LaunchSettings& settings, const Kernel& kernel);

    int threads() const { return threads_; }
    unsigned blocksFor(std::size_t points) const;

    /// The most points for one launch over `waves` waves. A desktop ends a kernel after about two seconds.
    std::size_t pointsPerLaunch(std::size_t waves) const;

    double evaluationsPerLaunch() const { return evaluationsPerLaunch_; }

    /// The share of a multiprocessor's warps that `residentBlocks` blocks take.
    double occupancy(const CudaDevice& device, int residentBlocks) const;

private:
    int threads_ = 0;
    std::size_t pointsPerBlock_ = 0, maxBlocks_ = 0;
    double evaluationsPerLaunch_ = 0;
};

/// Keeps a pass from queueing more than one long launch's worth of work, so that an edit can cut in.
class Pacer {
public:
    Pacer(Device& device, const LaunchShape& shape) : device_(device), budget_(shape.evaluationsPerLaunch()) {
        device.throwIfInterrupted();
    }

    /// Call before each launch.
    void admit(std::size_t points, std::size_t waves);

private:
    Device& device_;
    double budget_, queued_ = 0;
};

}  // namespace gyro
