#include "sim/field/turbulence/phase.hpp"
#include "sim/field/turbulence/simd_sum.hpp"
#include "sim/field/turbulence/turbulence.hpp"
#include "tests/support/support.hpp"

namespace gyro {
namespace {

constexpr std::array kPlacements{Placement::Shared,   Placement::ReadOnly, Placement::Global,
                                 Placement::Constant, Placement::Split,    Placement::Texture,
                                 Placement::Literal};

constexpr KernelChoice kPortable{.placement = Placement::Shared, .launch = {}};
constexpr KernelChoice kTensor{.placement = Placement::Tensor, .launch = {}};

std::vector<Mode> drawn(std::int64_t count, double longest = 100, double rms = 1e-3) {
    TurbulenceSettings settings;
    settings.modes = count;
    settings.longest = longest;
    settings.shortest = longest / 1e4;
    settings.rms = rms;
    return drawModes(settings, 5, {0, 0, 1});
}

std::vector<Mode> offLattice(std::vector<Mode> modes) {
    for (Mode& mode : modes) mode.k = mode.k * 1.000123;
    return modes;
}

double errorOf(Device& device, std::span<const Mode> modes, const KernelChoice& choice, double reach) {
    const std::unique_ptr<ModeSum> sum = makeModeSum(device, modes, choice);
    sum->waitUntilReady();
    return measureError(device, *sum, modes, reach, 67);
}

bool runsOnTensors(Device& device) {
    return !refuses([&] { makeModeSum(device, drawn(1), kTensor); }, {"Ampere"});
}

/// The sums at `points`. One more value follows them, which must have been left alone.
std::vector<Vec3d> sumsAt(Device& device, std::span<const Mode> modes, const KernelChoice& choice,
                          std::span<const Vec3d> points) {
    const Buffer<Vec3d> onDevice(device, points);
    const Buffer<Vec3d> field(device, std::vector<Vec3d>(points.size() + 1, {7, 7, 7}));
    const std::unique_ptr<ModeSum> sum = makeModeSum(device, modes, choice);
    sum->waitUntilReady();
    sum->evaluate(onDevice.data(), field.data(), points.size());
    EXPECT_EQ(field.read().back(), (Vec3d{7, 7, 7}));
    return field.read(0, points.size());
}

}  // namespace

TEST(Phase, TheFractionOfAnyDoubleIsExact) {
    EXPECT_EQ(fractionOf(0, 5), 0U);
    EXPECT_EQ(fractionOf(1.25, 0), 1U << 30);
    EXPECT_EQ(fractionOf(-1.25, 0), 3U << 30);
    EXPECT_EQ(fractionOf(0x1p51 + 0.5, 0), 1U << 31);
    EXPECT_EQ(fractionOf(0x3p-102, 100), 3U << 30);
    EXPECT_EQ(fractionOf(1e300, 0), 0U);
    EXPECT_EQ(fractionOf(1e-300, 0), 0U);
    EXPECT_EQ(wrapTurns(-0x1p45 + 0.25), 1U << 30);
}

GYRO_SUITE_ON_EACH_BACKEND(WaveSum);

TEST_P(WaveSum, MatchesDoublePrecisionOutTo100000Wavelengths) {
    for (const std::vector<Mode>& modes : {drawn(14'336), offLattice(drawn(14'336))}) {
        for (const double reach : {1e-6, 1.0, 1e3, 1e5})
            EXPECT_LT(errorOf(device(), modes, kPortable, reach), 1e-5) << reach;
    }
}

TEST_P(WaveSum, WorksFromMicronsToKiloparsecs) {
    for (const auto& [longest, rms] : {std::pair{1e-6, 1e4}, {3 * 1000 * kParsec, 1e-10}, {1.0, 1e-60}}) {
        EXPECT_LT(errorOf(device(), drawn(300, longest, rms), {}, 1e5), 1e-5) << longest;
        EXPECT_LT(errorOf(device(), offLattice(drawn(300, longest, rms)), {}, 1e5), 1e-5) << longest;
    }
}

