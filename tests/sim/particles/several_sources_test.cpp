#include "sim/run/run.hpp"
#include "sim/run/strategy_trial.hpp"
#include "sim/scene/scene_reader.hpp"
#include "tests/support/emitting.hpp"

namespace gyro {
namespace {

Scene sceneOfText(const std::string& text) {
    return parseScene(text, "test", ".").scene;
}

/// Succeeds if both hold the same orbits, whatever their ids.
testing::AssertionResult haveSameOrbits(std::span<const ParticleRecord> a,
                                        std::span<const ParticleRecord> b) {
    const auto state = [](const ParticleRecord& p) { return std::tuple(p.x, p.u, p.status, p.life); };
    return testing::AssertionResult(!a.empty() && std::ranges::equal(a, b, {}, state, state));
}

constexpr const char* kStorm = R"(
    run = { duration = "80 ns", steps = 200 }
    field = { uniform = [0, 0, "1 mT"], electric = ["5 kV/m", 0, 0], turbulence = { modes = 64, shortest = 2 } }
)";
constexpr const char* kElectrons = "[[source]]\ncount = 70\nsource = 'ball'\nbounds = 9\n";
constexpr const char* kProtons =
    "[[source]]\nspecies = 'proton'\ncount = 45\nenergy = '20 keV'\nlifetime = '30 ns'\nrecycle = true\n";

GYRO_SUITE_ON_EACH_BACKEND(SeveralSources);

TEST_P(SeveralSources, GiveTheSameOrbitsTogetherAsEachAlone) {
    for (const Integrator integrator : {Integrator::Rk4, Integrator::Nystrom, Integrator::Boris}) {
        const auto run = [&](const std::string& sources) {
            Scene scene = sceneOfText(kStorm + sources);
            scene.run.integrator = integrator;
            return runScene(device(), scene);
        };
        const std::vector<ParticleRecord> both = run(std::string(kElectrons) + kProtons);
        EXPECT_TRUE(haveSameOrbits(std::span(both).first(70), run(kElectrons)));
        EXPECT_TRUE(haveSameOrbits(std::span(both).subspan(70), run(kProtons)));
        for (std::int64_t id = 0; const ParticleRecord& particle : both) EXPECT_EQ(particle.id, id++);
    }
}

TEST_P(SeveralSources, OfOneSpeciesDrawDifferentStarts) {
    const std::vector<ParticleRecord> starts =
        particlesOf(Simulation(device(), sceneOfText("source = [{ count = 2000 }, { count = 2000 }]")));
    Tally alignment;
    for (std::size_t i = 0; i < 2000; ++i) alignment.add(dot(unit(starts[i].u), unit(starts[2000 + i].u)));
    EXPECT_NEAR(alignment.mean(), 0, 4 * std::sqrt(1.0 / 3 / 2000));
}

TEST_P(SeveralSources, EachSpeciesTurnsAtItsOwnGyroFrequency) {
    // q/m in C/kg, from CODATA 2018.
    const std::vector<std::pair<const char*, double>> ratios{
        {"electron", -1.75882001076e11}, {"positron", 1.75882001076e11}, {"proton", 9.5788331560e7},
        {"antiproton", -9.5788331560e7}, {"alpha", 4.82245074e7},        {"muon", -8.50623696e8}};
    std::string text = "run = { duration = '4 ns', steps = 400 }\nfield.uniform = [0, 0, '1 mT']\n";
    for (const auto& [name, ratio] : ratios)
        text +=
            fmt::format("[[source]]\nspecies = '{}'\ncount = 1\nsource = 'beam'\nenergy = '1 meV'\n", name);
    for (std::size_t i = 0; const ParticleRecord& particle : runScene(device(), sceneOfText(text))) {
        const double expected = -ratios[i].second * 1e-3 * 4e-9;
        EXPECT_NEAR(std::atan2(particle.u.y, particle.u.x) / expected, 1, 1e-7) << ratios[i].first;
        ++i;
    }
}

TEST_P(SeveralSources, ShareTheStepOfTheOneThatNeedsTheShortest) {
    const auto stepsOf = [&](const char* sources) {
        return Simulation(
                   device(),
                   sceneOfText(
                       std::string("run.duration = '1 ms'\nfield.uniform = [0, 0, '1 mT']\nsource = ") +
                       sources))
            .scales()
            .steps;
    };
    EXPECT_EQ(stepsOf("[{ species = 'proton', count = 1 }, { count = 1 }]"), stepsOf("[{ count = 1 }]"));
    EXPECT_LT(stepsOf("[{ species = 'proton', count = 1 }, { count = 0 }]"),
              stepsOf("[{ count = 1 }]") / 100);
}

TEST_P(SeveralSources, EachHaveTheirOwnDiffusionRows) {
    // In free flight, the mean of dxx, dyy and dzz is v²t/6.
    Simulation simulation(device(), sceneOfText("run.duration = '1 us'\nsource = [{ count = 50, energy = '1 "
                                                "keV' }, { count = 60, species = 'alpha' }]"));
    const std::vector<std::vector<DiffusionRow>> rows = runToEnd(simulation);
    for (std::size_t i = 0; i < 2; ++i) {
        const Vec3d d = rows[i].back().value;
        EXPECT_NEAR((d.x + d.y + d.z) / 3 / (square(simulation.scales().sources[i].speed) * 1e-6 / 6), 1,
                    1e-12);
    }
}

TEST_P(SeveralSources, DepositInMatterWhatEachDoesAlone) {
    const std::string slab = R"(run = { integrator = "boris", duration = "1 ns", steps = 20 }
        region = [{ material = "water", center = [0.55, 0, 0], emits = ["xray"] }]
    )";
    const std::string electrons = "[[source]]\ncount = 40\nsource = 'beam'\nenergy = '300 keV'\n";
    const std::string positrons = "[[source]]\ncount = 30\nsource = 'beam'\nspecies = 'positron'\n";
    const Emitted first = emit(device(), sceneOfText(slab + electrons));
    const Emitted second = emit(device(), sceneOfText(slab + positrons));
    const Emitted both = emit(device(), sceneOfText(slab + electrons + positrons));
    EXPECT_TRUE(haveSameOrbits(std::span(both.particles).subspan(40), second.particles));
    EXPECT_EQ(both.totals.records, first.totals.records + second.totals.records);
    EXPECT_NEAR(both.totals.regions[0].deposited /
                    (first.totals.regions[0].deposited + second.totals.regions[0].deposited),
                1, 1e-14);
}

