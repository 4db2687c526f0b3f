#include <map>

#include "sim/emission/poisson.hpp"
#include "sim/io/files.hpp"
#include "tests/support/emitting.hpp"

namespace gyro {
namespace {

std::vector<std::string> slices(int count, double depth, const std::string& content) {
    std::vector<std::string> settings;
    for (int i = 0; i < count; ++i) {
        settings.push_back(fmt::format("region.{}.center=[{},0,0]", i, 0.01 + depth * (i + 0.5) / count));
        settings.push_back(fmt::format("region.{}.size=[{},1,1]", i, depth / count));
        settings.push_back(fmt::format("region.{}.{}", i, content));
    }
    return settings;
}

RegionTotals summed(const EmissionTotals& totals) {
    RegionTotals all;
    for (const RegionTotals& region : totals.regions) {
        all.path += region.path;
        all.deposited += region.deposited;
    }
    return all;
}

}  // namespace

TEST(Poisson, HasTheRightDistributionAtEveryMean) {
    constexpr int kDraws = 200'000;
    for (const double mean : {0.01, 0.9, 9.99, 10.0, 37.0, 1e3, 1e6, 1e14}) {
        std::map<std::uint64_t, double> counts;
        Tally deviations;
        for (std::uint64_t i = 0; i < kDraws; ++i) {
            EventRng rng(1, Purpose::Substep, i, 0);
            const std::uint64_t count = drawPoisson(rng, mean);
            deviations.add(static_cast<double>(count) - mean);
            if (mean <= 1e3) ++counts[count];
        }
        EXPECT_NEAR(deviations.mean(), 0, 4.5 * std::sqrt(mean / kDraws)) << mean;
        EXPECT_NEAR(square(deviations.deviation()) / mean, 1, 4.5 * std::sqrt((2 + 1 / mean) / kDraws))
            << mean;
        for (const auto& [count, seen] : counts) {
            const auto k = static_cast<double>(count);
            const double expected = kDraws * std::exp(k * std::log(mean) - mean - std::lgamma(k + 1));
            EXPECT_TRUE(expected < 20 || isPoissonAbout(static_cast<std::uint64_t>(seen), expected))
                << mean << " " << k;
        }
    }
}

GYRO_SUITE_ON_EACH_BACKEND(Yield);

TEST_P(Yield, IsOneAtAMeanBelowOneInABillionForARareDraw) {
    // Found by a search: with this seed, the first uniform number of the first substep is within 1e-9 of 1.
    constexpr std::int64_t kRareSeed = 2943798963;
    const double chance = 1 - EventRng(kRareSeed, Purpose::Substep, 0, 0).fine();
    ASSERT_LT(chance, 1e-9);
    const double path = kLightSpeed * std::sqrt(betaSquared(1e6 / kElectronRestEv)) * 1e-9;
    for (const double excess : {0.999, 1.001}) {
        Scene scene =
            beamWith(1, "1 MeV",
                     {"run.steps=1", "run.duration=1 ns", setting("region.0.rate", excess * chance / path)});
        scene.seed = kRareSeed;
        EXPECT_EQ(emit(device(), scene).totals.records, excess > 1 ? 1U : 0U);
    }
}

TEST_P(Yield, IsRateTimesPathForEveryMeanAStep) {
    for (const auto& [count, steps, mean] : {std::tuple(2e4, 200.0, 2e-5), {1e4, 20, 0.3}, {2, 1, 1e6}}) {
        const double path = kLightSpeed * std::sqrt(betaSquared(1e6 / kElectronRestEv)) * 1e-9;
        const Scene scene = beamWith(std::llround(count), "1 MeV",
                                     {setting("run.steps", steps), "run.duration=1 ns",
                                      setting("region.0.rate", mean * steps / path)});
        const EmissionTotals totals = emit(device(), scene).totals;
        EXPECT_TRUE(isPoissonAbout(totals.records, count * steps * mean));
        EXPECT_NEAR(totals.regions[0].path / count, path, 1e-9);
    }
}

TEST_P(Yield, OfEachPrimaryIsPoissonAndEachLifeCounts) {
    const Emitted emitted =
        emit(device(), beamWith(4000, "1 MeV",
                                {"region.0.center=[1,0,0]", "region.0.rate=3", "particles.recycle=true",
                                 "particles.release=0", "particles.bounds=2", "run.duration=21 ns"}));
    ASSERT_EQ(emitted.particles[0].life, 2U);
    double chance = std::exp(-3);
    for (std::size_t count = 0; count < 9; chance *= 3 / static_cast<double>(++count))
        EXPECT_TRUE(isPoissonAbout(emitted.totals.yields[count], 12'000 * chance)) << count;
    for (const std::uint64_t count : {15ULL, 16ULL, 17ULL, 18ULL, 60'000ULL, 1ULL << 62}) {
        EXPECT_LE(minYieldIn(yieldBinOf(count)), count);
        EXPECT_GT(minYieldIn(yieldBinOf(count) + 1), count);
    }
}

TEST_P(Yield, AMicronFoilIsNeverSteppedOver) {
    for (const char* steps : {"run.steps=1", "run.steps=85", "run.steps=997"}) {
        const Scene scene =
            beamWith(2000, "1 MeV",
                     {steps, "run.duration=0.3 ns", "particles.width=1 cm", "region.0.center=[5 cm,0,0]",
                      "region.0.size=[1 um,1,1]", "region.0.rotation=[0,0,60 deg]", "region.0.rate=5e6"});
        const Emitted emitted = emit(device(), scene, Keep::Records);
        EXPECT_NEAR(emitted.totals.regions[0].path / 2000, 2e-6, 1e-13) << steps;
        EXPECT_TRUE(isPoissonAbout(emitted.records.size(), 20'000)) << steps;
        for (const Secondary& record : emitted.records) {
            ASSERT_LE(std::fabs(dot(record.x - Vec3d{0.05, 0, 0}, {0.5, std::sqrt(0.75), 0})), 0.5000001e-6);
            ASSERT_NEAR(record.time * kLightSpeed * std::sqrt(betaSquared(1e6 / kElectronRestEv)), record.x.x,
                        1e-12);
        }
    }
}

TEST_P(Yield, ASlabWholeOrIn50SlicesGivesTheSame) {
    const auto run = [&](int count, const std::string& content) {
        return emit(device(), beamWith(3000, "1 MeV", slices(count, 6e-4, content))).totals;
    };
    EXPECT_NEAR(summed(run(50, "rate=1e4")).path, 3000 * 6e-4, 1e-12);
    EXPECT_TRUE(isPoissonAbout(run(50, "rate=1e4").records, 18'000));
    // Scattering makes each path's length differ by about 45%, which is 1.2% in the difference of two means.
    const EmissionTotals whole = run(1, "material=Al");
    const EmissionTotals sliced = run(50, "material=Al");
    EXPECT_GT(summed(whole).path, 1.3 * 3000 * 6e-4);
    EXPECT_NEAR(summed(sliced).path / summed(whole).path, 1, 0.04);
    EXPECT_NEAR(summed(sliced).deposited / summed(whole).deposited, 1, 0.04);
    EXPECT_NEAR(static_cast<double>(sliced.records) / static_cast<double>(whole.records), 1, 0.05);
}

TEST_P(Yield, PathsFollowEachShapeAndTheLaterRegionHolds) {
    const Scene scene =
        beamWith(1, "1 MeV",
                 {"region.0.size=[10,1,1]", "region.0.center=[6,0,0]", "region.1.shape=sphere",
                  "region.1.radius=0.5", "region.1.center=[2,0.3,0]", "region.2.shape=cylinder",
                  "region.2.radius=0.1", "region.2.length=3", "region.2.center=[5,0,0]",
                  "region.2.rotation=[0,60 deg,0]", "region.3.shape=cylinder", "region.3.radius=0.1",
                  "region.3.length=2", "region.3.center=[11,0,0]", "region.3.rotation=[90 deg,0,90 deg]",
                  "region.4.shape=sphere", "region.4.radius=1 nm", "region.4.center=[20,0,0]"});
    const std::vector<RegionTotals> regions = emit(device(), scene).totals.regions;
    EXPECT_NEAR(regions[1].path, 0.8, 1e-12);
    EXPECT_NEAR(regions[2].path, 0.4, 1e-12);
    EXPECT_NEAR(regions[3].path, 2, 1e-12);
    EXPECT_NEAR(regions[4].path, 2e-9, 1e-13);
    EXPECT_NEAR(regions[0].path, 10 - 0.8 - 0.4 - 1, 1e-12);
}

TEST_P(Yield, GrazingPathsCrossEveryKindOfSurface) {
    const TemporaryFolder folder;
    const std::string map = npyHeader("'<f4'", {7, 7, 7}) + std::string(bytesOf(std::vector<float>(343, 0)));
    for (const std::string& shape : {std::string("shape=box"), std::string("shape=sphere"),
                                     std::string("shape=cylinder"), "file=" + folder.write("map.npy", map)}) {
        // The beam meets the solid's top at a microradian, far from the origin.
        const Scene scene =
            beamWith(2000, "1 MeV",
                     {"particles.position=[-1,0.01,70.3]", "particles.spread=1e-6", "particles.width=1e-6",
                      "region.0.center=[0,0.01,69.8]", "region.0." + shape, "run.steps=3"});
        const double path = emit(device(), scene).totals.regions[0].path / 2000;
        EXPECT_GT(path, 1e-4) << shape;
        EXPECT_LT(path, 0.55) << shape;
    }
}

TEST_P(Yield, EndsWithThePrimarysLifeWhateverTheStep) {
    for (const char* content : {"region.0.rate=1", "region.0.material=air"}) {
        for (const char* limit : {"particles.lifetime=1 ns", "particles.bounds=0.28213"}) {
            const Scene scene = beamWith(1, "1 MeV",
                                         {content, limit, "region.0.size=[99,99,99]", "run.duration=1 us",
                                          "run.steps=2", "emission.scattering=false"});
            EXPECT_NEAR(emit(device(), scene).totals.regions[0].path, 0.28213, 0.002)
                << content << " " << limit;
        }
    }
}

TEST_P(Yield, FollowsTheArcOfAnOrbitAndARateLeavesThatAlone) {
    std::vector<std::string> settings{"field.uniform=[0,0,1 mT]", "run.steps_per_orbit=10",
                                      "run.duration=1 us", "launch.stepping=staged"};
    const std::vector<ParticleRecord> free = runScene(device(), beamWith(3, "1 MeV", settings));
    settings.insert(settings.end(), {"region.0.size=[99,99,99]", "region.0.rate=1"});
    const Emitted emitted = emit(device(), beamWith(3, "1 MeV", settings));
    EXPECT_EQ(emitted.particles, free);
    EXPECT_NEAR(emitted.totals.regions[0].path / 3, 1e-6 * length(velocityOf(free[0].u)), 1e-9);
}

TEST_P(Yield, AVoxelMapGivesEachCellItsRateInEitherOrder) {
    const TemporaryFolder folder;
    // Of shape (3, 2, 1). The beam runs along the cells [*, 1, 0].
    const std::string plain =
        npyHeader("'<f4'", {3, 2, 1}) + std::string(bytesOf(std::vector<float>{9e9, 2, 9e9, 0, 9e9, 6}));
    std::string fortran =
        npyHeader("'<f8'", {3, 2, 1}) + std::string(bytesOf(std::vector<double>{9e9, 9e9, 9e9, 2, 0, 6}));
    fortran.replace(fortran.find("False"), 5, "True ");
    for (const std::string& bytes : {plain, fortran}) {
        const Scene scene = beamWith(3000, "1 MeV",
                                     {"region.0.size=[3,1,1]", "region.0.center=[2.5,-0.2,0]", "run.steps=2",
                                      "region.0.file=" + folder.write("rates.npy", bytes)});
        std::array<std::uint64_t, 3> counts{};
        for (const Secondary& record : emit(device(), scene, Keep::Records).records)
            ++counts.at(static_cast<std::size_t>(record.x.x - 1));
        EXPECT_TRUE(isPoissonAbout(counts[0], 6000));
        EXPECT_EQ(counts[1], 0U);
        EXPECT_TRUE(isPoissonAbout(counts[2], 18'000));
    }
    const auto open = [&](const std::string& bytes) {
        return [&, bytes] {
            Simulation(device(), beamWith(1, "1 MeV", {"region.0.file=" + folder.write("bad.npy", bytes)}));
        };
    };
    EXPECT_TRUE(refuses(open(plain.substr(0, plain.size() - 1)), {"bad.npy", "truncated"}));
    EXPECT_TRUE(refuses(open("1,2,3\n4,5,6\n"), {"not a .npy file"}));
    EXPECT_TRUE(refuses(open(npyHeader("'<f4'", {2, 1}) + std::string(8, '\0')), {"(2, 1)", "(nx, ny, nz)"}));
    EXPECT_TRUE(refuses(open(npyHeader("'<c8'", {1, 1, 1}) + std::string(8, '\0')), {"<c8", "float32"}));
    EXPECT_TRUE(
        refuses(open(npyHeader("'<f4'", {1, 2, 1}) + std::string(bytesOf(std::vector<float>{1, NAN}))),
                {"[0, 1, 0]", "nan"}));
}

TEST_P(Yield, LinesHaveTheirStrengthsAndThinningKeepsTheWeightedCount) {
    const Scene scene =
        beamWith(1000, "1 MeV",
                 {"region.0.center=[1,0,0]", "region.0.rate=4000", "region.0.lines=[557.7 nm, 8 keV]",
                  "region.0.strengths=[3, 1]", "emission.thinning=100"});
    const Emitted emitted = emit(device(), scene, Keep::Records);
    EXPECT_EQ(emitted.records[0].weight, 100);
    EXPECT_EQ(emitted.totals.secondaries(), 100 * emitted.records.size());
    EXPECT_NEAR(emitted.totals.lines[0].energy, 2.22313, 1e-5);
    EXPECT_TRUE(isPoissonAbout(emitted.totals.lines[0].count / 100, 30'000));
    EXPECT_TRUE(isPoissonAbout(emitted.totals.spectrum[channelOf(8000)] / 100, 10'000));
}

TEST(ExactSums, LoseNothingBetweenValuesOfVeryDifferentSize) {
    ExactSum sum{};
    sum.add(0x1p53);
    for (int i = 0; i < 1024; ++i) sum.add(0.25);
    sum.carry();
    EXPECT_EQ(sum.value(), 0x1p53 + 256);
    for (const double value : {1.2345678901234567e-40, 0.1, 9.87654321e49}) {
        ExactSum alone{};
        alone.add(value);
        EXPECT_EQ(alone.value(), value);
    }
}

}  // namespace gyro
