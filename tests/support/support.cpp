#include "tests/support/support.hpp"

#include <thread>

#include "sim/base/platform.hpp"
#include "sim/base/stopwatch.hpp"
#include "sim/io/files.hpp"
#include "sim/run/run.hpp"

namespace gyro {

void OnBackend::SetUp() {
    if (GetParam() == Backend::Cuda && !whyNoCuda().empty()) GTEST_SKIP() << "No GPU: " << whyNoCuda();
    device_ = openDevice(GetParam());
}

Scene sceneWith(const std::vector<std::string>& settings) {
    return parseScene("", "test", ".", settings).scene;
}

Scene sceneFrom(const std::string& text, const Words& settings, const std::string& folder) {
    return parseScene(text, "test.toml", folder, settings).scene;
}

Ending endingOf(Device& device, const Scene& scene) {
    Simulation simulation(device, scene);
    Ending ending{particlesOf(simulation), {}, {}, 0, {}};
    runSteps(simulation, Communicator::alone(), {}, {});
    for (const std::string& warning : warningsOf(simulation)) ending.warnings += warning;
    for (std::size_t i = 0; i < scene.detectors.size(); ++i)
        ending.detectors.push_back(simulation.find<Crossings>()->tallies().read(i));
    ending.particles = particlesOf(simulation);
    ending.steps = simulation.stepsTaken();
    return ending;
}

std::string setting(std::string_view key, double value) {
    return fmt::format("{}={}", key, value);
}

std::vector<ParticleRecord> particlesOf(const Simulation& simulation) {
    std::vector<ParticleRecord> all;
    for (const std::shared_ptr<const Particles>& source : simulation.sources())
        std::ranges::copy(source->read(0, source->count()), std::back_inserter(all));
    return all;
}

std::vector<ParticleRecord> runScene(Device& device, const Scene& scene) {
    Simulation simulation(device, scene);
    runToEnd(simulation);
    return particlesOf(simulation);
}

std::vector<Vec3d> pointsWithin(double radius, std::size_t count) {
    std::vector<Vec3d> points(count);
    for (std::size_t i = 0; i < count; ++i)
        points[i] = RandomStream(77, Purpose::Sample, i).inBall() * radius;
    return points;
}

testing::AssertionResult mentions(const std::string& text, std::initializer_list<std::string_view> parts) {
    for (const std::string_view part : parts) {
        if (text.find(part) == std::string::npos)
            return testing::AssertionFailure() << "no \"" << part << "\" in: " << text;
    }
    return testing::AssertionSuccess();
}

testing::AssertionResult refuses(const std::function<void()>& action,
                                 std::initializer_list<std::string_view> parts) {
    try {
        action();
    } catch (const InputError& error) {
        return mentions(error.what(), parts);
    }
    return testing::AssertionFailure() << "it was accepted";
}

testing::AssertionResult eventually(const std::function<bool()>& poll) {
    for (const Stopwatch watch; watch.seconds() < 0.75 * GYRO_TEST_SECONDS;) {
        if (poll()) return testing::AssertionSuccess();
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return testing::AssertionFailure() << "it never happened";
}

TemporaryFolder::TemporaryFolder() {
    static int made = 0;
    path_ = std::filesystem::temp_directory_path() /
            fmt::format("gyrolume tëst {}-{}", platform::processId(), made++);
    std::filesystem::create_directories(path_);
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::string TemporaryFolder::write(std::string_view name, std::string_view content) const {
    writeFile(path(name), content);
    return path(name);
}

}  // namespace gyro
