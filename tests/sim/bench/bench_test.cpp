#include "sim/base/stopwatch.hpp"
#include "sim/base/text.hpp"
#include "sim/bench/benches.hpp"
#include "sim/bench/launch_targets.hpp"
#include "tests/support/support.hpp"

namespace gyro {
namespace {

std::vector<BenchRow> rowsOf(Device& device, const BenchOrder& order) {
    std::vector<BenchRow> rows;
    runBench(device, order, [&](const BenchRow& row) { rows.push_back(row); });
    return rows;
}

}  // namespace

GYRO_SUITE_ON_EACH_BACKEND(Benchmarks);

TEST_P(Benchmarks, ModmulEndsOnTheSameNumberEverywhere) {
    const std::vector<BenchRow> rows = rowsOf(device(), {"modmul", {}, {}, true});
    std::map<std::string, std::string> results;
    for (const BenchRow& row : rows) {
        const std::string work(split(row.variant, ',').front());
        if (row.seconds == 0 || work == "unstored multiply") {
            EXPECT_FALSE(row.correct.has_value()) << row.variant;
            continue;
        }
        EXPECT_TRUE(row.correct.value_or(false) && row.spread) << row.variant;
        if (row.unit == "threads") continue;
        EXPECT_EQ(results.try_emplace(work, row.text("result")).first->second, row.text("result"))
            << row.variant;
        EXPECT_EQ(row.number("local_bytes") > 0, work.starts_with("local")) << row.variant;
    }
    EXPECT_EQ(results.at("multiply").size(), 64U);
    EXPECT_EQ(results.at("binary inverse"), results.at("power inverse"));
    EXPECT_EQ(findRow(rows, "modmul", "multiply, to overtake all cores") != nullptr,
              GetParam() == Backend::Cuda);
}

TEST_P(Benchmarks, EveryLaunchOfEveryKernelIsCheckedAndHasAKnee) {
    const std::vector<BenchRow> rows = rowsOf(device(), {"launch", {}, {}, true});
    for (const BenchRow& row : rows) {
        EXPECT_TRUE(row.correct.value_or(false)) << row.variant;
        EXPECT_GT(row.number("waves"), 0) << row.variant;
        EXPECT_EQ(row.number("occupancy") > 0, GetParam() == Backend::Cuda) << row.variant;
    }
    for (const std::string kernel : kLaunchKernels)
        EXPECT_NE(findRow(rows, "launch", kernel + " knee"), nullptr);
}

TEST_P(Benchmarks, EachCanBeCancelledBeforeItsFirstRow) {
    device().setInterrupt([] { return true; });
    for (const Benchmark& benchmark : benchmarks()) {
        const RowSink sink = [](const BenchRow& row) { FAIL() << row.variant; };
        EXPECT_THROW(runBench(device(), {benchmark.name, {}, {}, true}, sink), Interrupted) << benchmark.name;
    }
}

TEST(Timing, LeavesOutTheWarmUpAndGoesOnWhileTimesScatter) {
    const std::unique_ptr<Device> cpu = openDevice(Backend::Cpu);
    const std::vector<double> times{100, 3, 1, 2};
    std::size_t calls = 0;
    const Timing timing = repeatUntilSteady(*cpu, [&] { return times.at(calls++); }, 0);
    EXPECT_EQ(timing.seconds, 2);
    EXPECT_EQ(timing.spread, 1);

    const Stopwatch watch;
    repeatUntilSteady(*cpu, [&] { return static_cast<double>(1 + calls++ % 4); }, 0.01);
    EXPECT_GE(watch.seconds(), 0.03);
}

TEST(BenchRows, ComeBackWholeFromJsonAndStayTextInCsv) {
    const std::vector<BenchRow> rows{{"a",
                                      "x <<<1,2>>>",
                                      "a \"card\"",
                                      0.1,
                                      1e300,
                                      "B/s",
                                      2,
                                      false,
                                      1e-9,
                                      0.5,
                                      "",
                                      {{"blocks", 3.0}, {"limit", "registers"}}},
                                     {"b", "y", "cpu", 0, 0, "", {}, {}, {}, {}, "refused"}};
    EXPECT_EQ(rowsFromJson(toJson(rows)), rows);
    EXPECT_TRUE(mentions(
        toCsv(rows), {"spread,note,blocks,limit\n", R"("x <<<1,2>>>","a ""card""",0.1)", "\"refused\",,\n"}));
    EXPECT_TRUE(refuses([&] { rowsFromJson(toJson(rows).substr(0, 50)); }, {"whole JSON"}));
    EXPECT_TRUE(refuses([&] { rowsFromJson(replaceAll(toJson(rows), "\"rate\":0.0", "\"rate\":null")); },
                        {"row 2", "rate"}));
}

TEST(ExploredLaunch, CoversAFlowsGridAndIsRefusedIfItWouldRunLong) {
    Scene scene = sceneWith({"flow.cells=[100,60,50]"});
    applyLaunch(scene, "flow", 120, 256, 1e9);
    EXPECT_EQ(scene.flow.threads, (Vec3d{128, 2, 1}));
    EXPECT_EQ(scene.flow.blocks, (Vec3d{1, 30, 4}));
    EXPECT_TRUE(refuses([&] { applyLaunch(scene, "flow", 1, 32, 1e5); }, {"<<<1,32>>>", "3 s"}));
}

}  // namespace gyro
