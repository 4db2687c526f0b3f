#include "sim/field/field_lines.hpp"
#include "tests/support/support.hpp"

namespace gyro {
namespace {

/// The rms of the divergence over the rms of its three terms, by central differences of `step`.
double relativeDivergence(const Field& field, const std::vector<Vec3d>& points, double step) {
    std::vector<double> divergence(points.size());
    double terms = 0;
    for (int axis = 0; axis < 3; ++axis) {
        std::vector<Vec3d> ahead = points;
        std::vector<Vec3d> behind = points;
        for (Vec3d& point : ahead) point[axis] += step;
        for (Vec3d& point : behind) point[axis] -= step;
        ahead = field.probe(ahead);
        behind = field.probe(behind);
        for (std::size_t i = 0; i < points.size(); ++i) {
            divergence[i] += ahead[i][axis] - behind[i][axis];
            terms += square(ahead[i][axis] - behind[i][axis]);
        }
    }
    double squares = 0;
    for (const double value : divergence) squares += value * value;
    return std::sqrt(squares / terms);
}

}  // namespace

GYRO_SUITE_ON_EACH_BACKEND(MagneticField);

TEST_P(MagneticField, HasItsRmsEquallyInEveryDirection) {
    const Field field = fieldOf(device(), sceneWith({"field.turbulence.rms=2 mT"}));
    std::array<Tally, 3> components;
    Tally mixed;
    for (const Vec3d b : field.probe(pointsWithin(1e5, 20'000))) {
        for (int axis = 0; Tally& component : components) component.add(b[axis++] / 2e-3);
        mixed.add(b.x * b.y / 4e-6);
    }
    EXPECT_NEAR(length({components[0].deviation(), components[1].deviation(), components[2].deviation()}), 1,
                0.01);
    for (const Tally& component : components) {
        EXPECT_NEAR(component.mean(), 0, 4 * component.error());
        EXPECT_NEAR(square(component.deviation()), 1.0 / 3, 0.025);
    }
    EXPECT_NEAR(mixed.mean(), 0, 0.015);
}

TEST_P(MagneticField, ItsIncrementsGrowAsKolmogorovsTwoThirdsLaw) {
    const Field field =
        fieldOf(device(), sceneWith({"field.turbulence.modes=4096", "field.turbulence.longest=1e4",
                                     "field.turbulence.shortest=1e-6"}));
    const std::vector<Vec3d> points = pointsWithin(1e6, 8000);
    const std::vector<Vec3d> here = field.probe(points);
    const auto increments = [&](double distance) {
        std::vector<Vec3d> moved = points;
        for (Vec3d& point : moved) point += unit(point) * distance;
        double squares = 0;
        for (std::size_t i = 0; const Vec3d b : field.probe(moved)) squares += square(length(b - here[i++]));
        return squares;
    };
    EXPECT_NEAR(std::log(increments(10) / increments(0.01)) / std::log(1000), 2.0 / 3, 0.01);
}

TEST_P(MagneticField, HasNoDivergence) {
    const Field waves =
        fieldOf(device(), sceneWith({"field.turbulence.modes=500", "field.turbulence.shortest=1"}));
    EXPECT_LT(relativeDivergence(waves, pointsWithin(1e4, 300), 0.005), 1e-3);
    const Field dipole = fieldOf(device(), sceneWith({"field.dipole.radius=0.01", "field.dipole.axis=[1,2,3]",
                                                      "field.dipole.center=[2,0,0]"}));
    EXPECT_LT(relativeDivergence(dipole, pointsWithin(1, 300), 1e-5), 1e-8);
    const Field mirror = fieldOf(device(), sceneWith({"field.mirror.axis=[1,2,3]"}));
    EXPECT_LT(relativeDivergence(mirror, pointsWithin(1.5, 300), 1e-5), 1e-8);
}

TEST_P(MagneticField, ItsPartsHaveTheirStatedStrengthsAndAddUp) {
    const auto at = [&](const std::vector<std::string>& settings, Vec3d x) {
        return fieldOf(device(), sceneWith(settings)).probe({&x, 1}).front();
    };
    EXPECT_EQ(at({}, {1, 2, 3}), Vec3d{});
    EXPECT_EQ(at({"field.turbulence.rms=0"}, {1, 2, 3}), Vec3d{});
    EXPECT_DOUBLE_EQ(at({"field.dipole.radius=1", "field.dipole.strength=8"}, {2, 0, 0}).z, 1);
    EXPECT_DOUBLE_EQ(at({"field.dipole.radius=1", "field.dipole.strength=8"}, {0, 0, 2}).z, -2);
    EXPECT_DOUBLE_EQ(at({"field.mirror.strength=2", "field.mirror.ratio=3"}, {0, 0, -1}).z, 6);
    const Vec3d waves = at({"field.turbulence.modes=9"}, {});
    EXPECT_EQ(at({"field.turbulence.modes=9", "field.uniform=[1,0,0]", "field.mirror.strength=2"}, {}),
              (waves + Vec3d{1, 0, 2}));
}

TEST_P(MagneticField, ADipolesLineKeepsItsShell) {
    const Field field = fieldOf(device(), sceneWith({"field.dipole.radius=0.1"}));
    const Polyline vertices =
        FieldLineTracer(device(), false).trace(field, 0, std::vector<Vec3d>{{4, 0, 0}}, 4).front();
    for (const Vec3d x : vertices)
        ASSERT_NEAR(std::pow(length(x), 3) / square(x.x), 4, 0.01);  // r = L cos²(latitude)
    EXPECT_LT(vertices.front().z, -1);
    EXPECT_GT(vertices.back().z, 1);
}

TEST_P(MagneticField, LinesAreAsDenseAsTheFieldIsStrong) {
    const Field field =
        fieldOf(device(), sceneFrom("field.part = [{ type = 'formula', bz = '1 + 3 * (x > 0)' }]"));
    const std::vector<Vec3d> seeds =
        FieldLineTracer(device(), false).chooseSeeds(field, 0, pointsWithin(1, 4000), 100, 2);
    ASSERT_EQ(seeds.size(), 100U);
    EXPECT_NEAR(static_cast<double>(std::ranges::count_if(seeds, [](Vec3d x) { return x.x > 0; })), 80, 5);
}

TEST_P(MagneticField, ALineAroundAWireClosesAfterOneTurn) {
    const Field field =
        fieldOf(device(), sceneFrom("field.part = [{ type = 'wire', points = [[0,0,-9], [0,0,9]] }]"));
    for (const double reach : {4.0, 10.0}) {
        const Polyline line =
            FieldLineTracer(device(), false).trace(field, 0, std::vector<Vec3d>{{1, 0, 0}}, reach).front();
        double path = 0;
        for (std::size_t i = 1; i < line.size(); ++i) path += length(line[i] - line[i - 1]);
        EXPECT_NEAR(path, kTwoPi, 0.02);
        EXPECT_EQ(line.front(), line.back());
        EXPECT_GT(cross(line[0], line[1]).z, 0);
    }
}

TEST_P(MagneticField, ThePotentialFallsAlongE) {
    const Field field = fieldOf(device(), sceneFrom(R"toml(field.electric = [30, 0, 0]
        field.part = [{ type = "charge", charge = 1e-9, center = [0, 1, 0], scale = "2 * t" }]
        field.electrodes = { size = 4, cells = 32 }
        region = [{ shape = "sphere", radius = 0.4, voltage = 100, scale = "cos(t)" }])toml"));
    const Vec3d x{0.7, 0.45, 0.2};
    const Vec3d step{1e-3, 2e-3, 0};
    const std::vector<double> ends = field.potentialsAt(std::vector<Vec3d>{x - step, x + step}, 1.2);
    EXPECT_NEAR((ends[0] - ends[1]) / dot(field.probeBoth(std::vector<Vec3d>{x}, 1.2)[0].electric, step * 2),
                1, 1e-3);
}

}  // namespace gyro
