#include <numeric>

#include "sim/live/scale_down.hpp"
#include "sim/live/simulation_thread.hpp"
#include "tests/support/support.hpp"

namespace gyro {
namespace {

Scene liveScene() {
    return sceneWith(
        {"particles.count=5000", "field.turbulence.modes=16", "view.field_lines=2", "view.trails=4"});
}

/// Plays the window's part.
class Watcher {
public:
    Watcher(Device& device, const Scene& scene) : thread(device, scene) {}

    testing::AssertionResult sees(const std::function<bool(const Snapshot&)>& condition) {
        return eventually([&] {
            if (const Snapshot* fresh = thread.takeSnapshot()) latest = fresh;
            return latest != nullptr && condition(*latest);
        });
    }

    /// Returns once the thread has taken every command so far.
    testing::AssertionResult catchesUp(const Scene& scene) {
        thread.send(command::Edit{scene, ++revision, false});
        return sees([&](const Snapshot& snapshot) { return snapshot.revision == revision; });
    }

    SimulationThread thread;
    const Snapshot* latest = nullptr;
    std::uint64_t revision = 0;
};

}  // namespace

TEST(ThreadPool, VisitsEveryIndexOnce) {
    ThreadPool pool(4);
    for (std::size_t count = 0; count < 300; ++count) {
        std::vector<int> visits(count);
        pool.run(count, count % 7, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) ++visits[i];
        });
        ASSERT_EQ(visits, std::vector<int>(count, 1));
    }
}

TEST(TripleBuffer, TheReaderSeesWholeValuesInOrderAndTheLastOne) {
    constexpr int kLast = 20'000;
    TripleBuffer<std::array<int, 16>> buffer;
    const std::jthread writer([&] {
        for (int value = 1; value <= kLast; ++value) {
            buffer.draft().fill(value);
            buffer.publish();
        }
    });
    for (int seen = 0; seen < kLast;) {
        const auto* values = buffer.take();
        if (values == nullptr) continue;
        ASSERT_GT(values->front(), seen);
        seen = values->front();
        ASSERT_EQ(std::ranges::count(*values, seen), 16);
    }
}

GYRO_SUITE_ON_EACH_BACKEND(LiveThread);

TEST_P(LiveThread, PausesStepsAndResets) {
    Watcher watcher(device(), liveScene());
    ASSERT_TRUE(watcher.sees([](const Snapshot& snapshot) { return snapshot.steps >= 3; }));
    watcher.thread.send(command::Pause{});
    ASSERT_TRUE(watcher.catchesUp(liveScene()));
    const std::int64_t held = watcher.latest->steps;
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    ASSERT_TRUE(watcher.catchesUp(liveScene()));
    EXPECT_EQ(watcher.latest->steps, held);

    watcher.thread.send(command::Step{});
    watcher.thread.send(command::Step{});
    ASSERT_TRUE(watcher.sees([&](const Snapshot& snapshot) { return snapshot.steps >= held + 2; }));
    ASSERT_TRUE(watcher.catchesUp(liveScene()));
    EXPECT_EQ(watcher.latest->steps, held + 2);

    watcher.thread.send(command::Reset{});
    ASSERT_TRUE(watcher.sees([](const Snapshot& snapshot) { return snapshot.run == 2; }));
    EXPECT_EQ(watcher.latest->time, 0);
    EXPECT_TRUE(watcher.latest->sources.front().history.empty());
}

TEST_P(LiveThread, ASnapshotHoldsTheParticlesOfItsStep) {
    Watcher watcher(device(), liveScene());
    ASSERT_TRUE(watcher.sees([](const Snapshot& snapshot) { return snapshot.steps >= 5; }));
    watcher.thread.send(command::Pause{});
    ASSERT_TRUE(watcher.catchesUp(liveScene()));

    const std::unique_ptr<Device> other = openDevice(GetParam());
    Simulation twin(*other, liveScene());
    while (twin.stepsTaken() < watcher.latest->steps) twin.advanceTo(twin.time() + twin.scales().openStep);
    const Picture& picture = watcher.latest->picture;
    const std::vector<Vertex> vertices = picture.vertices.read();
    for (const ParticleRecord& particle : particlesOf(twin)) {
        const Vec3d shown =
            picture.encoding.origin +
            vecCast<double>(vertices[static_cast<std::size_t>(particle.id)].position) * picture.encoding.unit;
        ASSERT_LT(length(shown - particle.x), 1e-6 * picture.encoding.unit);
    }
}

