#include "sim/run/checkpoint.hpp"

#include "sim/run/run.hpp"
#include "sim/scene/scene_reader.hpp"
#include "tests/support/emitting.hpp"
#include "tests/support/flowing.hpp"

namespace gyro {
namespace {

Scene presetWith(const std::string& name, const std::vector<std::string>& settings) {
    return loadScene(name, settings).scene;
}

/// Between them, they use every part of the state.
std::vector<Scene> scenesOfEveryKind() {
    return {presetWith("turbulence", {"particles.count=700", "field.turbulence.modes=1100", "run.steps=9",
                                      "run.duration=30ns"}),
            presetWith("xray-foil", {"particles.count=900", "run.steps=12"}),
            presetWith("aurora", {"particles.count=60", "run.steps=60"}),
            presetWith("plasma-storm", {"particles.count=300", "flow.cells=[14,14,14]", "flow.reynolds=10",
                                        "flow.tracers=50", "run.steps=31", "particles.lifetime=20ns"}),
            presetWith("cylinder", {"flow.cells=[110,21,1]", "flow.reynolds=10", "flow.duration=0.9",
                                    "flow.storage=fp16", "flow.tracers=20"}),
            presetWith("taylor-green", {"flow.cells=[13,13,13]", "flow.reynolds=10", "flow.duration=0.4",
                                        "flow.ghost=0", "flow.tracers=0"}),
            presetWith("baked-turbulence", {"particles.count=200", "field.turbulence.modes=64",
                                            "field.table.gigabytes=0.004", "run.steps=8"})};
}

void runUntil(Simulation& simulation, std::int64_t last) {
    for (std::int64_t step = simulation.stepsOfRunDone() + 1; step <= last; ++step) {
        simulation.takeStep(step);
        if (flowOf(simulation) != nullptr && step % 2 == 0) flowOf(simulation)->observe();
    }
}

std::string saved(Simulation& simulation, const Scene& scene, const std::string& file) {
    CheckpointWriter(file, SceneBundle(scene), simulation).commit();
    return file;
}

std::unique_ptr<Simulation> resumed(Device& device, const std::string& file) {
    Checkpoint checkpoint(file);
    auto simulation =
        std::make_unique<Simulation>(device, checkpoint.pinned(checkpoint.scene(), device.name()));
    checkpoint.restore(*simulation);
    return simulation;
}

/// What a user can see of it. It does not go through serialize(), so it would show what that forgets.
auto visibleStateOf(Simulation& simulation) {
    Flow* flow = flowOf(simulation);
    const FlowSample sample = flow != nullptr ? flow->observe() : FlowSample{};
    return std::tuple(simulation.time(), simulation.stepsTaken(), particlesOf(simulation),
                      emissionTotalsOf(simulation),
                      emissionOf(simulation) != nullptr ? emissionOf(simulation)->tallies().map()
                                                        : std::vector<std::uint64_t>(),
                      momentsOf(simulation).field.sum, sample.time, sample.energy(), sample.drag,
                      sample.maxVorticity, flow != nullptr ? flow->tracers().read() : std::vector<Vec3d>());
}

}  // namespace

GYRO_SUITE_ON_EACH_BACKEND(Checkpoints);

TEST_P(Checkpoints, AResumedRunEqualsAnUnbrokenOneBitForBit) {
    const TemporaryFolder folder;
    for (const Scene& scene : scenesOfEveryKind()) {
        Simulation unbroken(device(), scene);
        const std::int64_t steps = unbroken.scales().steps;
        runUntil(unbroken, steps);
        for (const std::int64_t pause : {std::int64_t{0}, steps / 2, steps / 2 + 1}) {
            Simulation first(device(), scene);
            runUntil(first, pause);
            const auto second = resumed(device(), saved(first, scene, folder.path("half.gyro")));
            runUntil(*second, steps);
            runUntil(first, steps);
            EXPECT_TRUE(visibleStateOf(*second) == visibleStateOf(unbroken))
                << steps << " steps, broken after " << pause;
            EXPECT_TRUE(visibleStateOf(first) == visibleStateOf(unbroken)) << "Saving must change nothing.";
        }
    }
}

TEST_P(Checkpoints, HoldAStepThatWasInterruptedAnywhere) {
    const TemporaryFolder folder;
    const Scene scene =
        presetWith("plasma-storm", {"particles.count=100", "flow.cells=[40,40,40]", "flow.time_scale=300",
                                    "run.steps=3", "run.integrator=rk4", "field.turbulence.modes=16"});
    Simulation unbroken(device(), scene);
    runUntil(unbroken, 3);
    int interrupted = 0;
    for (int patience = 0; patience < 14; patience += 3) {
        Simulation first(device(), scene);
        device().setInterrupt([asked = 0, patience]() mutable { return asked++ >= patience; });
        try {
            runUntil(first, 3);
        } catch (const Interrupted&) {
            ++interrupted;
        }
        device().setInterrupt({});
        const auto second = resumed(device(), saved(first, scene, folder.path("half.gyro")));
        runUntil(*second, 3);
        EXPECT_TRUE(visibleStateOf(*second) == visibleStateOf(unbroken)) << patience;
    }
    EXPECT_GT(interrupted, 0);
}

TEST_P(Checkpoints, KeepAFlowThatWasEditedAndStirred) {
    const TemporaryFolder folder;
    Scene scene = presetWith("cylinder", {"flow.cells=[110,21,1]", "flow.reynolds=2"});
    Simulation first(device(), scene);
    flowOf(first)->advanceTo(31);
    scene.flow.reynolds = 1;
    scene.obstacle.center = Vec3d{5, 2, 0};
    ASSERT_FALSE(first.apply(scene));
    ASSERT_NE(flowOf(first)->setup().speed, FlowSetup::of(scene.flowInputs()).speed);
    flowOf(first)->stir({8, 2, 0}, {0, 1, 0});
    const auto second = resumed(device(), saved(first, scene, folder.path("edited.gyro")));
    for (Simulation* simulation : {&first, second.get()}) flowOf(*simulation)->advanceTo(90);
    EXPECT_TRUE(visibleStateOf(*second) == visibleStateOf(first));
}

GYRO_SUITE_ON(GpuCheckpoints, Backend::Cuda);

TEST_P(GpuCheckpoints, OpenOnTheOtherBackEnd) {
    const TemporaryFolder folder;
    const std::unique_ptr<Device> cpu = openDevice(Backend::Cpu);
    for (const Scene& scene : scenesOfEveryKind()) {
        for (const auto& [from, to] : {std::pair(&device(), cpu.get()), std::pair(cpu.get(), &device())}) {
            for (const std::int64_t pause : {3, 4}) {
                Simulation first(*from, scene);
                runUntil(first, pause);
                const auto second = resumed(*to, saved(first, scene, folder.path("half.gyro")));
                EXPECT_EQ(particlesOf(*second), particlesOf(first));
                EXPECT_TRUE(emissionTotalsOf(*second) == emissionTotalsOf(first));

                for (Simulation* simulation : {&first, second.get()}) runUntil(*simulation, pause + 3);
                EXPECT_EQ(second->time(), first.time());
                if (scene.particles.enabled) {
                    EXPECT_NEAR(momentsOf(*second).kinetic.mean() / momentsOf(first).kinetic.mean(), 1, 1e-3);
                }
                if (scene.flow.enabled) {
                    EXPECT_NEAR(flowOf(*second)->observe().energy() / flowOf(first)->observe().energy(), 1,
                                1e-4);
                }
            }
        }
    }
}

TEST(CheckpointFile, IsRefusedIfCutShortOrChangedAnywhere) {
    const TemporaryFolder folder;
    const auto device = openDevice(Backend::Cpu);
    const Scene scene = sceneWith({"particles.count=3", "field.uniform=[0,0,1]"});
    Simulation simulation(*device, scene);
    const std::string whole = readFile(saved(simulation, scene, folder.path("whole.gyro")));
    const auto open = [&](const std::string& bytes) {
        std::ofstream(folder.path("bad.gyro"), std::ios::binary) << bytes;
        return refuses([&] { const Checkpoint checkpoint(folder.path("bad.gyro")); },
                       {"bad.gyro", "checkpoint"});
    };
    for (std::size_t at = 0; at < whole.size(); ++at) {
        std::string changed = whole;
        changed[at] ^= 0x10;
        ASSERT_TRUE(open(changed)) << at;
        ASSERT_TRUE(open(whole.substr(0, at))) << at;
    }
    const std::string later = folder.write("later.gyro", "gyrolume checkpoint 2" + whole.substr(21));
    EXPECT_TRUE(refuses([&] { const Checkpoint checkpoint(later); }, {"format 1", "newer gyrolume"}));
}

TEST(CheckpointFile, HoldsItsInputFiles) {
    const TemporaryFolder folder;
    setenv("XDG_CONFIG_HOME", folder.path("config").c_str(), 1);
    const auto device = openDevice(Backend::Cpu);
    const Scene scene = sceneWith(
        {"run.steps=10", "particles.file=" + folder.write("starts.csv", "0,0,0,1,0,0\n0,1,0,0,2,0\n"),
         "field.turbulence.file=" + folder.write("modes.csv", "0,0,1,1e-3,0,0,0\n")});
    Simulation first(*device, scene);
    runUntil(first, 4);
    saved(first, scene, folder.path("half.gyro"));
    std::filesystem::remove(folder.path("starts.csv"));
    folder.write("modes.csv", "0,0,1,7e-3,0,0,0\n");
    const auto second = resumed(*device, folder.path("half.gyro"));
    for (Simulation* simulation : {&first, second.get()}) runUntil(*simulation, 10);
    EXPECT_EQ(particlesOf(*second), particlesOf(first));
}

TEST(Shares, CoverTheIdsOnceAndGiveTheSameMomentsToTheBit) {
    const auto device = openDevice(Backend::Cpu);
    for (const std::size_t count : {1U, 33U, 1025U, 70'001U}) {
        const Scene scene = sceneWith({setting("particles.count", static_cast<double>(count)),
                                       "field.uniform=[0,0,1]", "run.steps=2", "particles.source=ball"});
        Simulation whole(*device, scene);
        runUntil(whole, 2);
        for (const std::size_t parts : {2U, 3U, 7U}) {
            std::vector<ParticleRecord> particles;
            std::vector<Displacements> branches;
            for (std::size_t index = 0; index < parts; ++index) {
                Simulation part(*device, scene, 0, {index, parts});
                runUntil(part, 2);
                std::ranges::copy(particlesOf(part), std::back_inserter(particles));
                const Particles& source = *part.sources().front();
                const AddToDisplacements add{source.view(), {0, 0, 1}, part.time()};
                std::ranges::copy(Reduction<Displacements>().branches(*device, source.count(), add,
                                                                      part.partition().blockOf(count)),
                                  std::back_inserter(branches));
            }
            EXPECT_TRUE(particles == particlesOf(whole)) << count << " in " << parts;
            EXPECT_EQ(Reduction<Displacements>::merged(branches).across.squares,
                      momentsOf(whole).across.squares)
                << count << " in " << parts;
        }
    }
}

}  // namespace gyro
