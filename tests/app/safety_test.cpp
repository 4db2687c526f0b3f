#include <csignal>
#include <thread>

#include "sim/base/platform.hpp"
#include "sim/run/checkpoint.hpp"
#include "tests/support/results.hpp"
#include "tests/support/tables.hpp"

namespace gyro {
namespace {

namespace fs = std::filesystem;

Outcome simulateInto(const std::string& folder, const Words& more) {
    return gyrolume(Words{"simulate", "--backend", "cpu", "--out", folder} + more);
}

Outcome inShell(const std::string& script, const Words& arguments) {
    return ChildProcess(Words{"bash", "-c", script, programPath()} + arguments).wait();
}

const Words kSmallFlow{"orszag-tang",     "--set", "flow.cells=16,16,1", "--set",
                       "flow.reynolds=5", "--set", "flow.duration=0.2",  "--set",
                       "flow.tracers=10"};
const Words kEndless{"gyration", "--set", "run.duration=1"};

TEST(UsersFiles, AreNeverReplacedOrRemovedEvenWithForce) {
    const TemporaryFolder folder;
    for (const char* name : {"flow-0001.vti", "starts.csv", "spectrum.csv", "orbits.csv"})
        folder.write(name, "mine");
    ASSERT_TRUE(succeeds(simulateInto(folder.path(), {"gyration"})));
    ASSERT_TRUE(succeeds(simulateInto(folder.path(), {"gyration", "--force"})));
    EXPECT_TRUE(mentions(simulateInto(folder.path(), kSmallFlow + Words{"--force"}).err,
                         {"flow-0001.vti", "not even --force"}));
    for (const char* name : {"flow-0001.vti", "starts.csv", "spectrum.csv", "orbits.csv"})
        EXPECT_EQ(readFile(folder.path(name)), "mine");

    for (const char* name : {"scene.toml", "modes.csv", "summary.json", "checkpoint.gyro"}) {
        const TemporaryFolder other;
        other.write(name, "mine");
        EXPECT_EQ(simulateInto(other.path(), {"gyration", "--force"}).status, 2) << name;
        EXPECT_EQ(filesIn(other.path()), std::set<std::string>{name});
        EXPECT_EQ(readFile(other.path(name)), "mine");
    }
}

TEST(EarlierResults, ThatARunReadsAreKept) {
    const TemporaryFolder folder;
    ASSERT_TRUE(succeeds(simulateInto(folder.path(), kSmallFlow)));
    const std::string table = readFile(folder.path("magnetic.npy"));
    const Words reading{"--force", "--set", "field.table.file=" + folder.path("magnetic.npy")};
    EXPECT_TRUE(mentions(simulateInto(folder.path(), kSmallFlow + reading).err, {"reads magnetic.npy"}));
    ASSERT_TRUE(succeeds(simulateInto(
        folder.path(),
        Words{"gyration", "--set", "field.table.unit=1 uT", "--set", "field.turbulence.modes=5"} + reading)));
    EXPECT_EQ(readFile(folder.path("magnetic.npy")), table);
    EXPECT_FALSE(fs::exists(folder.path("velocity.npy")));

    const std::string modes = readFile(folder.path("modes.csv"));
    ASSERT_TRUE(succeeds(simulateInto(
        folder.path(),
        {"gyration", "--force", "--set", "field.turbulence.file=" + folder.path("modes.csv"), "--set",
         "field.turbulence.edit.0.mode=1", "--set", "field.turbulence.edit.0.state=deleted"})));
    EXPECT_EQ(readFile(folder.path("modes.csv.bak")), modes);
}

TEST(EarlierResults, OfTheFirstReleaseAreKnownWithoutAList) {
    const TemporaryFolder folder;
    ASSERT_TRUE(succeeds(simulateInto(folder.path(), kSmallFlow)));
    nlohmann::json summary = nlohmann::json::parse(readFile(folder.path("summary.json")));
    summary.erase("files");
    fs::remove(folder.path("initial.npy"));
    folder.write("flow-0777.vti", "mine");
    folder.write("summary.json", summary.dump());
    ASSERT_TRUE(succeeds(simulateInto(folder.path(), {"gyration", "--force"})));
    EXPECT_EQ(filesIn(folder.path()),
              (std::set<std::string>{"diffusion.csv", "flow-0777.vti", "history.csv", "initial.npy",
                                     "modes.csv", "particles.npy", "scene.toml", "summary.json"}));
}

TEST(EarlierResults, StayUntilTheNewOnesAreWhole) {
    const TemporaryFolder folder;
    ASSERT_TRUE(succeeds(simulateInto(folder.path("old"), {"gyration"})));
    fs::copy(folder.path("old"), folder.path("kept"));
    const Outcome full = inShell(
        R"(ulimit -f 20; "$0" simulate gyration --backend cpu --set particles.count=1000 --force --out "$1")",
        {folder.path("old")});
    EXPECT_EQ(full.status, 1);
    EXPECT_TRUE(haveSameResults(folder.path("kept"), folder.path("old")));
}

TEST(EarlierResults, ThatAKillLeftHalfMovedAreCompleted) {
    const TemporaryFolder folder;
    ASSERT_TRUE(succeeds(simulateInto(folder.path("run"), {"gyration"})));
    fs::copy(folder.path("run"), folder.path("whole"));
    fs::create_directory(folder.path("run/.gyrolume-finished"));
    folder.write("run/.gyrolume-finished/removals", "");
    for (const std::string name : {"summary.json", "particles.npy"})
        fs::rename(folder.path("run/" + name), folder.path("run/.gyrolume-finished/" + name));
    EXPECT_TRUE(
        mentions(simulateInto(folder.path("run"), {"gyration"}).err, {"summary.json is already there"}));
    EXPECT_TRUE(haveSameResults(folder.path("whole"), folder.path("run")));
}

TEST(AFolder, BelongsToOneRunWhichHasReadItsInputs) {
    const TemporaryFolder folder;
    const std::string rates = npyHeader("'<f8'", {1, 1, 1}).append(bytesOf(std::vector{1e-3}));
    ChildProcess first(Words{programPath(), "simulate", "--backend", "cpu", "--out", folder.path("run"),
                             "--set", "region.0.file=" + folder.write("rates.npy", rates)} +
                       kEndless);
    ASSERT_TRUE(eventually([&] { return fs::exists(folder.path("run/.gyrolume-unfinished/rates-0.npy")); }));
    EXPECT_TRUE(mentions(simulateInto(folder.path("run"), {"gyration", "--force"}).err, {"another run"}));
    EXPECT_EQ(readFile(folder.path("run/.gyrolume-unfinished/rates-0.npy")), rates);
}

TEST(ALog, ThatFailsCostsNoResults) {
    const TemporaryFolder folder;
    for (const char* log : {"2> /dev/full", "2>&1 | true"}) {
        inShell(
            fmt::format(
                R"("$0" simulate gyration --backend cpu --set run.tolerance= --set run.steps=3 --out "$1" {})",
                log),
            {folder.path("run")});
        EXPECT_TRUE(fs::exists(folder.path("run/summary.json"))) << log;
        fs::remove_all(folder.path("run"));
    }
}

GYRO_SUITE_ON_EACH_BACKEND(Signals);

TEST_P(Signals, DuringAStepOfHoursAreHeardAndLeaveACheckpoint) {
    const TemporaryFolder folder;
    ChildProcess run({programPath(), "simulate", folder.write("scene.toml", R"(
        run = { duration = "1 us", steps = 1 }
        particles = { count = 1000, source = "beam" }
        region = [{ center = [1, 0, 0], rate = 1e11 }])"),
                      "--backend", std::string(nameOf(GetParam())), "--out", folder.path("run")});
    ASSERT_TRUE(eventually([&] { return fs::exists(folder.path("run")); }));
    std::this_thread::sleep_for(std::chrono::seconds(1));
    run.signal(SIGTERM);
    EXPECT_TRUE(mentions(run.wait().err, {"stopped after step 0 of 1", "--resume"}));
    EXPECT_EQ(Checkpoint(folder.path("run/checkpoint.gyro")).scene().particles.count, 1000);
}

TEST(ASweep, ThatIsStoppedEndsWithStatusOne) {
    const TemporaryFolder folder;
    ChildProcess run(
        Words{programPath(), "sweep", "--backend", "cpu", "--vary", "seed=1,2", "--out", folder.path("run")} +
        kEndless);
    ASSERT_TRUE(eventually([&] { return fs::exists(folder.path("run")); }));
    run.signal(SIGTERM);
    EXPECT_EQ(run.wait().status, 1);
}

TEST(Orbits, OfMoreRowsThanAreHeldInMemoryComeOutInOrder) {
    const TemporaryFolder folder;
    ASSERT_TRUE(succeeds(
        simulateInto(folder.path(), {"gyration", "--orbits", "5,1,3,0", "--set", "run.steps=250000"})));
    const std::string text = readFile(folder.path("orbits.csv"));
    const std::vector<std::string_view> rows = splitLines(trim(text));
    ASSERT_EQ(rows.size(), 1 + 4 * 250'001U);
    for (std::size_t i = 0; i < 4; ++i) {
        EXPECT_TRUE(rows[1 + i * 250'001].starts_with(fmt::format("{},0,", "0135"[i])));
        EXPECT_TRUE(rows[(i + 1) * 250'001].starts_with(fmt::format("{},1.5e-07,", "0135"[i])));
    }
}

TEST(ThickTargets, GiveTheSameTalliesHoweverTheirLaunchesAreSliced) {
    const TemporaryFolder folder;
    const Words scene{"xray-foil",   "--set", "particles.count=12000",   "--set",
                      "run.steps=4", "--set", "emission.strategy=count", "--threads"};
    for (const char* threads : {"1", "2"})
        ASSERT_TRUE(succeeds(simulateInto(folder.path(threads), scene + Words{threads})));
    EXPECT_TRUE(haveSameResults(folder.path("1"), folder.path("2")));
}

TEST(Memory, IsLimitedByEveryControlGroupAboveTheProcess) {
    const TemporaryFolder folder;
    fs::create_directories(folder.path("slurm/job/step"));
    folder.write("slurm/job/memory.max", "1000\n");
    folder.write("slurm/job/memory.stat", "anon 300\nfile 500\n");
    folder.write("slurm/job/step/memory.max", "max\n");
    EXPECT_EQ(platform::roomInControlGroups(folder.write("v2", "0::/slurm/job/step\n"), folder.path()), 700U);
    fs::create_directories(folder.path("memory/job"));
    folder.write("memory/job/memory.limit_in_bytes", "900\n");
    folder.write("memory/job/memory.stat", "rss 1\ntotal_rss 100\n");
    EXPECT_EQ(
        platform::roomInControlGroups(folder.write("v1", "5:cpu:/other\n4:memory:/job\n"), folder.path()),
        800U);
    if (kHasAddressSanitizer) return;  // It cannot start in a small address space.
    EXPECT_TRUE(mentions(
        inShell(R"(ulimit -v 2000000; "$0" simulate cavity --backend cpu --set flow.tracers=5e7 --out "$1")",
                {folder.path("run")})
            .err,
        {"flow.tracers"}));
}

}  // namespace

}  // namespace gyro
