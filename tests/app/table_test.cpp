#include <nlohmann/json.hpp>

#include "sim/io/csv.hpp"
#include "sim/io/number_table.hpp"
#include "tests/app/window_driver.hpp"
#include "tests/support/process.hpp"
#include "tests/support/tables.hpp"

namespace gyro {

GYRO_SUITE_ON_EACH_BACKEND(TableCommands);

TEST_P(TableCommands, OurOwnFlowsImageIsATableOfItsMagneticField) {
    const TemporaryFolder folder;
    const std::string backend(nameOf(GetParam()));
    const std::string flow = folder.write(
        "flow.toml",
        "[flow]\ncase = 'orszag-tang'\ncells = [32, 32, 1]\nduration = 0.2\nframes = 1\nreynolds = 20");
    ASSERT_EQ(gyrolume({"simulate", flow, "--out", folder.path("a"), "--backend", backend}).status, 0);
    NpyReader magnetic(folder.path("a/magnetic.npy"));
    std::vector<double> expected(magnetic.array().count);
    magnetic.read(expected);

    const std::string scene =
        folder.write("table.toml", "[field.table]\nfile = 'a/flow-0000.vti'\nunit = '1 mT'");
    const std::string points = folder.write("points.csv", csvRow({5.5 * kTwoPi / 32, 20.5 * kTwoPi / 32, 3}));
    const Outcome probed = gyrolume({"probe", scene, "--points", points, "--backend", backend});
    ASSERT_EQ(probed.err, "");
    const NumberTable found = readNumberTable(folder.write("found.csv", probed.out), {"bx", "by"});
    for (std::size_t axis = 0; axis < 2; ++axis)
        EXPECT_NEAR(found.row(0)[axis] / expected[(5 * 32 + 20) * 3 + axis], 1e-3, 1e-9);
}

TEST_P(TableCommands, SimulateSaysWhatBakingCost) {
    const TemporaryFolder folder;
    const Outcome outcome = gyrolume({"simulate", "baked-turbulence", "--out", folder.path("a"), "--backend",
                                      std::string(nameOf(GetParam())), "--set", "particles.count=10", "--set",
                                      "field.table.gigabytes=0.1", "--set", "field.turbulence.modes=100"});
    ASSERT_EQ(outcome.err, "");
    EXPECT_TRUE(mentions(outcome.out, {"grids of", "power kept", "divergence"}));
    const nlohmann::json table = nlohmann::json::parse(readFile(folder.path("a/summary.json")))["table"];
    const double side = table["cells"][0];
    EXPECT_GE(table["bytes"].get<double>(), 1e8);
    EXPECT_LT(table["bytes"].get<double>() * std::pow(1 - 1 / side, 3), 1e8);
    for (const nlohmann::json& band : table["bands"])
        EXPECT_NEAR(band["power_kept"].get<double>(), 0.93, 0.07);
    EXPECT_EQ(readModes(folder.path("a/baked_modes.csv")).size(), 100U);
}

GYRO_WINDOW_SUITE(TableWindow);

TEST_P(TableWindow, BakesSwitchesItsReadPathLiveAndCanCancelABake) {
    open("turbulence",
         {"particles.count=2000", "field.turbulence.modes=32", "field.turbulence.shortest=500"});
    add("Baked table");
    ASSERT_TRUE(until([&] { return session().playback().isUpToDate() && snapshot().table; }));
    frames(2);
    choose("field.table.storage", "chunk-bytes");
    click(GetParam() == Backend::Cuda ? "GPU" : "CPU");
    ASSERT_TRUE(until([&] { return shows("path memcpy"); }));
    EXPECT_GT(snapshot().paths.at(1).atRandom, 0);
    EXPECT_GT(snapshot().copyBandwidth, 0);
    click("path words");
    ASSERT_TRUE(untilApplied());
    EXPECT_EQ(snapshot().table->settings.read, ReadPath::Words32);
    EXPECT_EQ(snapshot().run, 1U);

    click("Scene");
    if (GetParam() == Backend::Cuda) type("field.table.cells x", "2000");
    click("field.turbulence");
    ASSERT_TRUE(untilApplied());
    type("field.turbulence.modes", "300000");
    ASSERT_TRUE(until([&] { return shows("Cancel"); }));
    frames(2);
    click("Cancel");
    ASSERT_TRUE(until([&] { return session().messages().current().has_value(); }));
    EXPECT_TRUE(mentions(session().messages().current().value_or(Message{}).text, {"cancelled"}));
    EXPECT_EQ(session().editor().scene().field.turbulence.modes, 32);
}

}  // namespace gyro
