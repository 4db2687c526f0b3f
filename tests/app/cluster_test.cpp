#include <csignal>

#include "tests/support/results.hpp"

namespace gyro {

class Cluster : public OnBackend {
protected:
    void SetUp() override {
        OnBackend::SetUp();
        if (IsSkipped()) return;
        if (!isInstalled("mpirun") || gyrolume({"info"}).out.find("with MPI") == std::string::npos)
            GTEST_SKIP() << "No MPI.";
        // Open MPI's launcher would refuse more ranks than cores, and a test that runs as root.
        for (const char* name : {"OMPI_MCA_rmaps_base_oversubscribe", "OMPI_ALLOW_RUN_AS_ROOT",
                                 "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM"})
            setenv(name, "1", 1);
        setenv("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe", 1);
    }

    static Words program() { return {programPath()}; }
    static Words onRanks(int ranks) { return Words{"mpirun", "-n", std::to_string(ranks)} + program(); }
    Words into(const std::string& name) const {
        return {"--backend", std::string(nameOf(GetParam())), "--out", folder.path(name)};
    }

    TemporaryFolder folder;
};

GYRO_SUITE_OF(Cluster, Ranks, Backend::Cpu, Backend::Cuda);

TEST_P(Ranks, OneTwoAndThreeWriteTheFilesOfASingleProcess) {
    const std::vector<Words> runs{
        {"simulate", keptFile("scene.toml"), "--set", "particles.count=150", "--set", "run.steps=60",
         "--orbits", "149,0,70"},
        {"simulate", writeSourcesScene(folder)},
        {"simulate", writeSlabScene(folder)},
        {"simulate", "orszag-tang", "--set", "flow.cells=56,56,1", "--set", "flow.reynolds=20", "--set",
         "flow.duration=0.03", "--set", "flow.tracers=0", "--set", "flow.storage=fp16"},
        {"simulate", writeCascadeScene(folder), "--set", "run.steps=20"},
        {"simulate", writeApparatusScene(folder), "--orbits", "all:90", "--orbit-every", "7"},
        {"sweep", writeApparatusScene(folder), "--vary", "region.0.voltage=0,90", "--set", "run.steps=30"},
        {"sweep", writeSourcesScene(folder), "--vary", "field.part.0.strength=1mT,2mT", "--realisations",
         "2"},
        {"simulate", "xray-foil", "--set", "particles.count=5000", "--set", "emission.strategy=balanced"},
        {"simulate", "turbulence", "--set", "particles.count=20", "--set",
         "run.steps=5"},  // Two ranks get no particle.
        {"sweep", "cosmic-rays", "--set", "particles.count=100", "--set", "field.turbulence.modes=32",
         "--set", "run.steps=20", "--vary", "particles.energy=1PeV,3PeV", "--realisations", "5"}};
    for (const Words& run : runs) {
        const Outcome alone = ChildProcess(program() + run + into("alone") + Words{"--force"}).wait();
        ASSERT_TRUE(succeeds(alone));
        for (int ranks = 1; ranks <= 3; ++ranks) {
            const Outcome shared =
                ChildProcess(onRanks(ranks) + run + into("shared") + Words{"--force"}).wait();
            ASSERT_TRUE(succeeds(shared));
            EXPECT_TRUE(haveSameResults(folder.path("alone"), folder.path("shared")))
                << run[1] << " on " << ranks;
            EXPECT_EQ(splitLines(shared.out).size(), splitLines(alone.out).size())
                << "Only the first rank speaks.";
        }
    }
}

TEST_P(Ranks, ACheckpointOfThreeGoesOnWithTwo) {
    for (const Words& scene : {Words{"simulate", keptFile("scene.toml"), "--set", "particles.count=200",
                                     "--orbits", "199,1", "--set", "emission.strategy=count"},
                               Words{"simulate", writeSlabScene(folder)}}) {
        for (const char* out : {"alone", "shared"}) std::filesystem::remove_all(folder.path(out));
        const std::string checkpoint = folder.path("shared/checkpoint.gyro");
        ASSERT_TRUE(succeeds(ChildProcess(program() + scene + into("alone")).wait()));
        ChildProcess job(onRanks(3) + scene + into("shared") + Words{"--checkpoint-every", "0"});
        ASSERT_TRUE(isSavedPast(checkpoint, 40));
        job.signal(SIGTERM);
        job.wait();
        ASSERT_FALSE(std::filesystem::exists(folder.path("shared/summary.json")));
        ASSERT_TRUE(succeeds(
            ChildProcess(onRanks(2) + Words{"simulate", "--resume", checkpoint} + into("shared")).wait()));
        EXPECT_TRUE(haveSameResults(folder.path("alone"), folder.path("shared")));
    }
}

TEST_P(Ranks, OneThatFailsEndsTheJobWithItsMessage) {
    const Words run =
        Words{"simulate", "volatile", "--set", "particles.count=20000", "--set", "emission.records=true"} +
        into("out");
    const Words withSmallDisk{":",          "-n", "1", "sh", "-c", R"(ulimit -f 40000; exec "$0" "$@")",
                              programPath()};
    const Outcome midRun = ChildProcess(onRanks(1) + run + withSmallDisk + run).wait();
    EXPECT_GT(midRun.status, 0);
    EXPECT_TRUE(mentions(midRun.err, {"rank 1: ", "secondaries.npy: writing failed"}));
    for (const std::string& name : filesIn(folder.path("out"))) EXPECT_EQ(name, ".gyrolume-unfinished");

    const Outcome unlike =
        ChildProcess(onRanks(1) + run + Words{":", "-n", "1"} + program() + run + Words{"--set", "seed=2"})
            .wait();
    EXPECT_GT(unlike.status, 0);
    EXPECT_TRUE(mentions(unlike.err, {"rank 1: ", "different scenes"}));
}

TEST(RanksWithoutMpi, AreRefusedAndDoNotEachRunTheWhole) {
    const TemporaryFolder folder;
    std::filesystem::copy_file(programPath(), folder.path("gyrolume"));
    const Outcome outcome = ChildProcess({"env", "PMI_SIZE=2", folder.path("gyrolume"), "simulate",
                                          "gyration", "--out", folder.path("out")})
                                .wait();
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(mentions(outcome.err, {"2 ranks", "mpicxx"}));
}

}  // namespace gyro
