

#include <numeric>

#include "sim/compute/cpu_device.hpp"
#include "sim/compute/kernel_facts.hpp"
#include "sim/run/strategy_trial.hpp"
#include "tests/support/emitting.hpp"
#include "tests/support/property.hpp"

namespace gyro {
namespace {

Scene slabOfRate(std::int64_t count, double rate) {
    return beamWith(
        count, "1 MeV",
        {"region.0.center=[0.6,0,0]", setting("region.0.rate", rate), "run.steps=1", "run.duration=5 ns"});
}

/// Every process, overlapping regions, a field, recycling and several steps.
Scene busyScene(std::int64_t count, std::int64_t seed) {
    Scene scene = beamWith(count, "700 keV",
                           {"particles.spread=0.4",
                            "particles.recycle=true",
                            "particles.bounds=4 cm",
                            "field.uniform=[0,0,50 mT]",
                            "run.steps=5",
                            "run.duration=0.5 ns",
                            "emission.thinning=3",
                            "emission.map_cells=5",
                            "region.0.material=air",
                            "region.0.size=[0.1,0.1,0.1]",
                            "region.0.density=0.04 g/cm3",
                            "region.1.rate=2000",
                            "region.1.shape=sphere",
                            "region.1.radius=3 mm",
                            "region.1.center=[5 mm,0,0]",
                            "region.1.lines=500 nm,8 keV",
                            "region.2.material=Cu",
                            "region.2.size=[60 um,1,1]",
                            "region.2.center=[7 mm,0,0]",
                            "region.2.rotation=[0,0.3,0.2]",
                            "region.3.material=NaI:Tl",
                            "region.3.light_yield=200",
                            "region.3.shape=cylinder",
                            "region.3.radius=5 mm",
                            "region.3.center=[14 mm,0,0]"});
    scene.seed = seed;
    return scene;
}

}  // namespace

GYRO_SUITE_ON_EACH_BACKEND(Strategies);

TEST_P(Strategies, NoStrategyLaunchThreadCountOrBufferChangesABit) {
    const auto anyOf = [](std::vector<std::int64_t> values) {
        return *rc::gen::elementOf(std::move(values));
    };
    const auto property = [&] {
        Scene scene = busyScene(anyOf({1, 7, 33, 70}), *rc::gen::resize(100, rc::gen::inRange(0, 1000)));
        const Emitted expected = emit(device(), scene, Keep::Records);
        RC_ASSERT(expected.records.size() == expected.totals.records);
        for (const Strategy strategy : kSixStrategies) {
            scene.emission.strategy = strategy;
            // No run takes more than some hundreds of rounds.
            scene.emission.buffer =
                anyOf({1, 2, 3, 31, 33, 100, 1000, 100'000}) + std::ssize(expected.records) / 400;
            scene.emission.tapes = anyOf({1, 2, 7, 1'000'000});
            scene.launch.threads = anyOf({1, 31, 32, 96, 1024});
            scene.launch.blocks = anyOf({1, 3, 1000});
            const auto threads = static_cast<int>(anyOf({1, 2, 5}));
            if (auto* cpu = dynamic_cast<CpuDevice*>(&device())) cpu->configure({.threads = threads});
            RC_LOG() << nameOf(strategy);
            const bool isSame = emit(device(), scene, Keep::Records) == expected;
            RC_ASSERT(isSame);
        }
    };
    EXPECT_TRUE(holdsAlways(property, GetParam() == Backend::Cuda ? 6 : 12));
}

/// Among many primaries, only those near a region take a walk. Among a few, all do.
TEST_P(Strategies, APrimaryFaresTheSameAmongFewAndAmongMany) {
    for (const int foils : {3, 14}) {
        Words settings{"particles.spread=0.5",       "particles.recycle=true",    "particles.bounds=6 cm",
                       "particles.lifetime=0.23 ns", "field.uniform=[0,0,20 mT]", "run.steps=60",
                       "run.duration=0.6 ns",        "emission.forcing=20"};
        for (int foil = 0; foil < foils; ++foil) {
            const std::string center = fmt::format("center=[{},0,0]", 0.07 * (foil + 1) / foils);
            for (const std::string& key :
                 Words{"material=Cu", "size=[5 um,3 cm,1]", "rotation=[0,0,0.02]", center})
                settings.push_back(fmt::format("region.{}.{}", foil, key));
        }
        const Emitted few = emit(device(), beamWith(500, "300 keV", settings), Keep::Records);
        Emitted many = emit(device(), beamWith(1500, "300 keV", settings), Keep::Records);
        many.particles.resize(500);
        std::erase_if(many.records, [](const Secondary& record) { return record.primary >= 500; });
        EXPECT_GT(few.records.size(), 100U);
        EXPECT_TRUE(few.particles == many.particles && few.records == many.records) << foils;
    }
}

TEST_P(Strategies, TheBusySceneHasEveryProcessAndItsChecksumCoversEveryByte) {
    const Emitted emitted = emit(device(), busyScene(600, 1), Keep::Records);
    std::uint64_t checksum = 0;
    std::array<int, kProcesses> processes{};
    for (std::size_t i = 0; const Secondary& record : emitted.records) {
        checksum += hashOf(record);
        ++processes.at(static_cast<std::size_t>(record.process));
        const Secondary* before = i > 0 ? &emitted.records[i - 1] : nullptr;
        ASSERT_EQ(record.index,
                  before != nullptr && before->primary == record.primary ? before->index + 1 : 0);
        ++i;
    }
    EXPECT_EQ(std::ranges::count(processes, 0), 1) << "Only positrons annihilate.";
    EXPECT_EQ(checksum, emitted.totals.checksum);
    EXPECT_EQ(std::reduce(emitted.map.begin(), emitted.map.end()), 3 * emitted.records.size());
    EXPECT_EQ(std::reduce(emitted.totals.spectrum.begin(), emitted.totals.spectrum.end()),
              3 * emitted.records.size());
    for (std::size_t byte = 0; byte < sizeof(Secondary); ++byte) {
        auto bytes = std::bit_cast<std::array<std::uint8_t, sizeof(Secondary)>>(emitted.records[0]);
        bytes[byte] ^= 0x80;
        EXPECT_NE(hashOf(std::bit_cast<Secondary>(bytes)), hashOf(emitted.records[0]));
    }
}

TEST_P(Strategies, KeepAll60000SecondariesOfOnePrimaryInABufferOf100AndOf1) {
    Scene scene = slabOfRate(1, 61'000);
    const Emitted expected = emit(device(), scene, Keep::Records);
    EXPECT_TRUE(isPoissonAbout(expected.records.size(), 61'000));
    for (const Strategy strategy : kSixStrategies) {
        for (const std::int64_t buffer : {100, 1}) {
            scene.emission.strategy = strategy;
            scene.emission.buffer = buffer;
            EXPECT_TRUE(emit(device(), scene, Keep::Records) == expected)
                << nameOf(strategy) << " " << buffer;
        }
    }
}

// A GPU has kernels of their own for scenes without matter, and `balanced` lists large bursts apart.
TEST_P(Strategies, RatesAloneGiveTheRecordsThatTheyGiveBesideMatter) {
    std::vector<std::string> settings{"particles.spread=0.3",
                                      "particles.recycle=true",
                                      "particles.lifetime=0.25 ns",
                                      "field.uniform=[0,0,20 mT]",
                                      "run.steps=3",
                                      "run.duration=0.4 ns",
                                      "region.0.rate=100",
                                      "region.0.size=[0.1,0.1,0.1]",
                                      "region.1.rate=40000",
                                      "region.1.shape=sphere",
                                      "region.1.radius=5 mm",
                                      "region.1.center=[2 cm,0,0]"};
    Scene scene = beamWith(150, "700 keV", settings);
    settings.insert(settings.end(), {"region.2.material=Cu", "region.2.center=[0,0,100]"});
    const Emitted expected = emit(device(), beamWith(150, "700 keV", settings), Keep::Records);
    ASSERT_GT(expected.records.size(), 20'000U);
    for (const Strategy strategy : kSixStrategies) {
        // The list of large bursts overflows in the smaller buffers, and the other list in the smallest.
        for (const std::int64_t buffer : {64, 640, 1'000'000}) {
            scene.emission.strategy = strategy;
            scene.emission.buffer = buffer;
            const Emitted emitted = emit(device(), scene, Keep::Records);
            EXPECT_TRUE(emitted.records == expected.records) << nameOf(strategy) << " " << buffer;
            EXPECT_EQ(emitted.particles, expected.particles);
            EXPECT_EQ(emitted.totals.regions.at(1).path, expected.totals.regions.at(1).path);
        }
    }
}

TEST_P(Strategies, CountersThatStartJustBelow2To32CarryOn) {
    constexpr std::uint64_t kOrigin = (1ULL << 32) - 10;
    Scene scene = slabOfRate(5, 300);
    const Emitted expected = emit(device(), scene, Keep::Records, kOrigin);
    EXPECT_EQ(expected.records[0].index, kOrigin);
    EXPECT_EQ(expected.records[200].index, kOrigin + 200);
    EXPECT_TRUE(isPoissonAbout(expected.totals.records, 1500));
    EXPECT_EQ(expected.totals.lines[0].count, expected.records.size());
    EXPECT_EQ(std::reduce(expected.map.begin(), expected.map.end()), expected.records.size());
    for (const Strategy strategy : kSixStrategies) {
        scene.emission.strategy = strategy;
        scene.emission.buffer = 200;
        EXPECT_TRUE(emit(device(), scene, Keep::Records, kOrigin) == expected) << nameOf(strategy);
    }
}

TEST_P(Strategies, MoreThan2To25HitsInOneBinCountExactly) {
    Scene scene = slabOfRate(64, 530'000);
    scene.emission.mapCells = 1;
    Simulation simulation(device(), scene);
    std::uint64_t hits = 0;
    const SecondaryListener listener =
        watchSecondaries(simulation, [&](const RecordBatch& batch) { hits += batch.count; });
    runToEnd(simulation);
    EXPECT_GT(hits, 1U << 25);
    EXPECT_EQ(emissionTotalsOf(simulation).spectrum.at(channelOf(kElectronVoltMetres / 557.7e-9)), hits);
    EXPECT_EQ(emissionOf(simulation)->tallies().map().at(0), hits);
}

TEST_P(Strategies, SwitchInFlightAndKeepTheTallies) {
    Scene scene = busyScene(100, 3);
    Simulation simulation(device(), scene);
    for (std::int64_t step = 1; step <= 5; ++step) {
        scene.emission.strategy = kSixStrategies.at(static_cast<std::size_t>(step));
        scene.emission.buffer = 50 * step;
        scene.regions[0].name = fmt::format("name {}", step);
        EXPECT_FALSE(simulation.apply(scene));
        simulation.takeStep(step);
    }
    EXPECT_TRUE(emissionTotalsOf(simulation) == emit(device(), scene).totals);

    scene.regions[1].rate = 1;
    EXPECT_FALSE(simulation.apply(scene));
    EXPECT_EQ(emissionTotalsOf(simulation).records, 0U) << "Tallies of other regions must not be mixed in.";
}

TEST_P(Strategies, AStepThatWouldTakeHoursGivesWayAndLeavesThePrimariesWhole) {
    Scene scene = slabOfRate(40, 1e13);
    scene.emission.buffer = 1000;
    scene.emission.strategy = Strategy::Count;
    Simulation simulation(device(), scene);
    const SecondaryListener listener = watchSecondaries(
        simulation, [&](const RecordBatch& /*batch*/) { device().setInterrupt([] { return true; }); });
    simulation.takeStep(1);
    device().setInterrupt({});
    EXPECT_EQ(emissionTotalsOf(simulation).records, 0U);
    EXPECT_EQ(particlesOf(simulation), emit(device(), slabOfRate(40, 1)).particles);
}

GYRO_SUITE_ON(GpuStrategies, Backend::Cuda);

// With the code for matter in it, that kernel keeps 2 KB a thread in memory and takes eight times as long.
TEST_P(GpuStrategies, RatesAloneTakeAKernelThatHoldsItsWalkInRegisters) {
    Scene scene = slabOfRate(1000, 0.1);
    scene.emission.strategy = Strategy::Atomic;
    Simulation simulation(device(), scene);
    simulation.takeStep(1);
    EXPECT_LT(factsOfLastKernel(device(), 128)
                  .value_or(KernelFacts{.localBytes = SIZE_MAX, .limit = {}})
                  .localBytes,
              512U);
}

TEST_P(GpuStrategies, OneRunPasses2To32Secondaries) {
    Scene scene = slabOfRate(1 << 16, 70'000);
    const EmissionTotals balanced = emit(device(), scene).totals;
    EXPECT_GT(balanced.records, 1ULL << 32);
    EXPECT_TRUE(isPoissonAbout(balanced.records, 70'000.0 * (1 << 16)));
    scene.emission.strategy = Strategy::Suspend;
    scene.emission.buffer =
        std::min<std::int64_t>(40'000'000, static_cast<std::int64_t>(device().availableBytes() / 300));
    EXPECT_TRUE(emit(device(), scene).totals == balanced);
}

}  // namespace gyro
