#include <fmt/ranges.h>

#include "sim/geometry/mesh.hpp"
#include "sim/io/number_table.hpp"
#include "tests/support/results.hpp"
#include "tests/support/tables.hpp"

namespace gyro {
namespace {

std::vector<double> pointsIn(const std::string& text, Words* warnings = nullptr) {
    const NumberTable table = parseNumberTable(
        text, "points", {{"x", Unit::Metre}, {"y", Unit::Metre}, {"z", Unit::Metre}}, warnings);
    std::vector<double> values;
    for (std::size_t row = 0; row < table.rows(); ++row)
        std::ranges::copy(table.row(row), std::back_inserter(values));
    return values;
}

TEST(Headers, GiveTheirUnits) {
    for (const char* text : {"x (mm),y [cm],z/km\n1000,200,0.003\n", "# z[km] x (mm) y(cm)\n0.003 1000 200\n",
                             "% Length unit: cm\n% x y z\n100 200 300\n"})
        EXPECT_EQ(pointsIn(text), (std::vector<double>{1, 2, 3})) << text;
    EXPECT_TRUE(refuses([] { pointsIn("x (s),y,z\n1,2,3\n"); }, {"column x"}));
}

TEST(Headers, MayGiveLengthsInCapitals) {
    EXPECT_EQ(pointsIn("X [MM],Y [CM],Z [M]\n1000,200,3\n"), (std::vector<double>{1, 2, 3}));
}

TEST(Numbers, WithPointsThatMayGroupThousandsAreRefused) {
    EXPECT_TRUE(refuses([] { pointsIn("x;y;z\n0,5;1.000;2\n"); }, {"points:2", "the point in", "thousands"}));
    EXPECT_EQ(pointsIn("x;y;z\n0.5;1.000;2\n"), (std::vector<double>{0.5, 1, 2}));
}

TEST(Headers, InACommentAreNeverSkipped) {
    for (const char* text : {"# r phi z\n1 2 3\n", "# x_mm y_mm z_mm\n1 2 3\n", "% a b c\n1 2 3\n"})
        EXPECT_TRUE(refuses([&] { pointsIn(text); }, {"the header in line 1", "x,y,z"})) << text;
    EXPECT_EQ(pointsIn("# points for testing\n1 2 3\n").size(), 3U);
}

TEST(Headers, OfColumnNumbersAreTakenWithAWarning) {
    Words warnings;
    EXPECT_EQ(pointsIn("0,1,2\n0,0,5\n", &warnings).size(), 6U);
    EXPECT_EQ(pointsIn("0,1,2\n1.0,2.0,3.0\n", &warnings), (std::vector<double>{1, 2, 3}));
    EXPECT_EQ(warnings.size(), 1U);
}

TEST(QuotedCells, MayHoldLineEnds) {
    EXPECT_EQ(pointsIn("x,y,z,note\n1,2,3,\"a \"\"b\"\"\n9,9,9\"\n4,5,6,5\" probe\n"),
              (std::vector<double>{1, 2, 3, 4, 5, 6}));
}

TEST(Starts, ComeFromARunsParticlesOrAPlainArray) {
    const TemporaryFolder folder;
    const std::unique_ptr<Device> cpu = openDevice(Backend::Cpu);
    const auto startsFrom = [&](const std::string& file) {
        return particlesOf(Simulation(*cpu, sceneWith({"particles.file=" + file})));
    };
    ASSERT_TRUE(
        succeeds(gyrolume({"simulate", "gyration", "--backend", "cpu", "--out", folder.path("run")})));
    const ParticleRow last = rowsIn(folder.path("run/particles.npy")).back();
    EXPECT_EQ(startsFrom(folder.path("run/particles.npy")).back(), last);
    const std::string plain =
        npyHeader("'<f4'", {1, 6}).append(bytesOf(std::vector<float>{1, 2, 3, 4, 5, 6}));
    EXPECT_EQ(startsFrom(folder.write("plain.npy", plain)).at(0).u, (Vec3d{4, 5, 6}));
    EXPECT_TRUE(mentions(fieldOf(*cpu, sceneWith({"field.turbulence.file=" +
                                                  folder.write("none.csv", "kx,ky,kz,bx,by,bz,phase\n")}))
                             .warnings()
                             .at(0),
                         {"no rows"}));
}

/// B = (x, 2y, 3z + 1) tesla with x, y, z in metres, on 2 × 3 × 2 nodes 1 m apart, in the given units and
/// with y running fastest.
std::string rowsOfMap(double metre, double tesla, const char* separator) {
    std::string text;
    for (int i = 0; i < 12; ++i) {
        const int x = i / 3 % 2;
        const int y = i % 3;
        const int z = 1 - i / 6;
        text += fmt::format("{}\n", fmt::join(std::array{x * metre, y * metre, z * metre, x * tesla,
                                                         2 * y * tesla, (3 * z + 1) * tesla},
                                              separator));
    }
    return text;
}

Vec3d fieldOfMap(const std::string& name, const std::string& text, const Words& settings = {}) {
    const TemporaryFolder folder;
    const std::unique_ptr<Device> cpu = openDevice(Backend::Cpu);
    return fieldOf(*cpu, tableScene(folder.write(name, text), settings))
        .probe(std::vector<Vec3d>{{0.5, 0.25, 0.75}})
        .at(0);
}

TEST(FieldMaps, AsRowsAreReadAsEachSolverWritesThem) {
    for (const auto& [name, text] : std::vector<std::pair<std::string, std::string>>{
             {"plain.txt", rowsOfMap(1, 1, " ")},
             {"sheet.csv",
              "\xEF\xBB\xBFX [cm];Y [cm];Z [cm];Bx [G];By [G];Bz [G]\r\n" + rowsOfMap(100, 1e4, ";")},
             {"comsol.txt",
              "% Model: coil.mph\n% Length unit: mm\n% x   y   z   mf.Bx (mT)   mf.By (mT)   mf.Bz (mT)\n" +
                  rowsOfMap(1e3, 1e3, "  ")},
             {"opera.table",
              " 2 3 2 2\n 1 X [CM]\n 2 Y [CM]\n 3 Z [CM]\n 4 BX [GAUSS]\n 5 BY [GAUSS]\n 6 BZ [GAUSS]\n 0\n" +
                  rowsOfMap(100, 1e4, " ")},
             {"g4bl.dat",
              "param normB=1\ngrid X0=0 Y0=0 Z0=0 nX=2 nY=3 nZ=2 dX=1000 dY=1000 dZ=1000\ndata\n" +
                  rowsOfMap(1e3, 1, ",")}}) {
        for (const Words& settings : {Words{}, Words{"cells=[2,3,2]"}})
            EXPECT_LT(length(fieldOfMap(name, text, settings) - Vec3d{0.5, 0.5, 3.25}), 1e-6) << name;
    }
    EXPECT_TRUE(refuses([] { fieldOfMap("holes.txt", rowsOfMap(1, 1, " ").substr(12)); },
                        {"11 rows do not fill a grid"}));
    EXPECT_TRUE(refuses([] { fieldOfMap("uneven.txt", "0 0 0 1 1 1\n1 0 0 1 1 1\n3 0 0 1 1 1\n"); },
                        {"evenly spaced"}));
}

TEST(VtkFiles, MayHoldBTwiceOrAsThreeScalars) {
    const std::string legacy =
        "# vtk DataFile Version 3.0\nt\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 2 1 1\nPOINT_DATA 2\n";
    const std::string scalars =
        "VECTORS v float\n9 9 9 9 9 9\nSCALARS Bz float\nLOOKUP_TABLE default\n3 3\nSCALARS B_x "
        "float\nLOOKUP_TABLE default\n0 2\n"
        "SCALARS By float\nLOOKUP_TABLE default\n2 2\n";
    const std::string twice =
        "SCALARS B float 3\nLOOKUP_TABLE default\n0 2 3 2 2 3\nVECTORS B float\n0 2 3 2 2 3\n";
    const std::string xml =
        R"(<VTKFile type="ImageData"><ImageData WholeExtent="0 1 0 0 0 0"><Piece><PointData>
        <DataArray Name="B3" format="ascii">3 3</DataArray><DataArray Name="B1" format="ascii">0 2</DataArray>
        <DataArray Name="B2" format="ascii">2 2</DataArray></PointData></Piece></ImageData></VTKFile>)";
    for (const std::string& text : {legacy + scalars, legacy + twice, xml}) {
        for (const Words& settings : {Words{}, Words{"array=B"}})
            EXPECT_EQ(fieldOfMap("field", text, settings), (Vec3d{1, 2, 3})) << text;
    }
}

TEST(StlFiles, MayEndTheirBlocksInTwoWords) {
    const TemporaryFolder folder;
    const std::string text =
        "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nend loop\nend "
        "facet\nEND SOLID a\n";
    EXPECT_EQ(readMesh(folder.write("a.stl", text)).triangles.size(), 1U);
}

}  // namespace

}  // namespace gyro
