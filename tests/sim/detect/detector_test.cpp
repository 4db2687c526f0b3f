#include "sim/run/run.hpp"
#include "tests/support/support.hpp"

namespace gyro {
namespace {

GYRO_SUITE_ON_EACH_BACKEND(Detectors);

TEST_P(Detectors, CountTheSolidAngleThatTheyCover) {
    const Ending ending = endingOf(device(), sceneFrom(R"(run = { duration = "20 ns", steps = 1 }
  particles = { count = 60000, energy = "1 MeV" }
  detector = [{ size = [2, 2], center = [1, 0, 0], rotation = [0, "90 deg", 0], absorbs = false }, { shape = "disc", radius = 1, center = [0, 0, -1] }, { shape = "sphere", radius = 3 }])"));
    EXPECT_NEAR(static_cast<double>(ending.detectors[0].count), 10'000, 400);
    EXPECT_NEAR(static_cast<double>(ending.detectors[1].count), 30'000 * (1 - std::sqrt(0.5)), 400);
    EXPECT_EQ(ending.detectors[1].count + ending.detectors[2].count, 60'000U);
    EXPECT_NEAR(ending.detectors[2].meanTime * length(velocityOf(ending.starts[0].u)), 3, 1e-9);
    EXPECT_NEAR(ending.detectors[2].meanEnergy, 1e6, 1e-3);
}

TEST_P(Detectors, CountsDoNotDependOnTheStep) {
    // A helix of radius r from the origin passes x = d twice a turn if it reaches that far, grazes included.
    const std::string text = R"(run = { duration = "36.4230 ns", tolerance = 1e-7 }
  particles = { count = 500, energy = "10 keV" }
  field.uniform = [0, 0, "3 mT"]
  detector = [{ center = [0.1, 0, 0], size = [9, 9], rotation = [0, "90 deg", 0], absorbs = false }])";
    for (const char* steps : {"run.steps=1", "run.steps=37", "run.steps=1000"}) {
        const Ending ending = endingOf(device(), sceneFrom(text, {steps}));
        std::uint64_t expected = 0;
        for (const ParticleRecord& start : ending.starts)
            expected += (std::hypot(start.u.x, start.u.y) - start.u.y) * kElectronMass * kLightSpeed /
                                    (kElementaryCharge * 3e-3) >
                                0.1
                            ? 6
                            : 0;
        EXPECT_EQ(ending.detectors[0].count, expected) << steps;
    }
}

TEST_P(Detectors, ASpectrometersHitsLieAtTwiceTheRadius) {
    for (const char* steps : {"run.steps=1", "run.steps=200"}) {
        Words settings{steps, "detector.0.center=[0,0,0]",
                       "detector.0.size=[1,1]"};  // It covers the slit too.
        for (int i = 0; i < 3; ++i) {
            for (const char* key : {"count=1", "recycle=false", "spread=0", "width=0"})
                settings.push_back(fmt::format("source.{}.{}", i, key));
        }
        const Ending ending = endingOf(device(), loadScene("mass-spectrometer", settings).scene);
        EXPECT_EQ(ending.detectors[0].count, 3U);
        for (std::size_t i = 0; const double mass : {19.992, 20.994, 21.991})
            EXPECT_NEAR(ending.particles[i++].x.x /
                            (2 * std::sqrt(2 * mass * kAtomicMass * 2000 / kElementaryCharge) / 0.3),
                        1, 1e-4);
    }
}

TEST_P(Detectors, SeeNothingPastAParticlesBoundsOrLifetime) {
    for (const char* limit : {"particles.bounds=0.99", "particles.lifetime=3.5 ns"})
        EXPECT_EQ(endingOf(device(), sceneFrom("run = { duration = '9 ns', steps = 1 }\nparticles.count = "
                                               "50\ndetector = [{ shape = 'sphere', radius = 1 }]",
                                               {limit}))
                      .detectors[0]
                      .count,
                  0U);
}

TEST_P(Detectors, FollowParticlesThroughMatterAndShieldWhatLiesBehind) {
    Simulation simulation(device(), sceneFrom(R"(run = { duration = "50 ns", steps = 2 }
  particles = { count = 2000, energy = "1 MeV", source = "beam", direction = [0, 0, 1], position = [0, 0, -0.01] }
  region = [{ size = [9, 9, "0.8 mm"], material = "Al", emits = [] }, { center = [0, 0, 0.03], size = [1, 1, 0.01], material = "Pb", emits = [] }]
  detector = [{ center = [0, 0, 0.002], size = [99, 99] }, { center = [0, 0, -0.02], size = [99, 99] }])"));
    runToEnd(simulation);
    const EmissionTotals totals = emissionTotalsOf(simulation);
    double energy = (totals.regions[0].deposited + totals.regions[0].radiated) / kElectronVolt;
    for (std::size_t i = 0; i < 2; ++i) {
        const DetectorReading reading = simulation.find<Crossings>()->tallies().read(i);
        EXPECT_GT(reading.count, 100U);
        energy += reading.meanEnergy * static_cast<double>(reading.count);
    }
    EXPECT_NEAR(energy / 2000e6, 1, 1e-6);
    EXPECT_EQ(totals.regions[1].path, 0);
}

TEST_P(Detectors, CountAfreshOnlyAfterAChangeOfThePhysics) {
    Scene scene = sceneFrom(
        "run = { duration = '9 ns', steps = 1 }\nparticles.count = 50\ndetector = [{ shape = 'sphere', "
        "radius = 1 }]");
    Simulation simulation(device(), scene);
    simulation.takeStep(1);
    scene.detectors[0].name = "screen";
    simulation.apply(scene);
    EXPECT_EQ(simulation.find<Crossings>()->tallies().read(0).count, 50U);
    scene.field.uniform.magnetic.z = 1e-3;
    simulation.apply(scene);
    EXPECT_EQ(simulation.find<Crossings>()->tallies().read(0).count, 0U);
}

}  // namespace
}  // namespace gyro
