#include <nlohmann/json.hpp>

#include <cstring>

#include "sim/base/text.hpp"
#include "sim/io/csv.hpp"
#include "sim/io/number_table.hpp"
#include "tests/app/window_driver.hpp"
#include "tests/support/emitting.hpp"
#include "tests/support/process.hpp"

namespace gyro {
namespace {

constexpr std::string_view kFoil = R"(
[particles]
count = 3000
energy = "100 keV"
source = "beam"
[[region]]
name = "foil, \"thin\""
center = ["5 cm", 0, 0]
size = ["10 um", "10 cm", "10 cm"]
material = "Cu"
[[region]]
center = ["2 cm", 0, 0]
size = ["1 cm", "1 cm", "1 cm"]
rate = 500
[emission]
records = true
buffer = 777
)";

double sumOfMsa(const std::string& text) {
    double sum = 0;
    std::size_t points = 0;
    for (const std::string_view line : splitLines(text)) {
        if (line.starts_with('#') || trim(line).empty()) continue;
        sum += parseNumber(line.substr(0, line.find(','))).value_or(NAN);
        ++points;
    }
    EXPECT_TRUE(mentions(
        text, {fmt::format("#NPOINTS     : {}.\r\n", points), "#FORMAT      : EMSA/MAS", "#ENDOFDATA   :"}));
    return sum;
}

}  // namespace

GYRO_SUITE_ON_EACH_BACKEND(EmissionFiles);

TEST_P(EmissionFiles, AgreeWithEachOtherAndTheirSceneRepeatsThem) {
    const TemporaryFolder folder;
    const std::string backend(nameOf(GetParam()));
    const Outcome outcome = gyrolume(
        {"simulate", folder.write("foil.toml", kFoil), "--out", folder.path("a"), "--backend", backend});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const auto summary = nlohmann::json::parse(readFile(folder.path("a/summary.json")));
    const auto count = summary["emission"]["secondaries"].get<std::size_t>();
    EXPECT_EQ(summary["regions"][0]["name"], "foil, \"thin\"");
    EXPECT_EQ(summary["regions"][0]["secondaries"].get<std::size_t>() +
                  summary["regions"][1]["secondaries"].get<std::size_t>(),
              count);
    EXPECT_TRUE(mentions(outcome.err, {"secondaries.npy will take about", "MiB"}));

    const std::string bytes = readFile(folder.path("a/secondaries.npy"));
    const std::size_t start = bytes.find('\n', 10) + 1;
    ASSERT_EQ(bytes.size() - start, 120 * count);
    EXPECT_TRUE(mentions(bytes.substr(0, start), {fmt::format("({},)", count)}));
    std::vector<Secondary> records(count);
    std::memcpy(records.data(), &bytes[start], bytes.size() - start);
    std::uint64_t checksum = 0;
    for (const Secondary& record : records) checksum += hashOf(record);
    EXPECT_EQ(summary["emission"]["checksum"], fmt::format("{:016x}", checksum));

    for (const auto& [file, column, total] :
         {std::tuple("a/spectrum.csv", "count", count), {"a/yields.csv", "primaries", 3000}}) {
        const NumberTable table = readNumberTable(folder.path(file), {column});
        double sum = 0;
        for (std::size_t row = 0; row < table.rows(); ++row) sum += table.row(row)[0];
        EXPECT_EQ(sum, total) << file;
    }
    EXPECT_EQ(sumOfMsa(readFile(folder.path("a/spectrum.msa"))), count);
    EXPECT_EQ(sumOfMsa(readFile(folder.path("a/light.msa"))), summary["regions"][1]["secondaries"]);
    EXPECT_EQ(NpyReader(folder.path("a/emission_map.npy")).array().shapeText(), "(64, 64, 64)");

    const Outcome again = gyrolume({"simulate", folder.path("a/scene.toml"), "--out", folder.path("a"),
                                    "--force", "--backend", backend, "--set", "emission.records=false"});
    ASSERT_EQ(again.status, 0) << again.err;
    EXPECT_EQ(nlohmann::json::parse(readFile(folder.path("a/summary.json")))["emission"],
              summary["emission"]);
    EXPECT_FALSE(std::filesystem::exists(folder.path("a/secondaries.npy"))) << "It was the earlier run's.";
}

TEST(EmissionOnAFullDisk, EndsWithAMessageAndLeavesNoFile) {
    const TemporaryFolder folder;
    const Outcome outcome =
        ChildProcess({"sh", "-c", R"(ulimit -f 1000; exec "$0" "$@")", programPath(), "simulate",
                      folder.write("foil.toml", kFoil), "--backend", "cpu", "--out", folder.path("out")})
            .wait();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(mentions(outcome.err, {"secondaries.npy: writing failed"}));
    EXPECT_TRUE(std::filesystem::is_empty(folder.path("out")));
}

