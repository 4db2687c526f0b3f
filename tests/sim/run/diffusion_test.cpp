#include "sim/run/sweep.hpp"
#include "tests/support/support.hpp"

namespace gyro {

TEST(DiffusionSlope, IgnoresAnOffsetAndTheRunsFirstHalf) {
    std::vector<DiffusionRow> rows;
    for (int step = 1; step <= 20; ++step) {
        const double t = step;
        const auto row = [&](double d) { return (2 * d * t - 5) / (2 * t); };
        rows.push_back({{t, {}, {}, t < 10 ? 99 : row(7), row(1)}, {}});
    }
    EXPECT_NEAR(slopeOf(rows).parallel, 7, 1e-12);
    EXPECT_NEAR(slopeOf(rows).across, 1, 1e-12);
    EXPECT_NEAR(slopeOf(rows).mean, 3, 1e-12);
}

GYRO_SUITE_ON_EACH_BACKEND(Spreading);

TEST_P(Spreading, FreeFlightHasTheBallisticCoefficientAndItsStandardError) {
    Simulation simulation(device(), sceneWith({"particles.count=100003", "particles.source=ball",
                                               "run.duration=1 us", "run.steps=4"}));
    const std::vector<DiffusionRow> rows = runToEnd(simulation).front();
    ASSERT_EQ(rows.size(), 4U);
    for (const DiffusionRow& row : rows) {
        // The squared cosine of an isotropic direction has the mean 1/3 and the variance 4/45.
        const double scale = square(simulation.scales().first().speed) * row.time / 2;
        EXPECT_NEAR((row.value.x + row.value.y + row.value.z) / scale, 1, 1e-12);
        EXPECT_NEAR(row.value.y, scale / 3, 4 * row.error.y);
        EXPECT_NEAR(row.error.y / (scale * std::sqrt(4.0 / 45 / 100'003)), 1, 0.01);
    }
    for (const std::uint32_t count : momentsOf(simulation).pitch) EXPECT_TRUE(count == 0 || count == 100'003);
}

TEST_P(Spreading, InAUniformFieldParticlesMoveAlongItAndNotAcross) {
    const Scene scene = sceneWith({"particles.count=20000", "field.uniform=[1 mT,1 mT,0]",
                                   "run.integrator=boris", "run.steps_per_orbit=16"});
    const SweepPoint point = measureDiffusion(device(), scene, 1).front();
    EXPECT_LT(std::fabs(point.diffusion.across), 1e-3 * point.diffusion.parallel);
    EXPECT_TRUE(mentions(point.warnings.at(0), {"mean free paths"}));
    Simulation atStart(device(), scene);
    for (const std::uint32_t count : momentsOf(atStart).pitch) EXPECT_NEAR(count, 1000, 130);
}

TEST_P(Spreading, InOneImportedFieldSaysWhatItsErrorLeavesOut) {
    const TemporaryFolder folder;
    const Scene scene =
        sceneWith({"field.turbulence.file=" + folder.write("modes.csv", "0,0,0.01,1e-3,0,0,0\n"),
                   "particles.file=" + folder.write("starts.csv", "0,0,0,1,1,0\n0,0,0,3,0,1\n")});
    const SweepPoint point = measureDiffusion(device(), scene, 4).front();
    EXPECT_GT(point.error, 0);
    EXPECT_TRUE(mentions(point.warnings.at(0), {"only one field"}));
}

// CRPropa 3 (commit db97df14) gives D/(c l_c) = 0.244 ± 0.003 and 1.455 ± 0.014 at r_g/l_c = 0.3 and 1, for
// 256 plane waves of a Kolmogorov spectrum over three decades.
TEST_P(Spreading, InTurbulenceMatchesCrpropa) {
    constexpr double kCorrelationLength = 2.0201818e8;
    for (const auto& [rigidity, expected] : {std::pair{0.3, 0.244}, {1.0, 1.455}}) {
        const Scene scene =
            sceneWith({"field.turbulence.modes=256", "field.turbulence.rms=1e-7",
                       "field.turbulence.shortest=1e6", "field.turbulence.longest=1e9",
                       "particles.count=1500", "particles.source=ball", "particles.radius=1e12",
                       setting("particles.energy",
                               rigidity * kCorrelationLength * kElementaryCharge * 1e-7 * kLightSpeed),
                       "run.integrator=boris", setting("run.duration", 50 * kCorrelationLength / kLightSpeed),
                       "run.steps=1500"});
        const SweepPoint point = measureDiffusion(device(), scene, 8).front();
        EXPECT_NEAR(point.diffusion.mean / (kLightSpeed * kCorrelationLength * expected), 1, 0.1) << rigidity;
        EXPECT_GT(point.error, 0.002 * point.diffusion.mean);
        EXPECT_LT(point.error, 0.05 * point.diffusion.mean);
    }
}

}  // namespace gyro
