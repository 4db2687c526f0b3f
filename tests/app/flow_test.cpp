#include <GLFW/glfw3.h>
#include <nlohmann/json.hpp>

#include "sim/io/csv.hpp"
#include "sim/io/files.hpp"
#include "sim/io/npy.hpp"
#include "sim/io/number_table.hpp"
#include "tests/app/window_driver.hpp"
#include "tests/support/process.hpp"
#include "tests/support/results.hpp"

namespace gyro {

GYRO_SUITE_ON_EACH_BACKEND(FlowFiles);

TEST_P(FlowFiles, HoldTheFlowInItsUnitsAndTheirSceneRepeatsThem) {
    const TemporaryFolder folder;
    const std::string backend(nameOf(GetParam()));
    const std::string scene = folder.write(
        "wave.toml",
        "[flow]\ncase = 'box'\ncells = [32, 5, 3]\nwave = 0.5\nduration = 1\nframes = 3\nghost = 2");
    const Outcome outcome = gyrolume({"simulate", scene, "--out", folder.path("a"), "--backend", backend});
    ASSERT_EQ(outcome.err, "");
    NpyReader velocity(folder.path("a/velocity.npy"));
    ASSERT_EQ(velocity.array().shapeText(), "(32, 5, 3, 3)");
    std::vector<double> values(velocity.array().count);
    velocity.read(values);
    const double amplitude = 0.5 * std::exp(-square(kTwoPi) / 100);
    for (std::size_t i = 0; i < values.size(); ++i) {
        const std::size_t x = i / 45;
        ASSERT_NEAR(values[i],
                    i % 3 == 1 ? amplitude * std::sin(kTwoPi * (static_cast<double>(x) + 0.5) / 32) : 0,
                    0.003);
    }
    const NumberTable rows = readNumberTable(folder.path("a/flow.csv"), {"t", "energy"});
    EXPECT_NEAR(rows.row(rows.rows() - 1)[0], 1, 1e-12);
    EXPECT_NEAR(rows.row(0)[1], 0.0625, 1e-6);
    EXPECT_EQ(nlohmann::json::parse(readFile(folder.path("a/summary.json")))["flow"]["solid_cells"], 0);
    EXPECT_TRUE(mentions(readFile(folder.path("a/flow.pvd")), {"flow-0000.vti", "flow-0002.vti"}));
    EXPECT_TRUE(mentions(readFile(folder.path("a/flow-0002.vti")),
                         {"WholeExtent=\"0 31 0 4 0 2\"", "Name=\"velocity\""}));

    const std::string first = readFile(folder.path("a/velocity.npy"));
    ASSERT_EQ(gyrolume({"simulate", folder.path("a/scene.toml"), "--out", folder.path("a"), "--force",
                        "--backend", backend, "--set", "flow.frames=1"})
                  .err,
              "gyrolume: the earlier scene.toml is kept as scene.toml.bak.\n");
    EXPECT_TRUE(readFile(folder.path("a/velocity.npy")) == first);
    EXPECT_FALSE(std::filesystem::exists(folder.path("a/flow-0001.vti")));

    const Outcome blown = gyrolume(
        {"simulate", scene, "--out", folder.path("b"), "--backend", backend, "--set", "flow.force=[20,0,0]"});
    EXPECT_EQ(blown.status, 2);
    EXPECT_TRUE(mentions(blown.err, {"blew up"}));
    EXPECT_TRUE(std::filesystem::is_empty(folder.path("b")));
}

TEST(FlowResults, InSiUnitsAreThoseOfTheCaseTimesItsLengthSpeedAndDensity) {
    const TemporaryFolder folder;
    for (const std::string units : {"si", "case"})
        ASSERT_TRUE(succeeds(gyrolume({"simulate", writeSlabScene(folder), "--out", folder.path(units),
                                       "--set", "flow.units=" + units})));
    const auto lastOf = [&](const std::string& file, const char* column) {
        const NumberTable table = readNumberTable(folder.path(file), {column});
        return table.row(table.rows() - 1)[0];
    };
    const double pascals = 1.204 * 4 * 4;
    for (const auto& [column, unit] : {std::pair("t", 0.5 / 4),
                                       {"fx", pascals * 0.25},
                                       {"mz", pascals * 0.125},
                                       {"cd", 1.0},
                                       {"energy", 16.0}})
        EXPECT_NEAR(lastOf("si/flow.csv", column) / lastOf("case/flow.csv", column) / unit, 1, 1e-12)
            << column;
    EXPECT_NEAR(lastOf("si/flow.csv", "cd"), 2 * lastOf("case/flow.csv", "fx"), 1e-12)
        << "The box's face is 1 L².";
    EXPECT_NEAR(lastOf("si/probes.csv", "pressure") / lastOf("case/probes.csv", "pressure") / pascals, 1,
                1e-6);
    EXPECT_NEAR(readNumberTable(folder.path("si/probes.csv"), {"ux"}).row(20)[0], 4, 0.05)
        << "The first probe is at the inflow.";
    EXPECT_EQ(nlohmann::json::parse(readFile(folder.path("si/summary.json")))["flow"]["reynolds"], 40);
}

GYRO_WINDOW_SUITE(FlowWindow);

TEST_P(FlowWindow, TakesAReynoldsNumberADraggedObstacleAndADroppedMeshWhileItRuns) {
    open("cylinder", {"flow.cells=[220,41,1]"});
    ASSERT_TRUE(until([&] { return shows("forces") && pixelsThatChange(4) > 30; }));
    type("flow.reynolds", "60");
    click("name of flow.obstacle");
    drag(areaOf("slide x").center(), areaOf("slide x").center() + ImVec2(100, 0));
    ASSERT_TRUE(untilApplied());
    EXPECT_TRUE(until([&] { return snapshot().picture.flow.obstacle.value_or(Solid{}).center.x > 3; }));
    EXPECT_EQ(snapshot().run, 1U) << "None of that restarts it.";

    const TemporaryFolder folder;
    drop(folder.write("broken.stl", "solid"));
    EXPECT_TRUE(mentions(session().messages().current().value_or(Message{}).text, {"broken.stl"}));
    EXPECT_EQ(session().editor().name(), "cylinder");
    drop(folder.write("tetra.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 2 4\nf 1 3 4\nf 2 3 4"));
    ASSERT_TRUE(until([&] { return session().playback().isUpToDate() && snapshot().flow.drag > 0; }));
    EXPECT_EQ(session().editor().scene().flow.kind, FlowCase::Tunnel);
    EXPECT_EQ(snapshot().picture.flow.obstacle.value_or(Solid{}).half, (Vec3d{0.5, 0.5, 0.5}));
}

TEST_P(FlowWindow, IsStirredAndPausesOnItsLastGoodPictureIfItBlowsUp) {
    open("cavity", {"flow.case=box", "flow.cells=[48,48,1]", "flow.tracers=0"});
    EXPECT_EQ(snapshot().flow.energy(), 0);
    click("Stir");
    drag(areaOf("scene").center(), areaOf("scene").center() + ImVec2(60, 0));
    ASSERT_TRUE(until([&] { return snapshot().flow.energy() > 1e-5; }));
    EXPECT_EQ(session().editor().scene().view.elevation, kPi / 2);

    click("Picture of the flow");
    click("Solver");
    type("flow.force x", "5");
    ASSERT_TRUE(until([&] { return session().playback().isPaused(); }));
    EXPECT_TRUE(mentions(session().messages().current().value_or(Message{}).text, {"blew up", "flow.force"}));
    EXPECT_TRUE(std::isfinite(snapshot().flow.energy()));
}

}  // namespace gyro
