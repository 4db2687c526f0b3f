#include <nlohmann/json.hpp>

#include <cstring>

#include "app/cli/console.hpp"
#include "sim/base/text.hpp"
#include "sim/io/csv.hpp"
#include "sim/io/files.hpp"
#include "sim/io/number_table.hpp"
#include "tests/support/process.hpp"
#include "tests/support/results.hpp"

namespace gyro {
namespace {

constexpr std::string_view kStorm = R"(
[run]
integrator = "boris"
duration = "200 ns"
[particles]
count = 333
[field.turbulence]
modes = 150
)";

/// Bad input gets status 2 and a single line.
testing::AssertionResult isRefusal(const Outcome& outcome, std::initializer_list<std::string_view> parts) {
    if (outcome.status != 2 || std::ranges::count(outcome.err, '\n') != 1 || !outcome.out.empty()) {
        return testing::AssertionFailure()
               << "status " << outcome.status << ": " << outcome.out << outcome.err;
    }
    return mentions(outcome.err, parts);
}

std::vector<ParticleRecord> readParticles(const std::string& file) {
    const std::vector<ParticleRow> rows = rowsIn(file);
    return {rows.begin(), rows.end()};
}

}  // namespace

GYRO_SUITE_ON_EACH_BACKEND(Commands);

