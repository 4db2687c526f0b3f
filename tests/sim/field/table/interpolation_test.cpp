#include "tests/support/tables.hpp"

namespace gyro {
namespace {

Vec3d sloping(Vec3d x) {
    return {1 + 2 * x.x - 3 * x.y + 0.5 * x.z, -4 + x.y + 7 * x.z, 0.25 * x.x - x.z};
}

}  // namespace

GYRO_SUITE_ON_EACH_BACKEND(Interpolating);

TEST_P(Interpolating, ReproducesALinearFieldToTheRoundingOfEachStorage) {
    const TemporaryFolder folder;
    const Int3 nodes{9, 4, 6};
    const std::string file = folder.write("b.npy", npyOf(nodes, sloping));
    const Vec3d origin{-3, 100, 0.5};
    const Vec3d spacing{0.1, 2, 0.3};
    std::vector<Vec3d> points = pointsAmong(nodes, 2000);
    points.insert(points.end(), {Vec3d{}, Vec3d{8, 3, 5}});
    for (Vec3d& point : points) point = origin + scaled(point, spacing);

    // The field reaches 40, and its corners differ by up to 8.
    for (const auto& [choice, bound] : {std::pair{"storage=fp32", 40 * 0x1p-22},
                                        {"interpolation=tricubic", 40 * 0x1p-20},
                                        {"storage=fp16", 40 * 0x1p-11},
                                        {"storage=chunk-fp16", 8 * 0x1p-11},
                                        {"storage=chunk-bytes", 8 / 254.0 * 1.2}}) {
        const Field field = fieldOf(device(), tableScene(file, {choice, "origin=[-3,100,0.5]",
                                                                "spacing=[10 cm,2,0.3]", "outside=zero"}));
        EXPECT_LT(worstError(field, points,
                             [&](Vec3d x) { return sloping(scaled(x - origin, reciprocal(spacing))); }),
                  bound)
            << choice;
    }
}

TEST_P(Interpolating, ConvergesAtSecondAndFourthOrderUpToTheFaces) {
    const TemporaryFolder folder;
    const auto smooth = [](Vec3d x) {
        const Vec3d a = x * kTwoPi;
        return Vec3d{std::sin(a.y + 1) * std::cos(a.z), std::cos(a.x - a.z),
                     std::sin(a.x + 2) + std::cos(a.y)};
    };
    for (const std::string outside : {"periodic", "zero"}) {
        const auto errorAt = [&](int cells, const std::string& interpolation) {
            const int side = outside == "zero" ? cells + 1 : cells;
            const std::string file = folder.write(
                "b.npy", npyOf({side, side, side}, [&](Vec3d node) { return smooth(node / cells); }));
            const Field field =
                fieldOf(device(), tableScene(file, {setting("spacing", 1.0 / cells), "outside=" + outside,
                                                    "interpolation=" + interpolation}));
            const Vec3d periods = outside == "zero" ? Vec3d{} : Vec3d{-7, 50, 1};
            const auto middleOf = [&](Vec3d cell) { return (cell + Vec3d{0.5, 0.5, 0.5}) / cells + periods; };
            return worstError(field, samplesOf({cells, cells, cells}, middleOf), smooth);
        };
        EXPECT_NEAR(std::log2(errorAt(20, "trilinear") / errorAt(40, "trilinear")), 2, 0.1) << outside;
        EXPECT_NEAR(std::log2(errorAt(20, "tricubic") / errorAt(40, "tricubic")), 4, 0.25) << outside;
    }
}

TEST_P(Interpolating, IsZeroPastTheOuterSamplesAndUniformAlongASideOfOne) {
    const TemporaryFolder folder;
    const std::string file = folder.write("b.npy", npyOf({3, 2, 1}, sloping));
    for (const char* choice : {"storage=fp32", "storage=chunk-bytes", "interpolation=tricubic"}) {
        const Field field =
            fieldOf(device(), tableScene(file, {choice, "spacing=1", "outside=zero", "unit=1 uT"}));
        EXPECT_EQ(field.probe(std::vector<Vec3d>{{-0.01, 0, 0}, {2.01, 0, 0}, {1, 1.01, 0}}),
                  std::vector<Vec3d>(3))
            << choice;
        EXPECT_LT(worstError(field, {{2, 1, -77}, {0.5, 0.5, 1e9}},
                             [](Vec3d x) { return sloping({x.x, x.y, 0}) * 1e-6; }),
                  2e-8)
            << choice;
    }
}

TEST_P(Interpolating, HalvesKeepThreeDigitsOfAFieldThatGrowsThroughItsFile) {
    const TemporaryFolder folder;
    const Int3 nodes{120, 50, 50};
    const auto growing = [](Vec3d x) {
        return Vec3d{1, -2, 3} * (1e-15 * std::pow(10, std::round(x.x) / 20));
    };
    const Field field = fieldOf(
        device(), tableScene(folder.write("b.npy", npyOf(nodes, growing)), {"storage=fp16", "spacing=1"}));
    for (int x = 0; x < nodes.x; ++x) {
        const Vec3d point{static_cast<double>(x), 7, 49};
        ASSERT_LT(worstError(field, {point}, growing), 0x1p-11 * length(growing(point))) << x;
    }
}

TEST_P(Interpolating, AddsToTheOtherPartsAndGivesTheRunItsScales) {
    const TemporaryFolder folder;
    const std::string file = folder.write("b.npy", npyOf({2, 2, 2}, [](Vec3d) { return Vec3d{0, 0, 1e-3}; }));
    const std::vector<std::string> parts{"field.turbulence.modes=8", "field.uniform=[1 mT,0,0]"};
    const Field others = fieldOf(device(), sceneWith(parts));
    const Field all = fieldOf(device(), sceneWith({parts[0], parts[1], "field.table.file=" + file}));
    EXPECT_LT(worstError(all, pointsWithin(9, 20),
                         [&](Vec3d x) { return others.probe(std::vector{x})[0] + Vec3d{0, 0, 1e-3}; }),
              1e-10);

    // With nothing but the table, the default run is 20 orbits.
    Simulation simulation(
        device(), sceneWith({"field.table.file=" + file, "particles.count=1", "particles.source=beam"}));
    runToEnd(simulation);
    EXPECT_NEAR(simulation.scales().first().gyroRadius, 4.743, 1e-3);
    EXPECT_LT(length(particlesOf(simulation)[0].x), 1e-3 * 4.743);
    EXPECT_TRUE(mentions(simulation.scales().warnings.at(0), {"spacing", "1 m apart"}));
}

TEST_P(Interpolating, TheAutomaticStepResolvesAStrongSpotInAWeakField) {
    const TemporaryFolder folder;
    const auto spot = [](Vec3d x) { return Vec3d{0, 0, x == Vec3d{20, 20, 20} ? 1 : 1e-3}; };
    Scene scene = tableScene(folder.write("b.npy", npyOf({40, 40, 40}, spot)), {"spacing=1"});
    scene.particles =
        sceneWith({"particles.count=1", "particles.position=[20,20,20]", "particles.source=beam"}).particles;
    Simulation simulation(device(), scene);
    runToEnd(simulation);
    EXPECT_NEAR(simulation.scales().first().field, 1, 1e-6);
    EXPECT_NEAR(momentsOf(simulation).drift.mean(), 0, 1e-4);
}

TEST(Half, ConvertsEveryValueAsTheCompilerDoes) {
    for (std::uint32_t bits = 0; bits < 0x10000; ++bits) {
        const auto expected = static_cast<float>(std::bit_cast<_Float16>(static_cast<std::uint16_t>(bits)));
        const float found = load(Half{static_cast<std::uint16_t>(bits)});
        ASSERT_TRUE(wordOf(found) == wordOf(expected) || (std::isnan(found) && std::isnan(expected))) << bits;
    }
}

}  // namespace gyro