TEST_P(LiveThread, EndsOnTheLastOfAStormOfEdits) {
    Scene scene = liveScene();
    Watcher watcher(device(), scene);
    for (int edit = 1; edit <= 60; ++edit) {
        scene.field.turbulence.modes = edit;
        if (edit % 10 == 0) scene.particles.count = 4000 + edit;
        watcher.thread.send(command::Edit{scene, ++watcher.revision, false});
        watcher.thread.send(CpuOptions{1 + edit % 3, 0});
        watcher.thread.send(SliceRequest{2, edit % 20 == 0 ? 1.0 : 0.0});
        watcher.thread.takeReports();
        ASSERT_TRUE(watcher.sees([](const Snapshot& snapshot) {
            return snapshot.picture.vertices.size() >= snapshot.picture.vertexCount();
        }));
    }
    ASSERT_TRUE(watcher.catchesUp(scene));
    EXPECT_EQ(watcher.latest->modes->used.size(), 60U);
    EXPECT_EQ(watcher.latest->picture.particles, 4060U);
    EXPECT_TRUE(watcher.sees([](const Snapshot& snapshot) {
        return snapshot.slice && snapshot.cost.seconds && snapshot.cost.error.value_or(1) < 1e-4;
    }));
}

TEST_P(LiveThread, ReportsARefusedEditAndRunsOn) {
    Scene scene = liveScene();
    Watcher watcher(device(), scene);
    scene.particles.count = 1'000'000'000'000;
    ASSERT_TRUE(watcher.catchesUp(scene));
    std::vector<Refusal> refusals;
    ASSERT_TRUE(eventually([&] { return !(refusals = watcher.thread.takeReports().refusals).empty(); }));
    EXPECT_TRUE(mentions(refusals[0].message, {"particles.count", "memory"}));
    EXPECT_EQ(refusals[0].running, liveScene());
    EXPECT_TRUE(watcher.sees(
        [steps = watcher.latest->steps](const Snapshot& snapshot) { return snapshot.steps > steps; }));
}

TEST_P(LiveThread, FollowsTheParticleOnALineOfSight) {
    const TemporaryFolder folder;
    Watcher watcher(
        device(),
        sceneWith({"particles.file=" +
                   folder.write("starts.csv", "0,0,0,0,0,1e-9\n5,0,0,0,0,1e-9\n9,0,0,0,0,1e-9\n")}));
    watcher.thread.send(command::Pick{{7, 0, -100}, {0, 0, 1}, 0.01});
    watcher.thread.send(command::Pick{{5.1, 0, -100}, {0, 0, 1}, 0.01});
    ASSERT_TRUE(watcher.sees([](const Snapshot& snapshot) { return !snapshot.followed.empty(); }));
    EXPECT_EQ(watcher.latest->followed, std::vector<std::int64_t>{1});
    std::vector<OrbitPoint> points;
    ASSERT_TRUE(eventually([&] { return !(points = watcher.thread.takeReports().orbitPoints).empty(); }));
    EXPECT_EQ(points.front().particle.x.x, 5);
}

// One pass of this scene takes a CPU many minutes, so the test ends only if the work is cut short.
TEST(LongStep, GivesWayToAnEditAndToClosing) {
    const Scene heavy = sceneWith(
        {"particles.count=300000", "field.turbulence.modes=100000", "field.turbulence.trigonometry=double"});
    CpuDevice cpu(2);
    Watcher watcher(cpu, heavy);
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    ASSERT_TRUE(watcher.catchesUp(liveScene()));
    EXPECT_EQ(watcher.latest->picture.particles, 5000U);
    watcher.thread.send(command::Edit{heavy, 2, false});
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
}

TEST(ScalingDown, TakesModesFirstAndThenParticles) {
    const Scene full = loadScene("turbulence").scene;
    const auto sizeAt = [&](double perMode, Budget budget = {}) {
        const Scene scene = scaledDown(full, {0, perMode}, budget);
        return std::pair<std::int64_t, std::int64_t>(scene.particles.count, scene.field.turbulence.modes);
    };
    using Size = std::pair<std::int64_t, std::int64_t>;
    EXPECT_EQ(sizeAt(4e-13), Size(1'000'000, 14'336));
    EXPECT_EQ(sizeAt(4e-12), Size(1'000'000, 2048));
    EXPECT_EQ(sizeAt(1e-9), Size(60'000, 128));
    EXPECT_EQ(sizeAt(1e-9, {.keepCount = true}), Size(1'000'000, 128));
    EXPECT_EQ(sizeAt(1e-10, {.keepModes = true}), Size(5000, 14'336));
}

}  // namespace gyro
