#include <cstring>

#include "sim/base/text.hpp"
#include "sim/io/files.hpp"
#include "tests/support/flowing.hpp"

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

}  // namespace

TEST(Obstacles, ACubeOnTheCellsFacesFillsExactlyItsCells) {
    const TemporaryFolder folder;
    for (const std::string& key : {std::string("shape=box"), "file=" + folder.write("cube.OBJ", kCubeObj)}) {
        EXPECT_EQ(obstacleOf(key)->solidCells, 96 * 96 * 96) << key;
        EXPECT_EQ(obstacleOf(key, {"flow.obstacle.rotation=[90 deg,0,180 deg]"})->solidCells, 96 * 96 * 96)
            << key;
        EXPECT_EQ(obstacleOf(key, {"flow.obstacle.center=[0,0.5,0.5]"})->solidCells, 48 * 96 * 96) << key;
        EXPECT_EQ(obstacleOf(key)->frontalArea, 0.75 * 0.75);
        EXPECT_TRUE(obstacleOf(key)->warnings.empty());
    }
}

TEST(Obstacles, AFlatMeshKeepsItsThicknessToTheNearestCell) {
    const TemporaryFolder folder;
    const std::string slab = replaceAll(kCubeObj, " 2\nv", " 0.2333\nv");
    const std::string file = folder.write("slab.obj", replaceAll(slab, "v 0 2 2\n", "v 0 2 0.2333\n"));
    EXPECT_EQ(obstacleOf("file=" + file)->solidCells, 96 * 96 * 11);
}

TEST(Obstacles, ABallFillsItsVolumeInEveryFormAndAHoleLeavesNoStreak) {
    const TemporaryFolder folder;
    const double volume = kPi / 6 * 96 * 96 * 96;
    EXPECT_NEAR(static_cast<double>(obstacleOf("shape=sphere")->solidCells) / volume, 1, 0.002);
    EXPECT_NEAR(static_cast<double>(obstacleOf("shape=cylinder")->solidCells) / volume, 1.5, 0.01);
    const auto whole = obstacleOf("file=" + folder.write("ball.stl", binaryStl(ball(0))));
    EXPECT_NEAR(static_cast<double>(whole->solidCells) / volume, 1, 0.01);
    EXPECT_TRUE(whole->warnings.empty());

    const auto holed = obstacleOf("file=" + folder.write("holed.stl", textStl(ball(6))));
    EXPECT_TRUE(mentions(holed->warnings.at(0), {"holed.stl", "8 open edges"}));
    const Voxels& voxels = holed->voxels;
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
            EXPECT_LT(finishedFlow(device(), settings).observe().maxSpeed, 0.002)
                << tilt << " " << settings[0];
        }
    }
}

}  // namespace gyro