TEST_P(Commands, SimulateWritesResultsAndASceneThatRepeatsThem) {
    const TemporaryFolder folder;
    const std::string backend(nameOf(GetParam()));
    const std::string scene = folder.write("storm.toml", kStorm);
    const Outcome outcome =
        gyrolume({"simulate", scene, "--out", folder.path("a"), "--backend", backend, "--orbits", "7,2"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.err, "");

    const auto summary = nlohmann::json::parse(readFile(folder.path("a/summary.json")));
    EXPECT_EQ(summary["backend"], backend);
    EXPECT_EQ(summary["time"], 200e-9);
    const std::vector<ParticleRecord> particles = readParticles(folder.path("a/particles.npy"));
    EXPECT_EQ(particles, runScene(device(), loadScene(scene).scene));
    EXPECT_EQ(readModes(folder.path("a/modes.csv")), modesOf(loadScene(scene).scene).used);

    const NumberTable diffusion = readNumberTable(folder.path("a/diffusion.csv"), {"t", "dxx", "dzz_error"});
    double squares = 0;
    for (const ParticleRecord& particle : particles) squares += square(particle.x.x);
    EXPECT_NEAR(diffusion.row(diffusion.rows() - 1)[1] / (squares / 333 / (2 * 200e-9)), 1, 1e-12);
    const NumberTable orbits = readNumberTable(folder.path("a/orbits.csv"), {"id", "x"});
    EXPECT_EQ(orbits.rows(), 2 * (summary["steps"].get<std::size_t>() + 1));
    EXPECT_EQ(orbits.row(orbits.rows() - 1)[1], particles[7].x.x);

    ASSERT_EQ(gyrolume({"simulate", folder.path("a/scene.toml"), "--out", folder.path("b"), "--backend",
                        backend, "--threads", "3"})
                  .status,
              0);
    EXPECT_EQ(readFile(folder.path("b/particles.npy")), readFile(folder.path("a/particles.npy")));
    EXPECT_EQ(readFile(folder.path("b/scene.toml")), readFile(folder.path("a/scene.toml")));
}

TEST_P(Commands, ProbePrintsTheFieldThatMovesTheParticles) {
    const TemporaryFolder folder;
    const Outcome outcome =
        gyrolume({"probe", "turbulence", "--points", folder.write("points.csv", "0,0,0\n1e7,-2.5,3\n"),
                  "--backend", std::string(nameOf(GetParam()))});
    ASSERT_TRUE(outcome.out.starts_with("x,y,z,bx,by,bz\n0,0,0,")) << outcome.err;
    const NumberTable table = readNumberTable(folder.write("field.csv", outcome.out), {"bx", "by", "bz"});
    const Vec3d expected = referenceSum(modesOf(loadScene("turbulence").scene).used, {1e7, -2.5, 3});
    EXPECT_LT(length(Vec3d{table.row(1)[0], table.row(1)[1], table.row(1)[2]} - expected), 1e-7);
}

TEST_P(Commands, BenchFieldChecksWhatItTimes) {
    const Outcome outcome =
        gyrolume({"bench", "field", "--json", "--quick", "--set", "particles.count=2000", "--set",
                  "field.turbulence.modes=200", "--set", "field.turbulence.shortest=10", "--backend",
                  std::string(nameOf(GetParam()))});
    const auto rows = nlohmann::json::parse(outcome.out);
    ASSERT_GE(rows.size(), 5U);
    for (const auto& row : rows) {
        EXPECT_EQ(row["correct"], true) << row;
        EXPECT_GT(row["rate"], 0);
        EXPECT_EQ(row["ceiling"].is_null(), GetParam() == Backend::Cpu);
    }
}

TEST(CommandLine, ResultsOfImportedFilesRepeatWithoutThem) {
    const TemporaryFolder folder;
    folder.write("waves.csv", "kx,ky,kz,bx,by,bz,phase\n0,0,0.1,1e-3,0,0,1\n");
    folder.write("from.csv", "x,y,z,ux,uy,uz\n1,2,3,0.1,2,1\n");
    const std::string scene =
        folder.write("s.toml", "particles.file = 'from.csv'\nfield.turbulence.file = 'waves.csv'");
    ASSERT_EQ(gyrolume({"simulate", scene, "--out", folder.path("a")}).status, 0);
    std::filesystem::remove(folder.path("waves.csv"));
    std::filesystem::remove(folder.path("from.csv"));
    ASSERT_EQ(gyrolume({"simulate", folder.path("a/scene.toml"), "--out", folder.path("b")}).status, 0);
    EXPECT_EQ(readFile(folder.path("b/particles.npy")), readFile(folder.path("a/particles.npy")));
}

TEST(CommandLine, EarlierResultsAreOverwrittenOnlyWithForce) {
    const TemporaryFolder folder;
    ASSERT_EQ(gyrolume({"simulate", "gyration", "--set", "particles.count=3", "--out", folder.path()}).status,
              0);
    EXPECT_TRUE(
        isRefusal(gyrolume({"simulate", "gyration", "--out", folder.path()}), {"summary.json", "--force"}));
    EXPECT_EQ(readParticles(folder.path("particles.npy")).size(), 3U);
    EXPECT_EQ(gyrolume({"simulate", "gyration", "--out", folder.path(), "--force"}).status, 0);
    EXPECT_EQ(readParticles(folder.path("particles.npy")).size(), 12U);
}

TEST(CommandLine, SweepWritesARowForEachValue) {
    const TemporaryFolder folder;
    const Outcome outcome =
        gyrolume({"sweep", folder.write("storm.toml", kStorm), "--vary", "particles.energy=100 keV,3MeV",
                  "--realisations", "3", "--out", folder.path()});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_TRUE(
        readFile(folder.path("sweep.csv"))
            .starts_with(
                "value,d,d_error,d_parallel,d_perpendicular,d_parallel_error,d_perpendicular_error\n"));
    const NumberTable table = readNumberTable(folder.path("sweep.csv"), {"value", "d", "d_error"});
    ASSERT_EQ(table.rows(), 2U);
    EXPECT_DOUBLE_EQ(table.row(1)[0], 3e6 * kElectronVolt);
    EXPECT_GT(table.row(1)[1], table.row(0)[1]);
    EXPECT_GT(table.row(0)[2], 0);
}

TEST(CommandLine, RenderNeedsNoDisplay) {
    const TemporaryFolder folder;
    const Outcome outcome =
        ChildProcess({"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", programPath(), "render", "gyration",
                      "--size", "321x201", "--out", folder.path("a.png")})
            .wait();
    if (mentions(outcome.err, {"EGL"})) GTEST_SKIP() << outcome.err;
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const std::string png = readFile(folder.path("a.png"));
    EXPECT_EQ(png.substr(12, 12), std::string("IHDR\0\0\x01\x41\0\0\0\xC9", 12));
}

TEST(CommandLine, BadInputGetsOneMessageAndLeavesNothingBehind) {
    const TemporaryFolder folder;
    const auto simulateWith = [&](const std::string& option, const std::string& value) {
        return gyrolume({"simulate", "turbulence", "--out", folder.path("out"), option, value});
    };
    EXPECT_TRUE(
        isRefusal(simulateWith("--set", "particles.cont=5"), {"--set", "unknown key", "particles.count"}));
    EXPECT_TRUE(isRefusal(simulateWith("--set", "particles.energy=3 mT"), {"particles.energy", "an energy"}));
    EXPECT_TRUE(
        isRefusal(simulateWith("--set", "field.turbulence.rms=nan"), {"field.turbulence.rms", "nan"}));
    EXPECT_TRUE(isRefusal(simulateWith("--set", "particles.count=-1"), {"particles.count", "negative"}));
    EXPECT_TRUE(isRefusal(simulateWith("--set", "particles.count=1e13"), {"particles.count", "memory"}));
    EXPECT_TRUE(isRefusal(simulateWith("--threads", "0"), {"--threads"}));
    EXPECT_TRUE(isRefusal(simulateWith("--orbits", "1000000"), {"--orbits"}));
    EXPECT_TRUE(isRefusal(gyrolume({"simulate", "gone.toml", "--out", folder.path("out")}), {"gone.toml"}));
    EXPECT_TRUE(isRefusal(gyrolume({"simulat", "gyration"}), {"\"simulate\"?"}));
    EXPECT_TRUE(isRefusal(gyrolume({"simulate", "gyration"}), {"--out"}));
    EXPECT_TRUE(isRefusal(gyrolume({"probe", "gyration", "--points", "gone.csv"}), {"gone.csv"}));
    EXPECT_TRUE(isRefusal(
        gyrolume({"sweep", "gyration", "--vary", "particles.energy=1 keV,2 m", "--out", folder.path("out")}),
        {"--vary", "2 m"}));
    EXPECT_TRUE(isRefusal(gyrolume({"render", "gyration", "--out", folder.path("out.png"), "--size", "0x9"}),
                          {"--size"}));
    EXPECT_TRUE(isRefusal(
        ChildProcess({"env", "CUDA_VISIBLE_DEVICES=", programPath(), "info", "--backend", "cuda"}).wait(),
        {"--backend cuda", "--backend cpu"}));
    EXPECT_TRUE(
        isRefusal(ChildProcess({"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", programPath()}).wait(),
                  {"no display", "DISPLAY"}));
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(CommandLine, ALongStepIsAWarningAndNoFailure) {
    const TemporaryFolder folder;
    const Outcome outcome = gyrolume(
        {"simulate", "gyration", "--set", "run.steps=3", "--set", "run.tolerance=", "--out", folder.path()});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_TRUE(mentions(outcome.err, {"warning", "too long"}));
}

TEST(CommandLine, ShowsProgressOnATerminal) {
    if (!isInstalled("script")) GTEST_SKIP() << "No script command to make a terminal.";
    const TemporaryFolder folder;
    const std::string command =
        fmt::format("'{}' simulate gyration --out '{}'", programPath(), folder.path());
    EXPECT_TRUE(mentions(ChildProcess({"script", "-qec", command, "/dev/null"}).wait().out,
                         {"\r[", "%", " left", "The results are in"}));
    EXPECT_EQ(formatDuration(200), "3 min 20 s");
}

TEST(CommandLine, InfoListsBackEndsAndPresets) {
    EXPECT_TRUE(mentions(gyrolume({"info"}).out,
                         {GYRO_VERSION, "cuda", "cpu", "(in use)", "turbulence", "gyration"}));
}

}  // namespace gyro