TEST_P(WaveSum, OneModeIsACosine) {
    const std::vector<Mode> mode{{{0, 0, kTwoPi}, {2, 0, 0}, kPi / 2}};
    const std::vector<Vec3d> found =
        sumsAt(device(), mode, {},
               std::vector<Vec3d>{{5, 5, 0}, {0, 0, 0.25}, {0, 0, -0.25}, {0, 0, 1e6 + 1.0 / 12}});
    constexpr double kWorstCosine = 1.8e-5;  // The CPU's polynomial is this far off at a trough.
    for (std::size_t i = 0; const double expected : {0, -2, 2, -1})
        EXPECT_LT(length(found[i++] - Vec3d{expected, 0, 0}), 2 * kWorstCosine);
}

TEST_P(WaveSum, EachTrigonometryHasItsAccuracy) {
    for (const std::vector<Mode>& modes : {drawn(300), offLattice(drawn(300))}) {
        EXPECT_LT(errorOf(device(), modes, {.trigonometry = Trigonometry::Library, .launch = {}}, 1e5), 1e-5);
        EXPECT_LT(errorOf(device(), modes, {.trigonometry = Trigonometry::Double, .launch = {}}, 1), 1e-12);
    }
}

TEST_P(WaveSum, APointsValueDoesNotDependOnHowManyThereAre) {
    const std::vector<Mode> modes = drawn(301);
    const std::vector<Vec3d> points = pointsWithin(1e4, 300'007);
    const std::vector<Vec3d> all = sumsAt(device(), modes, {}, points);
    EXPECT_LT(length(all.back() - referenceSum(modes, points.back())), 1e-7);
    for (const std::size_t count : {1U, 7U, 31U, 33U, 513U, 1025U}) {
        EXPECT_TRUE(std::ranges::equal(sumsAt(device(), modes, {}, std::span(points).last(count)),
                                       std::span(all).last(count)))
            << count;
    }
}

TEST(CpuSum, NeitherThreadsNorVectorWidthChangeABit) {
    const std::vector<Vec3d> points = pointsWithin(1e6, 3001);
    for (const std::vector<Mode>& modes : {drawn(301), offLattice(drawn(301))}) {
        CpuDevice cpu(1);
        const std::vector<Vec3d> expected = sumsAt(cpu, modes, {}, points);
        for (int lanes = 4; lanes <= simdLanes(); lanes *= 2) {
            cpu.configure({3, lanes});
            EXPECT_EQ(sumsAt(cpu, modes, {}, points), expected) << lanes;
        }
    }
}

GYRO_SUITE_ON(GpuSum, Backend::Cuda);

TEST_P(GpuSum, EveryPlacementMatchesDoublePrecisionForAnyNumberOfModes) {
    for (const std::int64_t count : {1, 2047, 2049, 14'336, 100'000}) {
        for (const Placement placement : kPlacements) {
            if (placement == Placement::Literal && count > 14'336) continue;
            const KernelChoice choice{.placement = placement, .launch = {}};
            EXPECT_LT(errorOf(device(), drawn(count), choice, 1e5), 1e-5)
                << count << " modes, placement " << static_cast<int>(placement);
            if (placement == Placement::Literal && count > 2049) continue;
            EXPECT_LT(errorOf(device(), offLattice(drawn(count)), choice, 1e5), 1e-5)
                << count << " imported, placement " << static_cast<int>(placement);
        }
    }
}

TEST_P(GpuSum, NoLaunchShapeChangesABit) {
    const std::vector<Mode> modes = drawn(2049);
    const std::vector<Vec3d> points = pointsWithin(1e6, 250'001);
    const std::vector<LaunchSettings> shapes{{32, {}, {}}, {100, 7, {}}, {512, 100'000, {}}};
    for (const Placement placement : kPlacements) {
        const std::vector<Vec3d> expected =
            sumsAt(device(), modes, {.placement = placement, .launch = {}}, points);
        EXPECT_LT(length(expected.back() - referenceSum(modes, points.back())), 1e-7);
        for (const LaunchSettings& shape : shapes)
            EXPECT_TRUE(sumsAt(device(), modes, {.placement = placement, .launch = shape}, points) ==
                        expected);
        const std::vector<Vec3d> few = sumsAt(device(), modes, {.placement = placement, .launch = {1, 1, {}}},
                                              std::span(points).first(9));
        EXPECT_TRUE(std::ranges::equal(few, std::span(expected).first(9)));
    }
    const std::vector<Vec3d> expected =
        sumsAt(device(), modes, {.placement = Placement::Shared, .launch = {}}, points);
    for (const int each : {1, 2, 8})
        EXPECT_TRUE(sumsAt(device(), modes, {.launch = {{}, {}, each}}, points) == expected) << each;
}

// Its cosines and amplitudes have 16 bits, and its phases are sums of floats that grow with the digits in
// use.
TEST_P(GpuSum, TensorCoresAreWithinHalfOfThePromisedErrorForAnyModesAndScales) {
    if (!runsOnTensors(device())) GTEST_SKIP() << "No tensor cores.";
    std::vector<std::vector<Mode>> fields{drawn(300, 1e-6, 1e4), drawn(300, 3000 * kParsec, 1e-10),
                                          drawn(300, 1, 1e-60), drawn(500), drawn(20)};
    fields[3][77].b = fields[3][77].b * 1e4;
    fields[4].insert(fields[4].end(), {{{}, {1e-3, 0, 0}, 1}, {{1, 2, 3}, {}, 0}});
    for (const std::int64_t count : {1, 2047, 2049, 14'336, 100'000, 200'000}) fields.push_back(drawn(count));
    for (const std::vector<Mode>& modes : fields) {
        for (const double reach : {1e-6, 1.0, 1e5}) {
            for (const KernelChoice& choice : {kTensor, {}}) {
                EXPECT_LT(errorOf(device(), modes, choice, reach), 5e-5)
                    << modes.size() << " modes within " << reach;
                EXPECT_LT(errorOf(device(), offLattice(modes), choice, reach), 5e-5)
                    << modes.size() << " imported within " << reach;
            }
        }
    }
    EXPECT_EQ(sumsAt(device(), drawn(5, 1, 0), kTensor, pointsWithin(1, 3)), std::vector<Vec3d>(3));
}

TEST_P(GpuSum, OnTensorCoresNeitherTheLaunchNorTheOtherPointsChangeABit) {
    if (!runsOnTensors(device())) GTEST_SKIP() << "No tensor cores.";
    std::vector<Vec3d> points = pointsWithin(1e6, 250'001);
    points[249'990] = {NAN, INFINITY, 1e300};
    for (const std::vector<Mode>& modes : {drawn(2049), offLattice(drawn(2049))}) {
        const std::vector<Vec3d> expected = sumsAt(device(), modes, kTensor, points);
        for (const LaunchSettings& shape :
             std::vector<LaunchSettings>{{1, 300, {}}, {100, 7, {}}, {256, 100'000, {}}})
            EXPECT_TRUE(sumsAt(device(), modes, {.placement = Placement::Tensor, .launch = shape}, points) ==
                        expected);
        for (const std::size_t count : {1U, 7U, 33U, 1025U})
            EXPECT_TRUE(std::ranges::equal(sumsAt(device(), modes, kTensor, std::span(points).last(count)),
                                           std::span(expected).last(count)));
    }
}

TEST_P(GpuSum, AnImpossibleLaunchIsExplained) {
    EXPECT_TRUE(refuses([&] { makeModeSum(device(), drawn(9), {.launch = {2048, {}, {}}}); },
                        {"launch.threads", "at most 1,024"}));
    EXPECT_TRUE(refuses([&] { makeModeSum(device(), drawn(9), {.launch = {1024, {}, 8}}); },
                        {"launch.threads", "registers"}));
    EXPECT_TRUE(refuses(
        [&] { makeModeSum(device(), drawn(100'000), {.placement = Placement::Literal, .launch = {}}); },
        {"at most 32,768"}));
}

TEST_P(GpuSum, SwitchingPlacement100TimesLosesNoParticleAndLeaksNothing) {
    Scene scene = sceneWith({"particles.count=5000", "field.turbulence.modes=2100", "run.integrator=boris"});
    Simulation simulation(device(), scene);
    std::size_t settled = 0;
    for (std::size_t turn = 0; turn < 100 + kPlacements.size(); ++turn) {
        const std::vector<ParticleRecord> before = particlesOf(simulation);
        scene.field.turbulence.placement =
            turn % 8 == 3 ? Placement::Auto : kPlacements[(turn + 5) % kPlacements.size()];
        ASSERT_FALSE(simulation.apply(scene));
        ASSERT_TRUE(particlesOf(simulation) == before);
        simulation.field().waitUntilReady();
        simulation.advanceTo(simulation.time() + 1e-9);
        device().finish();
        if (turn == 11) settled = device().availableBytes();
    }
    EXPECT_GE(device().availableBytes(), settled);
}

}  // namespace gyro
