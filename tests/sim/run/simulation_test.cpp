#include <fmt/ranges.h>

#include "sim/run/run.hpp"
#include "sim/scene/presets.hpp"
#include "tests/support/support.hpp"

namespace gyro {
namespace {

Scene smallStorm() {
    return sceneWith({"particles.count=5003", "particles.source=ball", "particles.recycle=true",
                      "particles.bounds=8", "field.turbulence.modes=200", "run.duration=100 ns",
                      "run.steps=25"});
}

}  // namespace

TEST(OneSeed, GivesOneResultWithAnyThreadCount) {
    const auto resultWith = [](int threads, std::int64_t seed) {
        CpuDevice cpu(threads);
        Scene scene = smallStorm();
        scene.seed = seed;
        Simulation simulation(cpu, scene);
        const double diffusion = runToEnd(simulation).front().back().value.x;
        return std::pair(particlesOf(simulation), diffusion);
    };
    const auto expected = resultWith(1, 1);
    for (const int threads : {2, 3, 7}) EXPECT_TRUE(resultWith(threads, 1) == expected) << threads;
    EXPECT_NE(resultWith(1, 2).second, expected.second);
}

GYRO_SUITE_ON_EACH_BACKEND(Running);

TEST_P(Running, AParticleDoesNotDependOnHowManyOthersThereAre) {
    Scene scene = smallStorm();
    const std::vector<ParticleRecord> many = runScene(device(), scene);
    scene.particles.count = 3;
    EXPECT_TRUE(std::ranges::equal(runScene(device(), scene), std::span(many).first(3)));
}

TEST_P(Running, AFieldEditLetsTheParticlesFlyOnAndASourceEditRestartsThem) {
    Scene scene = smallStorm();
    Simulation simulation(device(), scene);
    simulation.takeStep(1);
    const std::vector<ParticleRecord> before = particlesOf(simulation);
    const double strength = momentsOf(simulation).field.mean();

    scene.field.turbulence.rms *= 3;
    EXPECT_FALSE(simulation.apply(scene));
    EXPECT_TRUE(particlesOf(simulation) == before);
    EXPECT_NEAR(momentsOf(simulation).field.mean() / strength, 3, 0.05);

    scene.particles.count = 77;
    EXPECT_TRUE(simulation.apply(scene));
    EXPECT_EQ(simulation.time(), 0);
    EXPECT_EQ(particlesOf(simulation), particlesOf(Simulation(device(), scene)));
}

TEST_P(Running, ARefusedEditChangesNothing) {
    const TemporaryFolder folder;
    Simulation simulation(device(), smallStorm());
    Scene tooMany = smallStorm();
    tooMany.particles.count = 1'000'000'000'000;
    EXPECT_TRUE(refuses([&] { simulation.apply(tooMany); }, {"particles.count", "TiB of memory", "Try"}));
    Scene broken = smallStorm();
    broken.particles.count = 5;
    broken.field.turbulence.file = folder.write("modes.csv", "kx,ky,kz,bx,by,bz,phase\n1,2,3\n");
    EXPECT_TRUE(refuses([&] { simulation.apply(broken); }, {"modes.csv:2"}));
    runToEnd(simulation);
    EXPECT_TRUE(particlesOf(simulation) == runScene(device(), smallStorm()));
}

TEST_P(Running, AStepThatIsInterruptedLeavesNoTrace) {
    Scene scene = smallStorm();
    scene.launch.stepping = Stepping::Staged;
    Simulation simulation(device(), scene);
    int passes = 0;
    device().setInterrupt([&] { return ++passes == 3; });
    EXPECT_THROW(simulation.takeStep(1), Interrupted);
    device().setInterrupt({});
    runToEnd(simulation);
    EXPECT_TRUE(particlesOf(simulation) == runScene(device(), scene));
}

TEST_P(Running, TheResolvedSceneRepeatsTheRun) {
    Simulation simulation(
        device(), sceneWith({"particles.count=50", "particles.recycle=true", "field.turbulence.modes=200"}));
    runToEnd(simulation);
    EXPECT_EQ(runScene(device(), resolvedSceneOf(simulation)), particlesOf(simulation));
}

TEST_P(Running, AStepTooLongForTheOrbitGetsAWarning) {
    const auto warnings = [&](const char* field, const char* steps) {
        return Simulation(device(), sceneWith({"particles.count=1", field, "run.duration=1 us", steps}))
            .scales()
            .warnings;
    };
    EXPECT_TRUE(mentions(warnings("field.uniform=[0,0,1 mT]", "run.steps=10").at(0),
                         {"too long", "gyration", "run.steps to 76"}));
    EXPECT_TRUE(
        mentions(warnings("field.turbulence.rms=1 nT", "run.steps=10").at(0), {"too long", "structure"}));
    EXPECT_TRUE(warnings("field.uniform=[0,0,1 mT]", "run.steps=76").empty());
    EXPECT_TRUE(warnings("field.turbulence.rms=1 nT", "run.steps=").empty());
}

TEST_P(Running, TheAutomaticStepKeepsEnergyAndACoarseOneIsReported) {
    for (const char* integrator : {"run.integrator=rk4", "run.integrator=nystrom"}) {
        for (const char* energy :
             {"particles.energy=30 keV", "particles.energy=1 MeV", "particles.energy=20 MeV"}) {
            Simulation simulation(device(), sceneWith({integrator, energy, "particles.count=64",
                                                       "field.turbulence.modes=256"}));
            runToEnd(simulation);
            EXPECT_NEAR(momentsOf(simulation).drift.mean(), 0, 0.01) << integrator << ' ' << energy;
        }
    }
    Simulation coarse(
        device(), sceneWith({"run.steps_per_orbit=32", "particles.count=64", "field.turbulence.modes=256"}));
    runToEnd(coarse);
    EXPECT_TRUE(mentions(warningsOf(coarse).at(0), {"energy has drifted", "run.tolerance"}));
}

TEST_P(Running, TheStepSuitsTheStrongestFieldThatParticlesReach) {
    // This whole beam is inside the loss cone, and meets 50 times the field that it starts in.
    Scene scene =
        sceneWith({"field.mirror.strength=60 mT", "field.mirror.ratio=50", "particles.count=8",
                   "particles.source=beam", "particles.energy=10 keV", "particles.direction=[0,0,1]",
                   "particles.spread=0.1", "particles.bounds=1.2", "run.duration=35 ns"});
    for (const ParticleRecord& particle : runScene(device(), scene))
        EXPECT_EQ(particle.status, static_cast<int>(Status::Escaped));
    scene.run.stepsPerOrbit = 64;
    EXPECT_TRUE(mentions(Simulation(device(), scene).scales().warnings.at(0),
                         {"strongest field", "run.steps_per_orbit to 400"}));
}

TEST_P(Running, DriftIsSeenInEndedParticlesAndApartFromElectricWork) {
    const auto driftOf = [&](const char* steps, const char* more) {
        Simulation simulation(device(), sceneWith({"particles.count=9", "field.uniform=[0,0,1 mT]",
                                                   "field.electric=[20 kV/m,0,5 kV/m]", steps, more}));
        runToEnd(simulation);
        return std::pair(momentsOf(simulation).drift.mean(),
                         fmt::format("{}", fmt::join(warningsOf(simulation), " ")));
    };
    EXPECT_NEAR(driftOf("run.steps_per_orbit=128", "seed=1").first, 0, 1e-6);
    EXPECT_TRUE(mentions(driftOf("run.steps_per_orbit=8", "particles.lifetime=1.5 us").second,
                         {"energy has drifted"}));
}

TEST_P(Running, RecyclingFromRestNeedsALimit) {
    EXPECT_TRUE(
        refuses([&] { Simulation(device(), sceneWith({"particles.energy=0", "particles.recycle=true"})); },
                {"at rest", "particles.bounds"}));
}

TEST_P(Running, EveryPresetKeepsItsEnergyAndWarnsOnlyOfMattersModels) {
    for (const Preset& preset : presets()) {
        Scene scene = loadScene(preset.name).scene;
        scene.particles.count = std::min<std::int64_t>(scene.particles.count, 64);
        const bool arePaired = scene.field.turbulence.sampling == Sampling::Paired;
        scene.field.turbulence.modes =
            std::min<std::int64_t>(scene.field.turbulence.modes, arePaired ? 9216 : 256);
        if (!scene.particles.enabled) continue;
        coarsen(scene.flow, 40'000);
        if (scene.field.table.gigabytes) scene.field.table.gigabytes = 0.2;
        Simulation simulation(device(), scene);
        for (const std::string& warning : simulation.scales().warnings)
            EXPECT_TRUE(warning.starts_with("in this matter")) << preset.name << ": " << warning;
        EXPECT_FALSE(runToEnd(simulation).front().empty()) << preset.name;
        EXPECT_NEAR(momentsOf(simulation).drift.mean(), 0, 2e-3) << preset.name;
    }
}

}  // namespace gyro