TEST_P(SeveralSources, AreAllUnchangedByAnInterruptedStep) {
    Scene scene = sceneOfText(std::string(kStorm) + kElectrons + kProtons);
    scene.launch.stepping = Stepping::Staged;
    Simulation simulation(device(), scene);
    const std::vector<ParticleRecord> before = particlesOf(simulation);
    int passes = 0;
    device().setInterrupt([&] { return ++passes == 8; });  // The second source's last pass.
    EXPECT_THROW(simulation.takeStep(1), Interrupted);
    device().setInterrupt({});
    EXPECT_EQ(particlesOf(simulation), before);
}

GYRO_SUITE_ON_EACH_BACKEND(EndedParticles);

TEST_P(EndedParticles, LeaveTheActiveList) {
    Simulation simulation(device(),
                          sceneWith({"particles.count=4000", "particles.source=ball", "particles.bounds=1.5",
                                     "run.steps=1000", "run.duration=20 ns"}));
    std::size_t flying = 4000;
    for (std::int64_t step = 1; step <= 400; ++step) {
        simulation.takeStep(step);
        const std::size_t active = simulation.sources().front()->active().count;
        if (step % 8 == 1) flying = static_cast<std::size_t>(momentsOf(simulation).flying());
        ASSERT_GE(active, flying);
        ASSERT_LE(active, flying + flying / 31);
    }
    EXPECT_LT(flying, 200U);
}

TEST_P(EndedParticles, LetARunOfATrillionStepsFinish) {
    Simulation simulation(device(), sceneWith({"particles.count=100", "particles.bounds=1", "run.steps=1e12",
                                               "run.duration=100 s"}));
    runToEnd(simulation);
    EXPECT_EQ(simulation.stepsTaken(), 1'000'000'000'000);
    EXPECT_EQ(simulation.time(), 100);
}

TEST_P(EndedParticles, DoNotEndARunInWhichOthersWaitToBeReleased) {
    const Scene scene = sceneWith({"particles.count=5", "particles.bounds=1", "particles.release=90 us",
                                   "run.steps=1e5", "run.duration=100 us"});
    for (const ParticleRecord& particle : runScene(device(), scene))
        EXPECT_EQ(particle.status, static_cast<int>(Status::Escaped));
}

TEST_P(EndedParticles, ChangeNoRecordOfAnyStrategy) {
    Scene scene =
        sceneWith({"particles.count=600", "particles.source=ball", "particles.bounds=1.5", "run.steps=100",
                   "run.duration=10 ns", "run.integrator=boris", "region.0.shape=sphere", "region.0.radius=2",
                   "region.0.rate=9", "emission.buffer=64"});
    const Emitted expected = emit(device(), scene, Keep::Records);
    EXPECT_TRUE(isPoissonAbout(expected.totals.records, 9 * expected.totals.regions[0].path));
    for (const Strategy strategy : kSixStrategies) {
        scene.emission.strategy = strategy;
        EXPECT_TRUE(emit(device(), scene, Keep::Records) == expected) << nameOf(strategy);
    }
}

}  // namespace

}  // namespace gyro
