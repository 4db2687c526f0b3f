#include "app/model/auto_scaler.hpp"

#include <algorithm>

#include "sim/base/platform.hpp"
#include "sim/base/text.hpp"
#include "sim/flow/flow_case.hpp"

namespace gyro {
namespace {

constexpr double kReviewAfterSeconds = 3;
constexpr double kMinStepsPerSecond = 12, kMinFramesPerSecond = 8;

/// With its snapshots, and with room to spare for an edit of the count.
constexpr std::size_t kBytesPerParticle = 600;

/// What one core of a software renderer draws at a smooth rate.
constexpr std::int64_t kParticlesPerDrawingCore = 25'000;

/// Of a flow. A GPU's memory goes with its speed, so this also leaves the smaller cards time to step.
constexpr double kBytesPerCell = 1200;
constexpr double kCellsPerCore = 135'000, kMaxCellsDrawnInSoftware = 1.3e6;

}  // namespace

AutoScaler::AutoScaler(Device& device, bool softwareGl, bool enabled) {
    if (!enabled) return;
    speed_ = measureSpeed(device);
    // The CPU leaves time for the rest of the desktop, and more of it where it also draws.
    usual_.secondsPerStep = device.backend() == Backend::Cuda ? 1.0 / 28 : (softwareGl ? 0.3 : 0.75) / 30;
    usual_.maxParticles = static_cast<std::int64_t>(device.availableBytes() / kBytesPerParticle);
    usual_.maxCells = device.backend() == Backend::Cuda
                          ? static_cast<double>(device.availableBytes()) / kBytesPerCell
                          : kCellsPerCore * platform::usableCores();
    if (softwareGl) usual_.maxCells = std::min(usual_.maxCells, kMaxCellsDrawnInSoftware);
    if (softwareGl)
        usual_.maxParticles =
            std::min(usual_.maxParticles, kParticlesPerDrawingCore * platform::usableCores());
}

Scene AutoScaler::fit(const Scene& preset, std::span<const std::string> settings) {
    if (!speed_) return preset;
    const auto isSet = [&](std::string_view key) {
        return std::ranges::any_of(
            settings, [&](const std::string& setting) { return trim(split(setting, '=').front()) == key; });
    };
    present_ = usual_;
    present_.keepModes = isSet("field.turbulence.modes");
    present_.keepCount = false;
    for (std::size_t i = 0; i < preset.sourceCount(); ++i)
        present_.keepCount = present_.keepCount || isSet(preset.sourceKey(i) + ".count");
    present_.keepCells = isSet("flow.cells");
    present_.keepTable = isSet("field.table.gigabytes");
    reviewsLeft_ = 3;
    sinceChange_.lap();
    return scaledDown(preset, *speed_, present_);
}

std::optional<Scene> AutoScaler::review(const Scene& running, double stepsPerSecond, double framesPerSecond) {
    if (!speed_ || reviewsLeft_ == 0 || sinceChange_.seconds() < kReviewAfterSeconds) return std::nullopt;
    sinceChange_.lap();
    --reviewsLeft_;
    if (stepsPerSecond < kMinStepsPerSecond) present_.secondsPerStep /= 2;
    if (running.flow.enabled &&
        (stepsPerSecond < kMinStepsPerSecond / 2 || framesPerSecond < kMinFramesPerSecond / 2))
        present_.maxCells = std::max(
            std::min(present_.maxCells, static_cast<double>(volumeOf(FlowBox::of(running.flow, {}).cells))) /
                2,
            1e5);
    // The measured speed knows nothing of what regions cost.
    if (stepsPerSecond < kMinStepsPerSecond && !running.regions.empty())
        present_.maxParticles = std::max<std::int64_t>(drawnParticlesOf(running) / 3, 16);
    else if (framesPerSecond < kMinFramesPerSecond)
        present_.maxParticles = std::max<std::int64_t>(drawnParticlesOf(running) / 2, 20'000);
    present_.keepTable = true;
    Scene smaller = scaledDown(running, *speed_, present_);
    if (smaller != running) return smaller;
    if (stepsPerSecond >= kMinStepsPerSecond) standDown();
    return std::nullopt;
}

}  // namespace gyro
