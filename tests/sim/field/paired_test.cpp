#include "sim/compute/cpu_device.hpp"
#include "sim/field/turbulence/lattice.hpp"
#include "sim/field/turbulence/paired_waves.hpp"
#include "tests/support/results.hpp"

namespace gyro {
namespace {

const Words kPairedWaves{"field.turbulence.sampling=paired", "field.turbulence.shortest=0.1"};

ModeList pairedList(const Words& more = {}) {
    return modesOf(sceneWith(kPairedWaves + more));
}

std::vector<Placement> pairedPlacementsOf(Device& device) {
    if (device.backend() == Backend::Cpu) return {Placement::Auto};
    return {Placement::Auto, Placement::Paired};
}

}  // namespace

TEST(PairedModes, AreOrdinaryModesWithTheSpectrumThatWasAskedFor) {
    for (const char* more : {"field.turbulence.modes=14336", "field.turbulence.modes=5121",
                             "field.turbulence.index=1.5", "field.turbulence.bend_over=3"}) {
        const ModeList paired = pairedList({more});
        const ModeList independent = pairedList({more, "field.turbulence.sampling=independent"});
        ASSERT_FALSE(paired.pairing.empty());
        ASSERT_EQ(paired.used.size(), independent.used.size());
        EXPECT_TRUE(std::ranges::all_of(paired.used, isOnLattice));
        EXPECT_NEAR(paired.statistics.rms, 1e-3, 1e-12);
        EXPECT_LT(paired.statistics.worstObliquity, 1e-12);
        EXPECT_GE(paired.statistics.shortest, 0.1);
        EXPECT_LE(paired.statistics.longest, 100);
        EXPECT_NEAR(paired.statistics.correlationLength / independent.statistics.correlationLength, 1, 0.01)
            << more;
        EXPECT_LT(anisotropyOf(paired.used), 0.08) << more;
        for (const double wavelength : {50.0, 10.0, 0.3}) {
            const auto energyBelow = [&](const ModeList& list) {
                double sum = 0;
                for (const Mode& mode : list.used)
                    sum += kTwoPi / length(mode.k) < wavelength ? dot(mode.b, mode.b) : 0;
                return sum;
            };
            EXPECT_NEAR(energyBelow(paired) / energyBelow(independent), 1, 0.01) << more << " " << wavelength;
        }
    }
}

// A fast particle is deflected by the long waves that run across its path. If their directions are bunched,
// some paths see far more of them than others, and the diffusion comes out too large.
TEST(PairedModes, DeflectAFastParticleAlikeInEveryDirection) {
    for (const char* seed : {"seed=1", "seed=2", "seed=3"}) {
        const ModeList list = pairedList({"field.turbulence.modes=14336", seed});
        const std::vector<Vec3d> paths = pointsWithin(1, 200);
        double sum = 0, squares = 0;
        for (const Vec3d path : paths) {
            double deflection = 0;
            for (const Mode& mode : list.used) {
                const double across = dot(mode.k, path) / (length(mode.k) * length(path) * 0.05);
                deflection += dot(mode.b, mode.b) / length(mode.k) * std::exp(-across * across / 2);
            }
            sum += deflection, squares += deflection * deflection;
        }
        EXPECT_LT(std::sqrt(squares * static_cast<double>(paths.size()) / (sum * sum) - 1), 0.09) << seed;
    }
}

TEST(PairedModes, AreIndependentWithAWarningWherePairingDoesNotApply) {
    CpuDevice cpu(1);
    for (const auto& [more, reason] : {std::pair("field.turbulence.modes=4096", "5,120 modes"),
                                       {"field.turbulence.geometry=slab", "isotropic"},
                                       {"field.turbulence.shortest=60", "factor of 2"}}) {
        EXPECT_EQ(pairedList({more}).used, pairedList({more, "field.turbulence.sampling=independent"}).used);
        EXPECT_TRUE(mentions(fieldOf(cpu, sceneWith(kPairedWaves + Words{more})).warnings().at(0),
                             {"field.turbulence.sampling", reason}));
    }
    EXPECT_TRUE(
        fieldOf(cpu, sceneWith(kPairedWaves + Words{"field.turbulence.modes=5120"})).warnings().empty());
}

GYRO_SUITE_ON_EACH_BACKEND(PairedSum);

TEST_P(PairedSum, MatchesDoublePrecisionWhateverIsEdited) {
    const Words edits{"field.turbulence.edit.0.mode=3",    "field.turbulence.edit.0.state=muted",
                      "field.turbulence.edit.1.mode=5",    "field.turbulence.edit.1.b=[1e-4,2e-4,0]",
                      "field.turbulence.edit.2.k=[3,1,0]", "field.turbulence.edit.2.b=[0,0,3e-4]"};
    for (const Words& more :
         {Words(), edits, Words{"field.turbulence.modes=5121", "field.turbulence.rms=1e-40"},
          Words{"field.turbulence.modes=300000"}}) {
        const ModeList list = pairedList(more);
        EXPECT_EQ(packPaired(list.used, list.pairing).others.size(), more == edits ? 1U : 0U);
        for (const Placement placement : pairedPlacementsOf(device())) {
            const auto sum = makeModeSum(device(), list.used,
                                         {.placement = placement, .launch = {}, .pairing = list.pairing});
            ASSERT_TRUE(isPaired(sum->report().placement));
            for (const double reach : {1.0, 1e5})
                EXPECT_LT(measureError(device(), *sum, list.used, reach, 67),
                          sum->report().placement == Placement::Paired ? 5e-6 : 3e-5);
        }
    }
}

TEST_P(PairedSum, IsTheSameForEveryLaunchShapeAndWidth) {
    const std::vector<Vec3d> points = pointsWithin(1e4, 333);
    for (const Placement placement : pairedPlacementsOf(device())) {
        const auto fieldWith = [&](const Words& more) {
            Scene scene = sceneWith(kPairedWaves + more);
            scene.field.turbulence.placement = placement;
            return fieldOf(device(), scene).probe(points);
        };
        const std::vector<Vec3d> usual = fieldWith({});
        for (int lanes = 4; const Words& shape :
                            {Words{"launch.threads=33"}, Words{"launch.threads=256", "launch.blocks=2"}}) {
            if (auto* cpu = dynamic_cast<CpuDevice*>(&device())) cpu->configure({1, std::exchange(lanes, 8)});
            EXPECT_TRUE(fieldWith(shape) == usual);
        }
    }
}

TEST_P(PairedSum, GivesTheFieldOfEveryOtherPlacementWhenTheWavesMove) {
    const Words moving =
        kPairedWaves + Words{"field.turbulence.alfven_speed=1e7", "field.uniform=[0,0,1e-3]"};
    const std::vector<Vec3d> points = pointsWithin(500, 20);
    const Field paired = fieldOf(device(), sceneWith(moving));
    EXPECT_TRUE(isPaired(paired.report().placement));
    const std::vector<Vec3d> exact =
        fieldOf(device(), sceneWith(moving + Words{"field.turbulence.trigonometry=double"}))
            .probe(points, 1e-6);
    for (std::size_t i = 0; const Vec3d b : paired.probe(points, 1e-6))
        EXPECT_LT(length(b - exact[i++]), 1e-7);
}

}  // namespace gyro
