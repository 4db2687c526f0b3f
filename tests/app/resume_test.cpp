#include <csignal>
#include <thread>

#include "sim/io/csv.hpp"
#include "sim/io/number_table.hpp"
#include "sim/run/checkpoint.hpp"
#include "tests/support/results.hpp"

namespace gyro {
namespace {

std::int64_t stepsIn(const std::string& file) {
    return Checkpoint(file).archive().list<std::int64_t>("steps").at(0);
}

}  // namespace

GYRO_SUITE_ON_EACH_BACKEND(Resuming);

TEST_P(Resuming, AfterSigtermAndCtrlCGivesEveryFileOfAnUnbrokenRun) {
    const TemporaryFolder folder;
    const Words run{programPath(), "simulate",           "--backend", std::string(nameOf(GetParam())),
                    "--out",       folder.path("broken")};
    const Words scene{keptFile("scene.toml"), "--set", "particles.count=3000", "--orbits", "3,2999"};
    const std::string checkpoint = folder.path("broken/checkpoint.gyro");
    ASSERT_TRUE(
        succeeds(gyrolume(Words{"simulate", "--backend", run[3], "--out", folder.path("whole")} + scene)));

    ChildProcess first(run + scene);
    ASSERT_TRUE(eventually([&] { return std::filesystem::exists(folder.path("broken")); }));
    first.signal(SIGTERM);
    const Outcome stopped = first.wait();
    EXPECT_EQ(stopped.status, 1);
    EXPECT_TRUE(mentions(stopped.err, {"stopped after step", "--resume '" + checkpoint + "'"}));
    EXPECT_EQ(filesIn(folder.path("broken")), std::set<std::string>{"checkpoint.gyro"});

    ChildProcess second(run + Words{"--resume", checkpoint, "--checkpoint-every", "0"});
    ASSERT_TRUE(eventually([&] { return stepsIn(checkpoint) > 150; }));
    second.signal(SIGINT);
    EXPECT_EQ(second.wait().status, 1);
    EXPECT_LT(stepsIn(checkpoint), 400);

    // The first run's settings need not be given again.
    ASSERT_TRUE(succeeds(ChildProcess(run + Words{scene[0], "--resume", checkpoint}).wait()));
    EXPECT_TRUE(haveSameResults(folder.path("whole"), folder.path("broken")));
}

TEST(Kills, FiftyDuringCheckpointingLoseNothing) {
    const TemporaryFolder folder;
    const Words scene{"xray-foil",
                      "--set",
                      "particles.count=3000",
                      "--set",
                      "run.steps=1500",
                      "--set",
                      "emission.records=true",
                      "--backend",
                      "cpu"};
    const std::string checkpoint = folder.path("killed/checkpoint.gyro");
    const Words run = Words{programPath(), "simulate", "--out", folder.path("killed")} + scene;
    std::int64_t steps = 0;
    for (int kill = 0; kill < 50; ++kill) {
        // With no time between checkpoints, nearly all of its time goes into writing them.
        ChildProcess program(run + Words{"--checkpoint-every", "0"} +
                             (kill > 0 ? Words{"--resume", checkpoint} : Words{}));
        ASSERT_TRUE(isRewritten(checkpoint));
        std::this_thread::sleep_for(std::chrono::microseconds(kill * 370));
        program.signal(SIGKILL);
        ASSERT_EQ(program.wait().status, -1) << "It had ended before kill " << kill;
        ASSERT_GT(stepsIn(checkpoint), std::exchange(steps, stepsIn(checkpoint)));
    }
    ASSERT_TRUE(succeeds(ChildProcess(run + Words{"--resume", checkpoint}).wait()));
    ASSERT_TRUE(succeeds(gyrolume(Words{"simulate", "--out", folder.path("whole")} + scene)));
    EXPECT_TRUE(haveSameResults(folder.path("whole"), folder.path("killed")));
}

TEST(ResumeCommand, OverwritesNothingUnaskedAndRefusesAnotherScene) {
    const TemporaryFolder folder;
    const std::string checkpoint = folder.write("checkpoint.gyro", readFile(keptFile("checkpoint.gyro")));
    setenv("XDG_CONFIG_HOME", folder.path("config").c_str(), 1);
    const auto refusal = [&](const Words& words) {
        const Outcome outcome = gyrolume(Words{"simulate", "--out", folder.path()} + words);
        EXPECT_EQ(outcome.status, 2);
        return outcome.err;
    };
    EXPECT_TRUE(mentions(refusal({"gyration"}), {"checkpoint.gyro is already there", "--resume", "--force"}));
    EXPECT_TRUE(mentions(refusal({"gyration", "--resume", checkpoint}), {"another scene"}));
    EXPECT_TRUE(mentions(refusal({"--resume", checkpoint, "--set", "seed=8"}), {"another scene", "seed=8"}));
    EXPECT_TRUE(
        mentions(refusal({"--resume", keptFile("scene.toml"), "--force"}), {"not a gyrolume checkpoint"}));
    EXPECT_TRUE(mentions(refusal({checkpoint}), {"is a checkpoint", "--resume"}));
    EXPECT_TRUE(mentions(refusal({}), {"needs a SCENE"}));
    EXPECT_EQ(readFile(checkpoint), readFile(keptFile("checkpoint.gyro")));

    const Words resume{"--resume", checkpoint, "--set", "emission.strategy=tapes"};
    ASSERT_TRUE(succeeds(gyrolume(Words{"simulate", "--out", folder.path()} + resume)));
    EXPECT_TRUE(mentions(refusal(resume), {"summary.json is already there"}));
}

GYRO_SUITE_ON_EACH_BACKEND(FormatOne);

TEST_P(FormatOne, ItsSceneAndItsCheckpointOpenWhole) {
    const Scene scene = loadScene(keptFile("scene.toml")).scene;
    EXPECT_EQ(scene.regions.at(1).size, (Vec3d{2e-6, 1, 1}));
    EXPECT_EQ(scene.field.turbulence.edits.at(0).phase, 0.25);
    Checkpoint checkpoint(keptFile("checkpoint.gyro"));
    Scene filledIn = scene;  // The checkpoint spells out the colouring that the file leaves to the program.
    filledIn.view.colour = scene.colouring();
    EXPECT_EQ(checkpoint.scene(), filledIn);

    // The figures are those of the run that wrote it.
    Simulation simulation(device(), scene);
    checkpoint.restore(simulation);
    EXPECT_EQ(simulation.stepsTaken(), 139);
    EXPECT_EQ(particlesOf(simulation).back().x.x, -0.0928992553179779);
    EXPECT_EQ(emissionTotalsOf(simulation).secondaries(), 16U);

    // Its flow goes on as one that ran from the start, on any device, and its records come first in the
    // results.
    const TemporaryFolder folder;
    const Words run{"simulate", "--backend", std::string(nameOf(GetParam())), "--out"};
    ASSERT_TRUE(succeeds(gyrolume(run + Words{folder.path("a"), "--resume", keptFile("checkpoint.gyro")})));
    ASSERT_TRUE(succeeds(gyrolume(run + Words{folder.path("b"), keptFile("scene.toml")})));
    const NumberTable resumed = readNumberTable(folder.path("a/flow.csv"), {"energy"});
    const NumberTable fresh = readNumberTable(folder.path("b/flow.csv"), {"energy"});
    ASSERT_EQ(resumed.rows(), fresh.rows());
    for (std::size_t row = 0; row < fresh.rows(); ++row)
        EXPECT_NEAR(resumed.row(row)[0] / fresh.row(row)[0], 1, 1e-5);
    EXPECT_NE(readFile(folder.path("a/secondaries.npy")).find(checkpoint.archive().text("journal.records")),
              std::string::npos);
    EXPECT_EQ(readNumberTable(folder.path("a/diffusion.csv"), {"t"}).rows(),
              readNumberTable(folder.path("b/diffusion.csv"), {"t"}).rows());
    EXPECT_TRUE(filesIn(folder.path("a")).contains("flow-0002.vti"));
}

}  // namespace gyro
