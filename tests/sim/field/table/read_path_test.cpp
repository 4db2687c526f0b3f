#include "sim/bench/benches.hpp"
#include "sim/bench/table_bench.hpp"
#include "tests/support/tables.hpp"

namespace gyro {
namespace {

Vec3d rough(Vec3d node) {
    RandomStream random(3, Purpose::Sample, static_cast<std::uint64_t>(dot(node, {1, 1e3, 1e6})));
    return random.inBall();
}

std::vector<Vec3d> wildPoints() {
    const std::vector<double> wild{NAN,     kInfinity, -kInfinity, 1e300, -1e300, 0x1p31,
                                   -0x1p63, 0x1p53,    -1e-300,    0,     6,      7};
    std::vector<Vec3d> points;
    for (const double x : wild) {
        for (const double y : wild) {
            for (const double z : wild) points.push_back({x, y, z});
        }
    }
    return points;
}

std::vector<Vec3d> through(const Table& table, ReadPath path, const std::vector<Vec3d>& points) {
    return TableProbe{table.store().device(), table.view(), *table.readerFor(path)}(points);
}

}  // namespace

GYRO_SUITE_ON_EACH_BACKEND(ReadPaths);

TEST_P(ReadPaths, GiveIdenticalFiniteValuesInEveryCellAndAtAnyPosition) {
    const TemporaryFolder folder;
    const Int3 nodes{7, 5, 3};
    const std::string file = folder.write("b.npy", npyOf(nodes, rough));
    std::vector<Vec3d> points = samplesOf(nodes, [](Vec3d node) { return node + Vec3d{0.3, 0.6, 0.9}; });
    for (const Vec3d point : wildPoints()) points.push_back(point);

    for (const std::string outside : {"periodic", "zero", "mirrored"}) {
        for (const char* choice : {"storage=chunk-fp16", "storage=chunk-bytes", "storage=fp32",
                                   "storage=fp16", "interpolation=tricubic"}) {
            const Field field =
                fieldOf(device(), tableScene(file, {choice, "spacing=1", "outside=" + outside}));
            const std::vector<Vec3d> expected = field.table()->probe(points);
            ASSERT_TRUE(std::ranges::all_of(expected, [](Vec3d b) { return length(b) < 4; }))
                << choice << outside;
            ASSERT_GT(length(expected[0]), 0);
            for (const ReadPath path : field.table()->paths()) {
                const std::vector<Vec3d> found = through(*field.table(), path, points);
                // The texture unit's weights have eight bits, and the corners differ by up to 2.
                const double bound = path == ReadPath::Texture3d ? 3 * 2.0 / 256 : 0;
                for (std::size_t i = 0; i < points.size(); ++i)
                    ASSERT_LE(length(found[i] - expected[i]), bound)
                        << choice << outside << nameOf(path) << i;
            }
        }
    }
}

TEST_P(ReadPaths, NoPathLaunchOrSortChangesARunOrBakesAgain) {
    const std::vector<std::string> settings{"particles.count=10007",        "run.steps=12",
                                            "run.duration=50 ns",           "field.turbulence.modes=64",
                                            "field.turbulence.shortest=10", "field.table.bake=true",
                                            "field.table.cells=40",         "field.table.storage=chunk-bytes",
                                            "launch.stepping=staged"};
    const Scene scene = sceneWith(settings);
    const std::vector<ParticleRecord> expected = runScene(device(), scene);
    Simulation simulation(device(), scene);
    device().setProgressSink([](std::string_view task, double) { FAIL() << task; });
    std::int64_t threads = 1;
    for (const ReadPath path : simulation.field().table()->paths()) {
        Scene changed = scene;
        changed.field.table.read = path;
        changed.field.table.sort = threads % 2 == 0;
        changed.launch = {threads, 3, {}, Stepping::Staged};
        threads += 127;
        simulation.apply(changed, true);
        runToEnd(simulation);
        EXPECT_EQ(particlesOf(simulation), expected) << nameOf(path);
    }
}

TEST_P(ReadPaths, TheBenchmarkChecksWhatItTimes) {
    std::vector<BenchRow> rows;
    runBench(device(), {"table", {}, {"field.table.gigabytes=0.02", "particles.count=20000"}, true},
             [&](const BenchRow& row) { rows.push_back(row); });
    EXPECT_GE(rows.size(), 14U);
    for (const BenchRow& row : rows) EXPECT_TRUE(row.correct.value_or(false) && row.rate > 0) << row.variant;
}

GYRO_SUITE_ON(LargeTable, Backend::Cuda);

TEST_P(LargeTable, IsRightAtBothEndsAcrossEverySeamAndPast4GiB) {
    if (device().availableBytes() < std::size_t{7} << 30) GTEST_SKIP() << "It needs 7 GiB.";
    for (const auto& [storage, side] : {std::pair{"chunk-fp16", 400}, {"chunk-fp16", 450}, {"fp32", 750}}) {
        const Field field =
            fieldOf(device(), tableBenchScene(storage, 1e9, 0,
                                              std::vector{setting("field.table.cells", side),
                                                          std::string("field.table.gigabytes=")}));
        const Table& table = *field.table();
        const std::int64_t count = table.view().shape.count();

        // Seams and rows lie at multiples of 2^14 chunks.
        std::vector<Vec3d> points;
        for (std::int64_t seam = 0; seam < count; seam += 1 << 14) {
            for (const std::int64_t index : {seam, (seam + count - 1) % count}) {
                points.push_back(
                    scaled(vecCast<double>(table.view().shape.nodeAt(index)) + Vec3d{0.4, 0.5, 0.6},
                           table.bake()->bands[0].spacing));
            }
        }
        const std::vector<Vec3d> expected = table.probe(points);
        const std::vector<Mode> modes = table.bake()->bakedModes();
        const double bound = 4 * square(kTwoPi * table.bake()->bands[0].spacing.x / 50) / 8 * 1e-3;
        for (std::size_t i = 0; i < points.size(); ++i)
            ASSERT_LT(length(expected[i] - referenceSum(modes, points[i])), bound) << storage << i;

        for (const ReadPath path : table.paths()) {
            if (path == ReadPath::Texture && side == 450) {
                EXPECT_TRUE(
                    refuses([&] { table.readerFor(path); }, {"one 1D texture", "texels", "textures"}));
            } else if (path != ReadPath::Texture3d) {
                EXPECT_EQ(through(table, path, points), expected) << side << nameOf(path);
            }
        }
    }
}

}  // namespace gyro