GYRO_WINDOW_SUITE(RegionsWindow);

TEST_P(RegionsWindow, AreAddedPickedDraggedDuplicatedAndDeletedWhileParticlesFly) {
    open("turbulence", {"particles.count=2000", "field.turbulence.modes=16"});
    add("Glowing region");
    ASSERT_TRUE(until([&] { return shows("light spectrum"); }));
    click("View");
    click("Keep the cloud in view");
    click("Edit");
    click("Snap the handles");
    drag(areaOf("scene").low + ImVec2(9, 200), areaOf("scene").low + ImVec2(9, 200));
    EXPECT_FALSE(shows("slide x"));
    click("name of region.0");
    ASSERT_TRUE(shows("slide x") && shows("region.0.rate"));

    const RegionSettings before = session().editor().scene().regions.at(0);
    const auto region = [&] { return session().editor().scene().regions.at(0); };
    const auto pull = [&](const char* handle, ImVec2 by) {
        drag(areaOf(handle).center(), areaOf(handle).center() + by);
    };
    const ImVec2 center = areaOf("slide x").center();
    pull("move z", {7, -30});
    EXPECT_GT(region().center.z, before.center.z);
    EXPECT_EQ(region().center.x, before.center.x);
    EXPECT_NEAR(areaOf("slide x").center().y, center.y - 30, 5) << "It follows the mouse.";
    pull("resize z", {0, 30});
    EXPECT_GT(region().size.z, 1.05 * before.size.z);
    EXPECT_EQ(region().size.y, before.size.y);
    pull("turn x", {-20, -20});
    // Where two rings cross, either may be taken.
    const Vec3d angles = region().rotation;
    EXPECT_GT(length(angles), 0.1);
    EXPECT_EQ(length(angles), std::max({std::fabs(angles.x), std::fabs(angles.y), std::fabs(angles.z)}));
    EXPECT_EQ(session().editor().scene().view.azimuth, ViewSettings{}.azimuth)
        << "A handle does not move the camera.";

    choose("made of", "aluminium");
    ASSERT_TRUE(until([&] { return shows("X-ray spectrum"); }));
    type("region.0.material", "coper");
    EXPECT_TRUE(mentions(session().messages().current().value_or(Message{}).text, {"\"copper\""}));
    click("Duplicate");
    EXPECT_EQ(session().editor().scene().regions.at(1).material, "aluminium");
    click("Delete");
    click("region.0");
    click("Delete");
    ASSERT_TRUE(untilApplied());
    EXPECT_TRUE(snapshot().emission.regions.empty());
    EXPECT_EQ(snapshot().run, 1U);
}

TEST_P(RegionsWindow, ShowBranchingTracksADoseAndPulses) {
    open("shower", {"particles.energy=200 MeV", "run.steps=30", "region.0.pulse_height=true",
                    "view.field_slice=dose", "view.plots=[depth, pulses]"});
    ASSERT_TRUE(until([&] {
        const Picture& now = snapshot().picture;
        return now.trackKinds == 7 && now.trackVertices > 200 && shows("depth curve 0") &&
               shows("pulses 0") && !now.deposits->pulses.at(0).second.counts.empty();
    }));
    const Picture& picture = snapshot().picture;
    ASSERT_TRUE(picture.slice);
    EXPECT_EQ(std::ranges::max(picture.slice->places), 1);
    double deposited = 0;
    for (const RegionTotals& region : snapshot().emission.regions) deposited += region.deposited;
    for (const double joules : picture.deposits->depthCurves.at(0).joules.counts)
        EXPECT_LE(joules, deposited);
    EXPECT_GT(std::ranges::max(picture.deposits->pulses.at(0).second.counts), 0);
}

TEST_P(RegionsWindow, GlowAndCompareTheirStrategies) {
    open("aurora", {"particles.count=2000"});
    ASSERT_TRUE(until([&] { return snapshot().picture.sparks > 500 && pixelsThatChange(3) > 300; }));
    click(window().workspace().deviceTab());
    click("Compare all six");
    ASSERT_TRUE(until([&] { return snapshot().trials.size() == 6 && shows("trial atomic"); }));
    for (const StrategyTrial& trial : snapshot().trials) {
        EXPECT_GT(trial.records, 0U);
        EXPECT_EQ(trial.checksum, snapshot().trials[0].checksum);
    }
    frames(3);
    click("trial tapes");
    EXPECT_EQ(session().editor().scene().emission.strategy, Strategy::Tapes);
}

}  // namespace gyro
