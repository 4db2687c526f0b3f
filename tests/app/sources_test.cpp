#include <csignal>

#include "sim/io/csv.hpp"
#include "sim/io/number_table.hpp"
#include "sim/run/checkpoint.hpp"
#include "tests/support/results.hpp"

namespace gyro {
namespace {

class SourceResults : public OnBackend {
protected:
    Words simulate(const std::string& name) const {
        return {"simulate", "--backend", std::string(nameOf(GetParam())), "--out", folder.path(name)};
    }

    TemporaryFolder folder;
};

GYRO_SUITE_OF(SourceResults, SourceFiles, Backend::Cpu, Backend::Cuda);

TEST_P(SourceFiles, NameEachParticlesSource) {
    ASSERT_TRUE(succeeds(gyrolume(simulate("run") + Words{writeSourcesScene(folder)})));
    for (const char* name : {"run/particles.npy", "run/initial.npy"}) {
        const std::vector<ParticleRow> rows = rowsIn(folder.path(name));
        ASSERT_EQ(rows.size(), 2203U);
        for (std::int64_t id = 0; const ParticleRow& row : rows) {
            ASSERT_EQ(row.source, id < 1500 ? 0 : (id < 1503 ? 1 : 2));
            ASSERT_EQ(row.id, id++);
        }
    }
    const nlohmann::json summary = nlohmann::json::parse(readFile(folder.path("run/summary.json")));
    EXPECT_EQ(summary["particles"]["count"], 2203);
    EXPECT_EQ(summary["sources"][2]["name"], "ions");
    const NumberTable ions = readNumberTable(folder.path("run/diffusion-2.csv"), {"dxx"});
    EXPECT_EQ(ions.row(ions.rows() - 1)[0], summary["sources"][2]["dxx"]);
}

TEST_P(SourceFiles, TellWhenEachParticleSetOutAndEnded) {
    const std::string scene = folder.write("free.toml", R"(run = { duration = "30 ns", steps = 300 }
        particles = { count = 200, source = "ball", bounds = 5, release = "20 ns" })");
    ASSERT_TRUE(succeeds(gyrolume(simulate("run") + Words{scene})));
    const std::vector<ParticleRow> starts = rowsIn(folder.path("run/initial.npy"));
    std::set<int> statuses;
    for (std::size_t i = 0; const ParticleRow& end : rowsIn(folder.path("run/particles.npy"))) {
        const ParticleRow& start = starts[i++];
        EXPECT_LT(length(start.x + velocityOf(start.u) * (end.time - start.time) - end.x), 1e-12);
        EXPECT_TRUE(end.status == 0 ? end.time == 30e-9 : length(end.x) < 5.03) << end.time;
        statuses.insert(end.status);
    }
    EXPECT_EQ(statuses, (std::set{0, 1}));
}

TEST_P(SourceFiles, TellWhenMatterStoppedAParticleWithinAStep) {
    // ESTAR gives 1 MeV electrons a range of 4.37 mm in water. They start at 0.94 c, and are slow only at its
    // very end.
    const std::string scene =
        folder.write("water.toml", R"(run = { integrator = "boris", duration = "1 ns", steps = 1 }
        particles.count = 200
        region = [{ material = "water", emits = [] }])");
    ASSERT_TRUE(succeeds(gyrolume(simulate("run") + Words{scene})));
    Tally times;
    for (const ParticleRow& end : rowsIn(folder.path("run/particles.npy"))) times.add(end.time);
    EXPECT_GT(times.mean(), 4.3e-3 / (0.941 * kLightSpeed));
    EXPECT_LT(times.mean(), 4.4e-3 / (0.7 * kLightSpeed));
}

TEST_P(SourceFiles, AreTheSameAfterAResume) {
    const Words scene{writeSourcesScene(folder)};
    const std::string checkpoint = folder.path("broken/checkpoint.gyro");
    ASSERT_TRUE(succeeds(gyrolume(simulate("whole") + scene)));
    ChildProcess first(Words{programPath()} + simulate("broken") + scene + Words{"--checkpoint-every", "0"});
    ASSERT_TRUE(isSavedPast(checkpoint, 170));
    first.signal(SIGTERM);
    ASSERT_EQ(first.wait().status, 1);
    EXPECT_TRUE(mentions(
        gyrolume(simulate("broken") + Words{"--resume", checkpoint, "--set", "source.1.count=9"}).err,
        {"another scene", "source.1.count"}));
    ASSERT_TRUE(
        succeeds(gyrolume(simulate("broken") + Words{"--resume", checkpoint, "--checkpoint-every", "0"})));
    EXPECT_TRUE(haveSameResults(folder.path("whole"), folder.path("broken")));
}

TEST_P(SourceFiles, AreRepeatedByTheirOwnScene) {
    ASSERT_TRUE(succeeds(gyrolume(simulate("first") + Words{writeSourcesScene(folder)})));
    std::filesystem::remove(folder.path("listed.csv"));
    ASSERT_TRUE(succeeds(gyrolume(simulate("second") + Words{folder.path("first/scene.toml")})));
    EXPECT_TRUE(haveSameResults(folder.path("first"), folder.path("second")));
}

TEST_P(SourceFiles, ReadAsIfARunThatEndedEarlyHadReachedItsDuration) {
    const std::string scene = folder.write(
        "brief.toml", "run = { duration = '1 us', steps = 1000 }\nparticles = { count = 3, bounds = 1 }");
    ASSERT_TRUE(succeeds(gyrolume(simulate("run") + Words{scene, "--orbits", "1"})));
    const nlohmann::json summary = nlohmann::json::parse(readFile(folder.path("run/summary.json")));
    EXPECT_EQ(summary["steps"], 1000);
    EXPECT_EQ(summary["time"], 1e-6);
    const NumberTable orbit = readNumberTable(folder.path("run/orbits.csv"), {"t", "x"});
    ASSERT_EQ(orbit.rows(), 1001U);
    EXPECT_EQ(orbit.row(500)[0], 5e-7);
    EXPECT_EQ(orbit.row(1000)[1], rowsIn(folder.path("run/particles.npy"))[1].x.x);
}

}  // namespace

}  // namespace gyro
