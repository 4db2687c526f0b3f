#include "sim/io/number_table.hpp"
#include "sim/run/sweep.hpp"
#include "tests/support/results.hpp"

namespace gyro {
namespace {

/// Runs a scene, and returns its warnings, which the terminal and summary.json must both have.
std::string warningsOfRun(const TemporaryFolder& folder, const std::string& scene, const Words& settings) {
    Words command{"simulate", scene, "--backend", "cpu", "--force", "--out", folder.path("run")};
    for (const std::string& each : settings) command.insert(command.end(), {"--set", each});
    const Outcome outcome = gyrolume(command);
    EXPECT_TRUE(succeeds(outcome));
    const nlohmann::json summary = nlohmann::json::parse(readFile(folder.path("run/summary.json")));
    std::string all;
    for (const std::string warning : summary["warnings"]) {
        EXPECT_TRUE(mentions(outcome.err, {warning}));
        all += warning;
    }
    return all;
}

TEST(DiffusionRows, OfSurvivorsSaySoAndCountThem) {
    const TemporaryFolder folder;
    const Words small{"particles.count=200", "field.turbulence.modes=32"};
    EXPECT_TRUE(mentions(warningsOfRun(folder, "turbulence", small + Words{"particles.bounds=30"}),
                         {"only those in flight"}));
    const NumberTable rows = readNumberTable(folder.path("run/diffusion.csv"), {"count"});
    EXPECT_EQ(rows.row(0)[0], 200);
    EXPECT_LT(rows.row(rows.rows() - 1)[0], 200);
}

// The run is short, as the part of E along the turbulent field slowly heats the particles.
TEST(Sweeps, DoNotTakeADriftForDiffusion) {
    const Words scene{
        "run.integrator=boris",        "run.duration=10 us",         "run.steps_per_orbit=24",
        "particles.count=200",         "particles.energy=1 keV",     "particles.source=ball",
        "particles.radius=100",        "field.uniform=[0,0,1 mT]",   "field.turbulence.modes=32",
        "field.turbulence.rms=0.5 mT", "field.turbulence.longest=5", "field.turbulence.shortest=0.05"};
    const std::unique_ptr<Device> cpu = openDevice(Backend::Cpu);
    const SweepPoint still = measureDiffusion(*cpu, sceneWith(scene), 2).front();
    const SweepPoint drifting =
        measureDiffusion(*cpu, sceneWith(scene + Words{"field.electric=[-400,0,0]"}), 2).front();
    EXPECT_NEAR(drifting.diffusion.across / still.diffusion.across, 1, 0.4);  // With the drift it is 7.
    EXPECT_TRUE(mentions(drifting.warnings.back(), {"drifts as a whole"}));
}

TEST(Matter, OutsideItsModelsRangesIsWarnedOf) {
    const TemporaryFolder folder;
    const std::string scene = folder.write("foil.toml", R"(
        particles = { count = 5, energy = "20 MeV", source = "beam" }
        region = [{ center = [0.1, 0, 0], size = ["1 mm", 1, 1], material = "Al" }])");
    EXPECT_EQ(warningsOfRun(folder, scene, {}), "");
    EXPECT_TRUE(mentions(
        warningsOfRun(folder, scene,
                      {"particles.species=proton", "particles.energy=200 MeV", "region.0.size=[0.1,1,1]"}),
        {"nuclear reaction"}));
    EXPECT_TRUE(mentions(warningsOfRun(folder, scene, {"particles.species=photon", "particles.energy=2 eV"}),
                         {"no optics"}));
    EXPECT_TRUE(
        mentions(warningsOfRun(folder, scene, {"emission.cutoff=30 MeV"}), {"below emission.cutoff"}));
    EXPECT_TRUE(mentions(warningsOfRun(folder, scene, {"particles.energy=3 keV"}), {"below 10 keV"}));
    EXPECT_TRUE(mentions(warningsOfRun(folder, scene, {"particles.energy=20 GeV", "region.0.size=[0.1,1,1]"}),
                         {"above 10 GeV", "no showers"}));

    EXPECT_TRUE(mentions(warningsOfRun(folder, scene, {"run.duration=0.1 ns"}),
                         {"no particle has reached a region"}));
}

TEST(MsaFiles, KeepToTheirVersionsPointsAndLoseNoCount) {
    const TemporaryFolder folder;
    warningsOfRun(folder, "gyration",
                  {"region.0.rate=3", "region.0.size=[99,99,99]", R"(region.0.lines=["1 keV","900 keV"])"});
    const std::string text = readTextFile(folder.path("run/spectrum.msa"));
    int points = 0;
    double sum = 0;
    for (const std::string_view line : splitLines(trim(text))) {
        if (line.starts_with('#')) continue;
        ++points;
        sum += parseNumber(line.substr(0, line.size() - 1)).value_or(NAN);
    }
    EXPECT_GT(points, 2000);
    EXPECT_LE(points, 4096);
    EXPECT_EQ(sum,
              nlohmann::json::parse(readFile(folder.path("run/summary.json")))["emission"]["secondaries"]);
}

TEST(AFlow, ThatKeepsItsStepThroughAnEditStillEndsAtItsDuration) {
    const std::unique_ptr<Device> cpu = openDevice(Backend::Cpu);
    Scene scene =
        sceneWith({"flow.case=cavity", "flow.cells=16,16,1", "flow.reynolds=100", "flow.duration=2"});
    Simulation simulation(*cpu, scene);
    simulation.takeStep(1);
    scene.flow.reynolds = 3;
    ASSERT_FALSE(simulation.apply(scene));
    runSteps(simulation, Communicator::alone(), {}, {});
    EXPECT_NEAR(flowOf(simulation)->time(), 2, 0.02);
}

}  // namespace

}  // namespace gyro
