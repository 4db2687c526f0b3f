#include <map>

#include "sim/field/formula/formula_field.hpp"
#include "sim/field/inlined_field.hpp"
#include "sim/push/linked_flight.hpp"
#include "tests/support/strides.hpp"

namespace gyro {

GYRO_SUITE_ON_EACH_BACKEND(FormulaStrides);

/// Only a few particles meet the narrow bump, and the others must not mark its cells as safe for them. The
/// CPU has safe cells only for one or two particles.
TEST_P(FormulaStrides, MissNoStepThatIsTooLong) {
    const bool isOnGpu = GetParam() == Backend::Cuda;
    const Words bump{setting("particles.count", isOnGpu ? 2000 : 2),
                     "particles.source=ball",
                     "particles.radius=0.5",
                     "particles.position=[3,1,0]",
                     "particles.spectrum=power-law",
                     "particles.energy=1 keV",
                     "particles.energy_max=100 keV",
                     "run.integrator=boris",
                     "run.duration=100 ns",
                     "run.steps=200",
                     "field.part.0.type=formula",
                     "field.part.0.bz=1e-4+2e-3*exp(-((x-3.8)/0.02)^2)"};
    for (const Words& placing :
         {Words{}, Words{"field.part.0.rotation=[0,0,0.3]", "field.part.0.center=[0.2,-0.5,1]"},
          Words{"field.part.0.shape=sphere", "field.part.0.radius=4.1", "field.electric=[2e3,0,0]"}}) {
        int warned = 0;
        for (int seed = 1; seed <= (isOnGpu ? 1 : 60); ++seed) {
            const Words settings = bump + placing + Words{setting("seed", seed)};
            const Words staged = remainsAfterStrides(device(), settings, 1, false).warnings;
            EXPECT_EQ(remainsAfterStrides(device(), settings, 1000).warnings, staged) << seed;
            warned +=
                std::ranges::any_of(
                    staged, [](const std::string& text) { return text.starts_with("the step is too long"); })
                    ? 1
                    : 0;
        }
        EXPECT_GT(warned, 0);
    }
}

TEST_P(FormulaStrides, ThatTurnTooFarWarnThatFormulasMayBeWorse) {
    const Words warnings =
        remainsAfterStrides(
            device(),
            {"particles.count=1", "run.integrator=boris", "run.steps_per_orbit=7.5",
             "field.uniform=[0,0,1 mT]", "field.part.0.type=formula", "field.part.0.bz=1e-6*sin(1000*x)"},
            1000)
            .warnings;
    EXPECT_TRUE(mentions(warnings.back(), {"by a factor of up to 1.0", "far more if its formulas"}));
}

TEST(SafeCells, HoldTheirPointsAndShareNoIndex) {
    const SafeCells cells{nullptr, {1, -2, 0.5}};
    const CellClass own = SafeCells::classOf(-3, 0.01);
    std::map<int, Vec3d> centers;
    int beyond = 0;
    for (std::uint64_t i = 0; i < 200'000; ++i) {
        RandomStream random(3, Purpose::Sample, i);
        Vec3d offset = random.inBall() * std::exp(14 * random.uniform() - 5);
        if (i % 8 == 0) offset.x = std::nextafter(std::exp2(std::ceil(std::log2(length(offset)))), 0);
        const Vec3d x = cells.origin + offset;
        const SafeCells::Cell cell = cells.cellAt(x, own);
        if (cell.index < 0) {
            ++beyond;
            ASSERT_GT(length(offset), 0.01 * 0x1p16);
            continue;
        }
        ASSERT_LE(gapToBox(x, cell.center, Vec3d{1, 1, 1} * cell.half), 1e-9 * cell.half);
        ASSERT_EQ(cell.index / SafeCells::kPageSize, own.firstCell / SafeCells::kPageSize);
        ASSERT_EQ(centers.try_emplace(cell.index, cell.center).first->second, cell.center);
    }
    EXPECT_GT(beyond, 1000);
    EXPECT_LT(cells.cellAt({NAN, 0, 0}, own).index, 0);
    EXPECT_TRUE(cells.allowStepFrom({1, 2, 3}, {}));
}

/// The first run leaves the formula's machine code in the cache, so the second has it almost at once.
TEST_P(FormulaStrides, AreTheSameHoweverSoonItIsCompiled) {
    const Words settings{"particles.count=70000",
                         "particles.source=ball",
                         "particles.position=[2,0,0]",
                         "particles.radius=0.5",
                         "particles.pitch=60 deg",
                         "run.integrator=boris",
                         "run.tolerance=1e-3",
                         "run.duration=4 ns",
                         "run.steps=6",
                         "field.part.0.type=formula",
                         "field.part.0.bx=-0.3*x*z/(x^2+y^2+z^2)^2.5",
                         "field.part.0.bz=0.1*(x^2+y^2-2*z^2)/(x^2+y^2+z^2)^2.5"};
    const Remains first = remainsAfterStrides(device(), settings, 6);
    EXPECT_TRUE(remainsAfterStrides(device(), settings, 1) == first);
}

TEST_P(FormulaStrides, InOneFormulaRunItsMachineCodeOnAGpu) {
    const Simulation simulation(device(), sceneWith({"particles.count=3", "field.part.0.type=formula",
                                                     "field.part.0.bz=0.01*cos(x)"}));
    simulation.field().waitUntilReady();
    const FormulaField* formula = InlinedField(device(), simulation.field()).onlyFormula();
    ASSERT_NE(formula, nullptr);
    EXPECT_EQ(formula->linkedInto(linkableFlight(), kLinkedFlightName) != nullptr, formula->isCompiled());
}

}  // namespace gyro
