#include <cstring>

#include "sim/base/text.hpp"
#include "sim/io/files.hpp"
#include "tests/support/flowing.hpp"
#include "tests/support/results.hpp"

namespace gyro {
namespace {

constexpr std::string_view kCubeObj =
    "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nv 0 0 2\nv 2 0 2\nv 2 2 2\nv 0 2 2\n"
    "f 1 2 3 4\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8";

/// A ball of diameter 2 whose triangles are wound both ways, less the first `missing` of them.
std::vector<Triangle> ball(std::size_t missing) {
    constexpr int kRings = 24;
    const auto at = [](int ring, int step) {
        const double across = ring % kRings == 0 ? 0 : std::sin(kPi * ring / kRings);
        const double around = kPi * (step % (2 * kRings)) / kRings;
        return Vec3d{across * std::cos(around), across * std::sin(around), std::cos(kPi * ring / kRings)};
    };
    std::vector<Triangle> triangles;
    for (int i = 0; i < 2 * kRings * kRings; ++i) {
        const int ring = (i / (2 * kRings) + 9) % kRings;
        triangles.push_back({at(ring, i), at(ring + 1, i), at(ring + 1, i + 1)});
        triangles.push_back({at(ring, i), at(ring, i + 1), at(ring + 1, i + 1)});
    }
    return {triangles.begin() + static_cast<std::ptrdiff_t>(missing), triangles.end()};
}

std::string textStl(const std::vector<Triangle>& triangles) {
    std::string text = "solid bäll\r\n";
    for (const Triangle& triangle : triangles) {
        text += "facet normal 0 0 0\r\nouter loop\r\n";
        for (const Vec3d v : triangle) text += fmt::format("vertex {:.7f} {:.7f} {:.7f}\r\n", v.x, v.y, v.z);
        text += "endloop\r\nendfacet\r\n";
    }
    return text + "endsolid";
}

/// Its header begins as a text file's does, and a line end trails it.
std::string binaryStl(const std::vector<Triangle>& triangles) {
    std::string bytes = "solid" + std::string(75, ' ') +
                        std::string(bytesOf(std::vector{static_cast<std::uint32_t>(triangles.size())}));
    for (const Triangle& t : triangles)
        bytes
            .append(bytesOf(
                std::vector{Vec3f{}, vecCast<float>(t[0]), vecCast<float>(t[1]), vecCast<float>(t[2])}))
            .append(2, '\0');
    return bytes + "\n";
}

std::shared_ptr<const Obstacle> obstacleOf(const std::string& key, std::vector<std::string> more = {}) {
    more.insert(more.begin(), {"flow.cells=128", "flow.obstacle.size=0.75", "flow.obstacle." + key});
    return Obstacle::of(sceneWith(more).flowInputs(), nullptr);
}

Voxels voxelsOf(const Obstacle& obstacle) {
    return obstacle.voxelsAt(obstacle.untied(inCellsOf({{}, 1.0 / 128, {}, {}}, obstacle.solid)),
                             {128, 128, 128});
}

/// The means of the last `span` of a flow's duration.
FlowSample meansOf(Device& device, const Words& settings, double span) {
    Flow flow = flowOf(device, sceneWith(settings));
    constexpr int kSamples = 20;
    FlowSample means;
    for (int left = kSamples - 1; left >= 0; --left) {
        flow.advanceTo(flow.setup().steps - std::llround(span * left / kSamples / flow.setup().stepTime));
        means.cd += flow.observe().cd / kSamples;
        means.cl += flow.observe().cl / kSamples;
        means.torque += flow.observe().torque / kSamples;
    }
    return means;
}

}  // namespace

TEST(Obstacles, ACubeOnTheCellsFacesFillsExactlyItsCells) {
    const TemporaryFolder folder;
    for (const std::string& key : {std::string("shape=box"), "file=" + folder.write("cube.OBJ", kCubeObj)}) {
        EXPECT_EQ(voxelsOf(*obstacleOf(key)).count(), 96 * 96 * 96) << key;
        EXPECT_EQ(voxelsOf(*obstacleOf(key, {"flow.obstacle.rotation=[90 deg,0,180 deg]"})).count(),
                  96 * 96 * 96)
            << key;
        EXPECT_EQ(voxelsOf(*obstacleOf(key, {"flow.obstacle.center=[0,0.5,0.5]"})).count(), 48 * 96 * 96)
            << key;
        EXPECT_EQ(obstacleOf(key)->frontalArea, 0.75 * 0.75);
        EXPECT_TRUE(obstacleOf(key)->warnings.empty());
    }
}

TEST(Obstacles, AMeshWhoseFacesAreAllDoubledIsTheSameSolid) {
    const TemporaryFolder folder;
    std::vector<Triangle> doubled = ball(0);
    for (const auto& [a, b, c] : ball(0)) doubled.push_back({c, b, a});
    EXPECT_EQ(voxelsOf(*obstacleOf("file=" + folder.write("two.stl", binaryStl(doubled)))).mask,
              voxelsOf(*obstacleOf("file=" + folder.write("one.stl", binaryStl(ball(0))))).mask);
}

TEST(Obstacles, ACoarseGridAndANarrowTunnelGetWarnings) {
    EXPECT_TRUE(
        mentions(obstacleOf("size=1", {"flow.case=tunnel", "flow.reynolds=1000", "flow.cells=[96,60,60]"})
                     ->warnings.at(0),
                 {"too coarse", "12 cells", "29"}));
    EXPECT_TRUE(mentions(obstacleOf("size=2", {"flow.case=tunnel", "flow.reynolds=100"})->warnings.at(0),
                         {"too narrow", "13%"}));
}

TEST(Obstacles, ABallFillsItsVolumeInEveryFormAndAHoleLeavesNoStreak) {
    const TemporaryFolder folder;
    const double volume = kPi / 6 * 96 * 96 * 96;
    EXPECT_NEAR(static_cast<double>(voxelsOf(*obstacleOf("shape=sphere")).count()) / volume, 1, 0.002);
    EXPECT_NEAR(static_cast<double>(voxelsOf(*obstacleOf("shape=cylinder")).count()) / volume, 1.5, 0.01);
    const auto whole = obstacleOf("file=" + folder.write("ball.stl", binaryStl(ball(0))));
    EXPECT_NEAR(static_cast<double>(voxelsOf(*whole).count()) / volume, 1, 0.01);
    EXPECT_TRUE(whole->warnings.empty());

    const auto holed = obstacleOf("file=" + folder.write("holed.stl", textStl(ball(6))));
    EXPECT_TRUE(mentions(holed->warnings.at(0), {"holed.stl", "8 open edges"}));
    const Voxels voxels = voxelsOf(*holed);
    traverse(voxels.size, {}, {1, 1, 1}, [&](Int3 cell) {
        const double depth = 48 - length(vecCast<double>(voxels.low + cell) - Vec3d{63.5, 63.5, 63.5});
        if (std::fabs(depth) > 2) {
            ASSERT_EQ(voxels.mask[voxels.indexOf(cell)], depth > 0 ? 1 : 0);
        }
    });
}

TEST(Obstacles, OneThatAPeriodicFaceCutsGetsAWarningAndASpheresTurnChangesNothing) {
    EXPECT_TRUE(
        mentions(obstacleOf("center=[0,0.5,0.5]", {"flow.case=box"})->warnings.at(0), {"periodic face"}));
    EXPECT_EQ(obstacleOf("rotation=[0.5,0,0]", {"flow.cells=[32,32,1]"})->frontalArea, 0.75 / 32);
}

TEST(Obstacles, ABrokenMeshIsRefusedWithTheCause) {
    const TemporaryFolder folder;
    const auto reading = [&](const char* name, const std::string& bytes) {
        return [file = folder.write(name, bytes)] { readMesh(file); };
    };
    EXPECT_TRUE(refuses(reading("a.stl", binaryStl(ball(0)).substr(0, 5000)), {"a.stl", "cut short"}));
    EXPECT_TRUE(refuses(reading("b.stl", textStl(ball(0)).substr(0, 5000)), {"cut short"}));
    EXPECT_TRUE(refuses(reading("c.stl", ""), {"no triangles"}));
    EXPECT_TRUE(refuses(reading("d.stl", binaryStl({{Vec3d{NAN, 0, 0}, {1, 0, 0}, {0, 1, 0}}})), {"finite"}));
    EXPECT_TRUE(
        refuses(reading("e.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n"), {"e.obj", "cannot be read"}));
    EXPECT_TRUE(refuses(reading("f.ply", "ply"), {".stl or .obj"}));
}

GYRO_SUITE_ON_EACH_BACKEND(ThinPlates);

TEST_P(ThinPlates, BlockTheFlowAtAnyTilt) {
    const TemporaryFolder folder;
    const std::string sheet =
        "flow.obstacle.file=" + folder.write("sheet.obj", "v 0 0 0\nv 0 1 0\nv 0 1 1\nv 0 0 1\nf 1 2 3 4");
    const std::vector<std::string> plate{"flow.obstacle.shape=box", "flow.obstacle.proportions=[1e-4,1,1]"};
    for (const char* tilt : {"flow.obstacle.rotation=[0,0,0]", "flow.obstacle.rotation=[0,20 deg,40 deg]"}) {
        for (std::vector<std::string> settings : {std::vector{sheet}, plate}) {
            settings.insert(settings.end(),
                            {tilt, "flow.obstacle.size=2", "flow.case=box", "flow.cells=[32,12,12]",
                             "flow.force=[1,0,0]", "flow.reynolds=20",
                             "flow.boundaries=periodic,periodic,wall,wall,wall,wall", "flow.duration=4"});
            // With no plate it would reach 0.2.
            Flow flow = finishedFlow(device(), settings);
            EXPECT_LT(flow.observe().maxSpeed, 0.002) << tilt << " " << settings[0];
            const Cells cells(flow);
            Tally through;
            for (int i = 0; i < 144; ++i) through.add(cells.at(0, i % 12, i / 12).x);
            EXPECT_NEAR(through.mean(), 0, 2e-5) << tilt << " " << settings[0];
        }
    }
}

GYRO_SUITE_ON_EACH_BACKEND(Forces);

TEST_P(Forces, ASphereHasOneDragAsAShapeAsAMeshAndWhenTowed) {
    const TemporaryFolder folder;
    const Words box{"flow.case=box",
                    "flow.cells=[64,32,32]",
                    "flow.reynolds=200",
                    "flow.obstacle.size=0.15",
                    "flow.duration=0.6",
                    "flow.courant=0.06",
                    "flow.obstacle.center=[0.3,0.25,0.25]"};
    const Words stream = box + Words{"flow.boundaries=inflow,outflow,periodic,periodic,periodic,periodic"};
    const double fixed = meansOf(device(), stream, 0.1).cd;
    EXPECT_NEAR(
        meansOf(device(),
                stream + Words{"flow.obstacle.file=" + folder.write("ball.stl", binaryStl(ball(0)))}, 0.1)
                .cd /
            fixed,
        1, 0.02);
    const Words towed{"flow.obstacle.velocity=[-1,0,0]", "flow.obstacle.center=[0.7,0.25,0.25]",
                      "flow.boundaries=wall,wall,periodic,periodic,periodic,periodic"};
    EXPECT_NEAR(meansOf(device(), box + towed, 0.1).cd / fixed, 1, 0.05);
}

TEST_P(Forces, ASlowlySpinningSphereHasStokessTorque) {
    const FlowSample means = meansOf(
        device(),
        {"flow.case=box", "flow.cells=40", "flow.boundaries=wall,wall,wall,wall,wall,wall", "flow.reynolds=5",
         "flow.obstacle.size=0.3", "flow.obstacle.spin=[0,1,0]", "flow.duration=0.8"},
        0.01);
    // The walls add about 2%.
    EXPECT_NEAR(means.torque.y / (-8 * kPi / 5 * std::pow(0.15, 3)), 1, 0.05);
    EXPECT_NEAR(means.torque.x, 0, 1e-5);
}

// Kouser et al. (2021) have 0.247 and 0.130 at 5°.
TEST_P(Forces, AWingsLiftIsAsPublishedAndSmoothInItsAngle) {
    std::vector<FlowSample> polar;
    for (const int angle : {4, 5, 6})
        polar.push_back(
            meansOf(device(),
                    {"flow.case=tunnel", "flow.cells=[256,224,1]", "flow.reynolds=1000", "flow.duration=7",
                     "flow.courant=0.1", "flow.obstacle.shape=naca", "flow.obstacle.size=0.714",
                     fmt::format("flow.obstacle.rotation=[0,0,-{} deg]", angle)},
                    1));
    EXPECT_NEAR(polar[1].cl / 0.247, 1, 0.1);
    EXPECT_NEAR(polar[1].cd / 0.130, 1, 0.1);
    EXPECT_NEAR(polar[0].cl - 2 * polar[1].cl + polar[2].cl, 0, 0.02);
}

TEST_P(Forces, AWingsLiftRisesWithoutRinging) {
    Simulation simulation(device(),
                          sceneWith({"flow.case=tunnel", "flow.cells=[160,80,1]", "flow.reynolds=300",
                                     "flow.obstacle.shape=naca", "flow.obstacle.rotation=[0,0,-6 deg]"}));
    Flow& flow = *flowOf(simulation);
    std::vector<double> lift;
    for (int tenths = 1; tenths <= 50; ++tenths) {
        flow.advanceTo(std::llround(0.1 * tenths / flow.setup().stepTime));
        lift.push_back(flow.observe().cl);
    }
    EXPECT_GT(lift.back(), 0.2);
    for (std::size_t i = 2; i < lift.size(); ++i)
        EXPECT_NEAR(lift[i] - 2 * lift[i - 1] + lift[i - 2], 0, 0.02) << i;
}

TEST_P(Forces, AreSmoothAsTheGapToASlidingFloorClosesAndDoNotRingAtTheStart) {
    for (const char* shape : {"flow.obstacle.shape=cylinder", "flow.obstacle.shape=box"}) {
        const auto dragAt = [&](double gap) {
            return meansOf(
                       device(),
                       {"flow.case=tunnel", "flow.cells=[80,40,1]", "flow.reynolds=20", "flow.duration=12",
                        shape, fmt::format("flow.obstacle.center=[3,{},0]", 0.5 + gap / 8)},
                       1)
                .cd;
        };
        const double open = dragAt(1.2);
        EXPECT_NEAR(dragAt(0.55) / open, 1, 0.1) << shape;
        // In Stokes flow, a cylinder's drag coefficient would rise by 1.6 between these gaps.
        EXPECT_NEAR(dragAt(0.3) - open, 0.8, 1.3) << shape;
    }
    Flow flow = flowOf(device(), sceneWith({"flow.case=tunnel", "flow.cells=[64,32,32]", "flow.reynolds=100",
                                            "flow.obstacle.size=1.4"}));
    Tally drag;
    for (int tenths = 30; tenths < 60; ++tenths) {
        flow.advanceTo(std::llround(0.1 * tenths / flow.setup().stepTime));
        drag.add(flow.observe().cd);
    }
    EXPECT_LT(drag.max - drag.min, 0.05 * drag.mean());
}

TEST_P(Forces, AnObstacleThatIsDraggedGlidesAndTakesTheFluidAlong) {
    Scene scene = sceneWith({"flow.case=box", "flow.cells=[48,48,1]", "flow.obstacle.center=[0.3,0.5,0]"});
    Simulation simulation(device(), scene);
    Flow& flow = *flowOf(simulation);
    flow.advanceTo(500);
    scene.obstacle.center = Vec3d{0.6, 0.5, 0};
    EXPECT_FALSE(simulation.apply(scene));
    flow.advanceTo(644);
    EXPECT_NEAR(flow.obstaclePose().center.x, 0.45, 0.01);
    EXPECT_NEAR(Cells(flow).at(28, 24).x, 1, 0.25) << "Just ahead of it.";
    flow.advanceTo(900);
    EXPECT_NEAR(flow.obstaclePose().center.x, 0.6, 1e-12);
}

}  // namespace gyro
