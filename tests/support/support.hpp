#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <functional>
#include <string>

#include "sim/base/error.hpp"
#include "sim/detect/crossings.hpp"
#include "sim/diagnostics/measurement.hpp"
#include "sim/emission/emission.hpp"
#include "sim/flow/flow_action.hpp"
#include "sim/run/assemble.hpp"
#include "sim/run/simulation.hpp"
#include "sim/scene/scene_reader.hpp"

namespace gyro {

/// A test that runs on each back end, and reports itself skipped on one that is absent.
class OnBackend : public testing::TestWithParam<Backend> {
protected:
    void SetUp() override;
    Device& device() { return *device_; }

private:
    std::unique_ptr<Device> device_;
};

#define GYRO_SUITE_OF(Fixture, Suite, ...)                            \
    using Suite = Fixture;                                            \
    INSTANTIATE_TEST_SUITE_P(On, Suite, testing::Values(__VA_ARGS__), \
                             [](const auto& test) { return std::string(nameOf(test.param)); })
#define GYRO_SUITE_ON(Suite, ...) GYRO_SUITE_OF(OnBackend, Suite, __VA_ARGS__)
#define GYRO_SUITE_ON_EACH_BACKEND(Suite) GYRO_SUITE_ON(Suite, Backend::Cpu, Backend::Cuda)

/// A scene from KEY=VALUE settings alone.
Scene sceneWith(const std::vector<std::string>& settings);

/// A scene from its text, and then from `settings`. Its files are in `folder`.
Scene sceneFrom(const std::string& text, const Words& settings = {}, const std::string& folder = ".");

#ifdef __SANITIZE_ADDRESS__
inline constexpr bool kHasAddressSanitizer = true;
#else
inline constexpr bool kHasAddressSanitizer = false;
#endif

/// What a whole run leaves.
struct Ending {
    std::vector<ParticleRecord> starts, particles;
    std::string warnings;
    std::int64_t steps;
    std::vector<DetectorReading> detectors;
};

Ending endingOf(Device& device, const Scene& scene);

/// KEY=VALUE for a number, with every digit.
std::string setting(std::string_view key, double value);

std::vector<ParticleRecord> particlesOf(const Simulation& simulation);

/// The particles at the end of the scene's run.
std::vector<ParticleRecord> runScene(Device& device, const Scene& scene);

/// `count` points, evenly at random in a ball.
std::vector<Vec3d> pointsWithin(double radius, std::size_t count);

/// Succeeds if `text` holds every one of `parts`.
testing::AssertionResult mentions(const std::string& text, std::initializer_list<std::string_view> parts);

/// Succeeds if `action` throws an InputError whose message holds every one of `parts`.
testing::AssertionResult refuses(const std::function<void()>& action,
                                 std::initializer_list<std::string_view> parts);

/// Calls `poll` until it answers true. The limit is only there so that a fault cannot hang the suite.
testing::AssertionResult eventually(const std::function<bool()>& poll);

/// An empty folder that is removed afterwards. Its name has a space and a letter beyond ASCII.
class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    std::string path(std::string_view name = "") const { return (path_ / name).string(); }

    /// Returns the file's path.
    std::string write(std::string_view name, std::string_view content) const;

private:
    std::filesystem::path path_;
};

}  // namespace gyro
