#include "sim/field/turbulence/turbulence.hpp"

#include "sim/field/turbulence/lattice.hpp"
#include "sim/field/turbulence/spectrum.hpp"
#include "tests/support/support.hpp"

namespace gyro {
namespace {

/// The least-squares slope of log y against log x.
double logSlope(std::span<const double> x, std::span<const double> y) {
    Tally logX;
    for (const double value : x) logX.add(std::log(value));
    double products = 0;
    for (std::size_t i = 0; i < x.size(); ++i) products += (std::log(x[i]) - logX.mean()) * std::log(y[i]);
    return products / (square(logX.deviation()) * (logX.count - 1));
}

std::vector<Mode> modesWith(const std::vector<std::string>& settings) {
    return modesOf(sceneWith(settings)).used;
}

}  // namespace

TEST(DrawnModes, AreTransverseLogSpacedAndHoldTheRms) {
    const std::vector<Mode> modes = modesWith({"field.turbulence.modes=14336", "field.turbulence.rms=5 uG"});
    ASSERT_EQ(modes.size(), 14'336U);
    EXPECT_NEAR(statisticsOf(modes).rms / 5e-10, 1, 1e-13);
    EXPECT_LT(statisticsOf(modes).worstObliquity, 1e-14);
    for (std::size_t i = 0; i < modes.size(); ++i) {
        ASSERT_NEAR(length(modes[i].k) / (kTwoPi / 100 * std::pow(1e4, static_cast<double>(i) / 14'335)), 1,
                    (1 + std::sqrt(3)) / 4096);
        ASSERT_TRUE(asLatticeVector(modes[i].k));
    }
}

TEST(DrawnModes, FollowTheSpectralIndex) {
    for (const double index : {5.0 / 3, 1.5, 1.0, -1.0}) {
        const Curve spectrum = energySpectrum(modesWith({setting("field.turbulence.index", index)}), 32);
        EXPECT_NEAR(logSlope(spectrum.x, spectrum.y), index, 0.002);
    }
}

TEST(DrawnModes, HaveTheCorrelationLengthOfTheContinuousSpectrum) {
    const double s = 5.0 / 3;
    const double expected = 100.0 / 2 * (s - 1) / s * (1 - std::pow(1e-4, s)) / (1 - std::pow(1e-4, s - 1));
    EXPECT_NEAR(statisticsOf(modesWith({"field.turbulence.modes=14336"})).correlationLength / expected, 1,
                1e-3);
}

TEST(DrawnModes, TurnOverAtTheBendOverScale) {
    for (const auto& [geometry, rise] : {std::pair{"slab", 0}, {"2d", 1}, {"isotropic", 2}}) {
        const Curve spectrum = energySpectrum(
            modesWith({fmt::format("field.turbulence.geometry={}", geometry), "field.turbulence.bend_over=1",
                       "field.turbulence.longest=1e4", "field.turbulence.shortest=1e-4"}),
            32);
        EXPECT_NEAR(logSlope(std::span(spectrum.x).first(6), std::span(spectrum.y).first(6)), -rise, 0.02)
            << geometry;
        EXPECT_NEAR(logSlope(std::span(spectrum.x).last(6), std::span(spectrum.y).last(6)), 5.0 / 3, 0.02)
            << geometry;
    }
}

TEST(DrawnModes, CompositeTurbulenceLiesAlongAndAcrossTheMeanField) {
    const Vec3d axis = unit({1, 2, 2});
    double slab = 0;
    for (const Mode& mode : modesWith(
             {"field.uniform=[1,2,2]", "field.turbulence.geometry=composite", "field.turbulence.rms=1"})) {
        const double along = std::fabs(dot(unit(mode.k), axis));
        ASSERT_NEAR(along, std::round(along), 1e-3);
        ASSERT_NEAR(dot(unit(mode.b), axis), 0, 1e-3);
        if (along > 0.5) slab += dot(mode.b, mode.b) / 2;
    }
    EXPECT_NEAR(slab, 0.2, 1e-12);
}

TEST(DrawnModes, GrowIsotropicAsTheRootOfTheirNumber) {
    const Curve curve = anisotropyAgainstModes({}, 1, {0, 0, 1});
    EXPECT_NEAR(curve.y.front(), 1, 1e-12);
    EXPECT_NEAR(logSlope(std::span(curve.x).subspan(2), std::span(curve.y).subspan(2)), -0.5, 0.05);
}

TEST(ModeEdits, MuteSoloDeleteAndAdd) {
    Scene scene = sceneWith({"field.turbulence.modes=5"});
    const std::vector<Mode> drawn = modesOf(scene).used;
    scene.field.turbulence.edits = {{1, ModeState::Muted, {}, {}, {}},
                                    {3, ModeState::Deleted, {}, {}, {}},
                                    {9, ModeState::Solo, {}, {}, {}}};
    EXPECT_EQ(modesOf(scene).used, (std::vector{drawn[0], drawn[2], drawn[4]}));
    EXPECT_EQ(modesOf(scene).rows.size(), 4U);
    EXPECT_EQ(modesOf(scene).strayEdits, 1);

    scene.field.turbulence.edits = {{std::nullopt, ModeState::Solo, Vec3d{0, 0, kTwoPi}, Vec3d{1, 0, 0}, 0.5},
                                    {2, ModeState::Solo, {}, {}, {}}};
    EXPECT_EQ(modesOf(scene).used, (std::vector{Mode{{0, 0, kTwoPi}, {1, 0, 0}, 0.5}, drawn[2]}));
}

TEST(ModeEdits, AnEditedModeIsRoundedAndStaysTransverse) {
    for (const Vec3d b : {Vec3d{1, 1, 0}, Vec3d{0.3, 0.4, 1.2}}) {
        Scene scene = sceneWith({"field.turbulence.modes=1"});
        scene.field.turbulence.edits = {{0, ModeState::On, Vec3d{0.3, 0.4, 1.2}, b, {}}};
        const Mode mode = modesOf(scene).used.front();
        EXPECT_TRUE(asLatticeVector(mode.k));
        EXPECT_LT(length(mode.k - Vec3d{0.3, 0.4, 1.2}), 1e-3);
        EXPECT_NEAR(dot(mode.k, mode.b), 0, 1e-11);
        EXPECT_NEAR(length(mode.b), length(b), 1e-14);
    }
}

TEST(ImportedModes, AreNeverAltered) {
    const TemporaryFolder folder;
    const std::vector<Mode> modes{{{0.1, 0.2, 1.0 / 3}, {1e-9, 2e-9, 3e-9}, 7.25}, {{}, {1, 0, 0}, 0}};
    writeModes(folder.path("modes.csv"), modes);
    EXPECT_EQ(modesWith({"field.turbulence.file=" + folder.path("modes.csv")}), modes);
}

}  // namespace gyro
