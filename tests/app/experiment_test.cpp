#include <csignal>

#include "sim/io/npy.hpp"
#include "sim/io/number_table.hpp"
#include "sim/run/checkpoint.hpp"
#include "tests/app/window_driver.hpp"
#include "tests/support/results.hpp"

namespace gyro {
namespace {

class Experiments : public OnBackend {
protected:
    Words command(const std::string& verb, const std::string& out) const {
        return {verb, "--backend", std::string(nameOf(GetParam())), "--out", folder.path(out)};
    }
    nlohmann::json summaryOf(const std::string& out) const {
        return nlohmann::json::parse(readFile(folder.path(out + "/summary.json")));
    }

    TemporaryFolder folder;
};

GYRO_SUITE_OF(Experiments, ExperimentFiles, Backend::Cpu, Backend::Cuda);

TEST_P(ExperimentFiles, HoldEveryHitWithItsPixel) {
    ASSERT_TRUE(succeeds(gyrolume(command("simulate", "run") + Words{writeApparatusScene(folder)})));
    const std::array<std::string_view, 6> names{"id", "pdg", "x", "y", "z", "weight"};
    const std::vector<double> hits = readNpyColumns(folder.path("run/hits-0.npy"), names);
    ASSERT_GT(hits.size() / 6, 100U);
    EXPECT_EQ(summaryOf("run")["detectors"][0]["count"], hits.size() / 6);
    std::vector<double> expected(32);
    for (std::size_t i = 0; i < hits.size(); i += 6) {
        EXPECT_GE(hits[i], i > 0 ? hits[i - 6] : 0);
        EXPECT_EQ(hits[i + 1], hits[i] < 700 ? 2212 : 1'000'020'040);
        EXPECT_NEAR(hits[i + 4], 0.3, 1e-12);
        expected.at(static_cast<std::size_t>((hits[i + 2] + 0.5) * 8) * 4 +
                    static_cast<std::size_t>((hits[i + 3] + 0.5) * 4)) += hits[i + 5];
    }
    std::vector<double> image(32);
    NpyReader(folder.path("run/image-0.npy")).read(image);
    EXPECT_EQ(image, expected);
    EXPECT_TRUE(
        mentions(summaryOf("run")["warnings"].dump(), {"field.part.1 has a value that is not finite"}));
}

TEST_P(ExperimentFiles, AreTheSameAfterAResume) {
    for (const std::string& file : {writeApparatusScene(folder), writeCascadeScene(folder)}) {
        for (const char* out : {"whole", "broken"}) std::filesystem::remove_all(folder.path(out));
        const Words scene{file, "--orbits", "3-9:2", "--orbit-every", "11"};
        const std::string checkpoint = folder.path("broken/checkpoint.gyro");
        ASSERT_TRUE(succeeds(gyrolume(command("simulate", "whole") + scene)));
        ChildProcess first(Words{programPath()} + command("simulate", "broken") + scene +
                           Words{"--checkpoint-every", "0"});
        ASSERT_TRUE(isSavedPast(checkpoint, 120));
        first.signal(SIGTERM);
        ASSERT_EQ(first.wait().status, 1);
        ASSERT_TRUE(succeeds(gyrolume(command("simulate", "broken") + Words{"--resume", checkpoint})));
        EXPECT_TRUE(haveSameResults(folder.path("whole"), folder.path("broken"))) << file;
    }
}

TEST_P(ExperimentFiles, AreRepeatedByTheirOwnScene) {
    for (const std::string& file : {writeCascadeScene(folder), writeApparatusScene(folder)}) {
        ASSERT_TRUE(succeeds(gyrolume(command("simulate", "first") + Words{file, "--force"})));
        if (file.ends_with("apparatus.toml")) {
            for (const char* input : {"wire.csv", "wedge.obj"}) std::filesystem::remove(folder.path(input));
        }
        ASSERT_TRUE(succeeds(gyrolume(command("simulate", "second") +
                                      Words{folder.path("first/scene.toml"), "--threads", "1", "--force"})));
        EXPECT_TRUE(haveSameResults(folder.path("first"), folder.path("second"))) << file;
    }
}

TEST_P(ExperimentFiles, TheHistoryCountsThoseStillConfinedToTheEnd) {
    const std::string scene = folder.write("leak.toml",
                                           "run = { duration = '100 ns', steps = 1000 }\nparticles = { count "
                                           "= 4000, energy = '1 MeV', source = 'ball', bounds = 1 }");
    ASSERT_TRUE(succeeds(gyrolume(command("simulate", "run") + Words{scene})));
    const NumberTable history = readNumberTable(folder.path("run/history.csv"), {"t", "confined"});
    ASSERT_EQ(history.rows(), 101U);
    // This is the volume that two unit balls share, at the distance vt.
    for (std::size_t row = 0; row < history.rows(); ++row) {
        const double moved = std::min(2.0, 0.94108 * kLightSpeed * history.row(row)[0]);
        EXPECT_NEAR(history.row(row)[1] / 4000, 1 - 0.75 * moved + std::pow(moved, 3) / 16, 0.03);
    }
}

TEST_P(ExperimentFiles, ThePitchAngleDiffusesAsQuasiLinearTheorySays) {
    const std::string scene =
        folder.write("slab.toml", R"(run = { integrator = "boris", duration = 130, steps_per_orbit = 40 }
  particles = { species = "proton", count = 4000, rigidity = "30 MV", pitch = "60 deg", source = "ball", radius = 1e12 }
  field = { uniform = [0, 0, 5e-9], turbulence = { modes = 1024, rms = 5e-11, shortest = 2e7, longest = 2e8, geometry = "slab" } })");
    ASSERT_TRUE(succeeds(gyrolume(command("simulate", "run") + Words{scene})));
    const NumberTable history = readNumberTable(folder.path("run/history.csv"), {"d_mumu"});
    // D = (π/4) Ω (1 − μ²) k E(k)/B², at the resonant k = 1/(μ r) (Jokipii 1966).
    const double k = kLightSpeed * 5e-9 / (0.5 * 30e6);
    const double spectrum = square(0.01) * 2 / 3 * std::pow(k, -2.0 / 3) /
                            (std::pow(kTwoPi / 2e8, -2.0 / 3) - std::pow(kTwoPi / 2e7, -2.0 / 3));
    EXPECT_NEAR(history.row(history.rows() - 1)[0] /
                    (kPi / 4 * kElementaryCharge * 5e-9 / kProtonMass * 0.75 * spectrum),
                1, 0.1);
}

TEST_P(ExperimentFiles, OrbitsTakeRangesAndStrides) {
    const Words run =
        command("simulate", "run") +
        Words{folder.write("free.toml", "run.steps = 10\nparticles.count = 30"), "--force", "--orbits"};
    ASSERT_TRUE(succeeds(gyrolume(run + Words{"all:20,3-7:2,5,28-29", "--orbit-every", "4"})));
    const NumberTable orbits = readNumberTable(folder.path("run/orbits.csv"), {"id", "t"});
    ASSERT_EQ(orbits.rows(), 7U * 4);
    for (std::size_t row = 0; row < orbits.rows(); ++row) {
        EXPECT_EQ(orbits.row(row)[0], (std::array{0, 3, 5, 7, 20, 28, 29}[row / 4]));
        EXPECT_NEAR(orbits.row(row)[1], (std::array{0.0, 4e-7, 8e-7, 1e-6}[row % 4]), 1e-20);
    }
    for (const char* wrong : {"0-30", "9-3", "all:0", "some", "1:5"})
        EXPECT_EQ(gyrolume(run + Words{wrong}).status, 2) << wrong;
}

TEST_P(ExperimentFiles, ASweepTakesEveryCombinationAndReportsTheDetectors) {
    const std::string scene = folder.write("gate.toml",
                                           "run = { duration = '20 ns', steps = 4 }\nparticles.source = "
                                           "'beam'\ndetector = [{ shape = 'sphere' }]");
    ASSERT_TRUE(
        succeeds(gyrolume(command("sweep", "run") + Words{scene, "--vary", "particles.count=3,5", "--vary",
                                                          "detector.0.radius=1,9", "--realisations", "2"})));
    const NumberTable rows =
        readNumberTable(folder.path("run/sweep.csv"), {"value", "radius", "detector_0_count"});
    const std::vector<std::vector<double>> expected{{3, 1, 3}, {3, 9, 0}, {5, 1, 5}, {5, 9, 0}};
    ASSERT_EQ(rows.rows(), expected.size());
    for (std::size_t row = 0; row < rows.rows(); ++row)
        EXPECT_TRUE(std::ranges::equal(rows.row(row), expected[row])) << row;
}

TEST_P(ExperimentFiles, ProbeTakesATime) {
    const Outcome outcome = gyrolume(
        {"probe",
         folder.write("ramp.toml", "field.part = [{ type = 'uniform', e = [4, 0, 0], scale = 't' }]"),
         "--points", folder.write("points.csv", "1,2,3\n"), "--time", "500 ms", "--electric", "--backend",
         std::string(nameOf(GetParam()))});
    EXPECT_EQ(outcome.out, "x,y,z,bx,by,bz,ex,ey,ez\n1,2,3,0,0,0,2,0,0\n");
}

GYRO_WINDOW_SUITE(ExperimentWindow);

TEST_P(ExperimentWindow, AVoltageIsEditedWhileTheScreenCounts) {
    open("einzel-lens", {"particles.count=500"});
    const auto spot = [this] {
        const DetectorReading& reading = snapshot().picture.detectors.at(0)->reading;
        return reading.count > 200 ? std::ssize(reading.image) - std::ranges::count(reading.image, 0) : 0;
    };
    ASSERT_TRUE(until([&] { return !snapshot().picture.detectors.empty() && spot() > 0; }));
    EXPECT_TRUE(shows("detector image") && shows("profile"));
    const std::uint64_t run = snapshot().run;
    click("region.1");

    type("region.1.voltage", "0");
    ASSERT_TRUE(untilApplied());
    EXPECT_TRUE(until([&] {
        return snapshot().moments.kinetic.max - snapshot().moments.kinetic.min < 1e-9 && spot() > 0;
    }));
    EXPECT_EQ(snapshot().run, run);
}

TEST_P(ExperimentWindow, AMistakeInAFormulaLeavesTheFieldAsItWas) {
    open("gyration", {"field.part.0.type=formula", "field.part.0.constants.b=1 mT"});
    click("field.part.0");
    type("field.part.0.bz", "2*b");
    ASSERT_TRUE(until([&] { return std::fabs(snapshot().moments.field.mean() - 3e-3) < 1e-12; }));
    type("field.part.0.bz", "3*b)");
    EXPECT_EQ(std::get<FormulaPart::Settings>(session().editor().scene().field.parts[0].settings).formulas[2],
              "2*b");
    type("field.part.0.constants.b", "2 mT");
    EXPECT_TRUE(until([&] { return std::fabs(snapshot().moments.field.mean() - 5e-3) < 1e-12; }));
}

}  // namespace
}  // namespace gyro
