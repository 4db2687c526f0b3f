#include "sim/field/turbulence/cuda/launch_shape.hpp"

#include <algorithm>

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"

namespace gyro {
namespace {

constexpr int kDefaultThreads = 128;

/// About 20 ms of the fastest kernel.
constexpr double kEvaluationsPerProcessor = 3e8;

/// Threads that keep one multiprocessor's cosine units busy.
constexpr double kThreadsThatFill = 256;

}  // namespace

LaunchShape::LaunchShape(const CudaDevice& device, const LaunchSettings& settings, const Kernel& kernel) {
    const cudaDeviceProp& limits = device.properties();
    const std::int64_t threads = settings.threads.value_or(kDefaultThreads);
    if (threads > limits.maxThreadsPerBlock) {
        throw InputError("launch.threads: a block of this GPU holds at most {} threads, not {}.",
                         formatCount(limits.maxThreadsPerBlock), formatCount(threads));
    }
    if (threads > kernel.maxThreads) {
        throw InputError(
            "launch.threads: each thread of this kernel takes {} registers and a block has {}, which is "
            "enough for {} threads, not {}.",
            kernel.registers, formatCount(limits.regsPerBlock), formatCount(kernel.maxThreads),
            formatCount(threads));
    }
    threads_ = static_cast<int>(threads);
    pointsPerBlock_ = static_cast<std::size_t>(threads * kernel.pointsPerThread);
    maxBlocks_ = static_cast<std::size_t>(settings.blocks.value_or(limits.maxGridSize[0]));

    // A launch of few blocks or of thin ones leaves most of the card idle, and gets that much less work.
    const double laneShare = std::min(1.0, static_cast<double>(threads) / limits.warpSize);
    const double busyProcessors =
        static_cast<double>(maxBlocks_) * std::min(1.0, static_cast<double>(threads) / kThreadsThatFill);
    evaluationsPerLaunch_ = kEvaluationsPerProcessor / kernel.cost *
                            std::min(busyProcessors, limits.multiProcessorCount * laneShare);
}

unsigned LaunchShape::blocksFor(std::size_t points) const {
    return static_cast<unsigned>(std::min(maxBlocks_, (points + pointsPerBlock_ - 1) / pointsPerBlock_));
}

std::size_t LaunchShape::pointsPerLaunch(std::size_t waves) const {
    constexpr double kMaxPoints = 1 << 28;  // Kernels count points in 32 bits.
    const auto points =
        static_cast<std::size_t>(std::min(kMaxPoints, evaluationsPerLaunch_ / static_cast<double>(waves)));
    return std::max(pointsPerBlock_, points / pointsPerBlock_ * pointsPerBlock_);
}

double LaunchShape::occupancy(const CudaDevice& device, int residentBlocks) const {
    const cudaDeviceProp& limits = device.properties();
    const int warps = (threads_ + limits.warpSize - 1) / limits.warpSize;
    return static_cast<double>(residentBlocks * warps * limits.warpSize) / limits.maxThreadsPerMultiProcessor;
}

void Pacer::admit(std::size_t points, std::size_t waves) {
    const double evaluations = static_cast<double>(points) * static_cast<double>(waves);
    if (queued_ > 0 && queued_ + evaluations > budget_) {
        device_.finish();
        device_.throwIfInterrupted();
        queued_ = 0;
    }
    queued_ += evaluations;
}

}  // namespace gyro
