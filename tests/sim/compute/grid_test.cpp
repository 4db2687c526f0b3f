#include <set>

#include "sim/compute/for_each_cell.hpp"
#include "tests/support/flowing.hpp"
#include "tests/support/property.hpp"

namespace gyro {
namespace {

Int3 anyThree(const std::vector<int>& values) {
    return {*rc::gen::elementOf(values), *rc::gen::elementOf(values), *rc::gen::elementOf(values)};
}

Launch3D anyLaunch() {
    const std::vector<Launch3D> edges{
        {}, {{1, 1, 1}, {1, 1, 1}}, {{1024, 1, 1}, {9, 900, 900}}, {{1, 16, 64}, {}}};
    return *rc::gen::elementOf(std::vector{0, 1}) == 0
               ? *rc::gen::elementOf(edges)
               : Launch3D{anyThree({1, 2, 3, 8, 10}), anyThree({1, 2, 5, 40})};
}

std::string listOf(Int3 sides) {
    return fmt::format("[{},{},{}]", sides.x, sides.y, sides.z);
}

}  // namespace

GYRO_SUITE_ON_EACH_BACKEND(Grids);

TEST_P(Grids, FillingWith42VisitsEachInteriorCellOnceAndNothingElse) {
    const auto property = [&] {
        const Int3 cells = anyThree({1, 2, 7, 13, 31, 32, 33, 67});
        const Int3 ghost = anyThree({0, 1, 2, 3});
        const GridLayout layout = GridLayout::of(cells, ghost);
        const Grid<std::uint8_t> grid(device(), layout, 3);
        forEachCell(device(), cells, anyLaunch(), AddToCells{grid.view(), 1, 42});

        // Each cell, ghost or not, has a place of its own within its component.
        std::vector<std::uint8_t> expected(grid.values().size());
        std::vector<bool> taken(static_cast<std::size_t>(layout.stride));
        bool overlaps = false;
        traverse(cells + ghost * 2, {}, {1, 1, 1}, [&](Int3 place) {
            const auto index = static_cast<std::size_t>(layout.indexOf(place - ghost));
            overlaps = overlaps || taken.at(index);
            taken.at(index) = true;
            if (layout.isInterior(place - ghost)) expected.at(index + taken.size()) = 42;
        });
        const bool isRight = grid.values().read() == expected;
        RC_ASSERT(isRight && !overlaps);
        RC_ASSERT(layout.indexOf({0, cells.y - 1, cells.z - 1}) % GridLayout::kAlignment == 0);
    };
    EXPECT_TRUE(holdsAlways(property, 200));
}

TEST_P(Grids, NoLaunchShapeOrGhostThicknessChangesABitOfAFlow) {
    const auto property = [&] {
        const std::vector<std::string> kinds{"flow.case=cavity", "flow.case=tunnel", "flow.case=hartmann",
                                             "flow.case=box"};
        std::vector<std::string> settings{
            *rc::gen::elementOf(kinds),
            "flow.cells=" + listOf(anyThree({1, 5, 8, 13, 23}) + Int3{2, 2, 0}),
            "flow.wave=0.3",
            "flow.reynolds=30",
            "flow.subgrid=0.1",
            "flow.obstacle.rotation=[1,2,3]",
            "flow.obstacle.shape=box",
            *rc::gen::elementOf(std::vector<std::string>{"flow.storage=fp32", "flow.storage=fp16"})};
        const auto after = [&](std::int64_t steps) {
            Flow flow = flowOf(device(), sceneWith(settings));
            flow.advanceTo(steps);
            const FlowSample sample = flow.observe();
            return std::tuple(Cells(flow), sample.energy(), sample.force, sample.maxVorticity);
        };
        const auto steps = *rc::gen::elementOf(std::vector{10, 11});
        const auto expected = after(steps);
        const Launch3D launch = anyLaunch();
        settings.push_back("flow.ghost=" + listOf(anyThree({0, 1, 2, 3})));
        if (launch.threads.x > 0) settings.push_back("flow.threads=" + listOf(launch.threads));
        if (launch.blocks.x > 0) settings.push_back("flow.blocks=" + listOf(launch.blocks));
        const bool isSame = after(steps) == expected;
        RC_ASSERT(isSame && std::get<1>(expected) > 0);
    };
    EXPECT_TRUE(holdsAlways(property, 60));
}

GYRO_SUITE_ON(GpuGrids, Backend::Cuda);

TEST_P(GpuGrids, AFlowOfMoreThan2To32ValuesIsRight) {
    if (device().availableBytes() < std::size_t{22} << 30) GTEST_SKIP() << "It needs 22 GiB.";
    // The wave runs along x alone, so every row of the large grid must equal that of a thin one.
    const auto waveOn = [&](const char* cells) {
        Flow flow = flowOf(device(), sceneWith({"flow.case=box", cells, "flow.wave=1", "flow.storage=fp16",
                                                "flow.reynolds=20"}));
        flow.advanceTo(21);
        return flow;
    };
    Flow thin = waveOn("flow.cells=[640,2,2]");
    Flow large = waveOn("flow.cells=[640,640,1120]");
    ASSERT_GT(10 * volumeOf(large.setup().box.cells), std::int64_t{1} << 32);
    EXPECT_NEAR(large.observe().energy() / thin.observe().energy(), 1, 1e-10);
    EXPECT_EQ(large.observe().maxSpeed, thin.observe().maxSpeed);
    std::vector<Node> last(640);
    device().download(last.data(), &large.fields().motion({0, 639, 1119}), last.size() * sizeof(Node));
    const Cells expected(thin);
    for (int x = 0; const Node& node : last) ASSERT_EQ(vecCast<double>(node.vector), expected.at(x++, 0));
}

}  // namespace gyro
