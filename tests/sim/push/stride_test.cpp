#include "sim/compute/cpu_device.hpp"
#include "sim/field/inlined_field.hpp"
#include "sim/run/checkpoint.hpp"
#include "sim/run/sweep.hpp"
#include "tests/support/strides.hpp"
#include "tests/support/tables.hpp"

namespace gyro {
namespace {

const Words kBeamOfElectrons{"particles.count=150",  "particles.energy=1 MeV",       "particles.source=ball",
                             "particles.radius=0.8", "particles.position=[2,0,0.2]", "run.duration=200 ns",
                             "run.steps=150"};
const Words kPlanet{"field.dipole.radius=1", "field.dipole.strength=0.05"};

/// Between them, they have everything that makes a step other than plain.
std::vector<Words> scenesToFuse(const TemporaryFolder& folder) {
    const auto ripple = [](Vec3d x) { return Vec3d{0.3 * std::sin(x.y), 0.5, std::cos(x.x)} * 5e-3; };
    const std::string table = "field.table.file=" + folder.write("map.npy", npyOf({5, 5, 5}, ripple));
    return {
        kPlanet,
        kPlanet + Words{"field.dipole.absorbs=true", "particles.bounds=2.5", "particles.pitch=30 deg"},
        kPlanet + Words{"field.dipole.absorbs=true", "particles.recycle=true", "particles.lifetime=45 ns"},
        kPlanet + Words{"field.dipole.absorbs=true", "particles.recycle=true", "particles.radius=2",
                        "particles.bounds=2.5"},
        {"field.mirror.length=6", "field.mirror.strength=0.01", "particles.release=80 ns",
         "particles.lifetime=70 ns"},
        {"field.uniform=[0,0,0.004]", "field.electric=[2e5,0,1e4]", "run.backward=true"},
        {"field.part.0.type=uniform", "field.part.0.shape=box", "field.part.0.size=[6,5,7]",
         "field.part.0.b=[0,0.01,0]", "field.part.0.e=[1e5,0,0]", "field.part.1.type=charge",
         "field.part.1.charge=2e-5"},
        {"field.part.0.type=loop", "field.part.0.radius=3", "field.part.0.current=4e4", "particles.count=2"},
        kPlanet + Words{"field.part.0.type=formula", "field.part.0.bx=-0.1*x*z/(x^2+y^2+z^2)^2.5",
                        "field.part.0.bz=4e-3*exp(-(y/3)^2)", "field.part.0.rotation=[0.3,0,1]"},
        {"field.part.0.type=formula", "field.part.0.bz=0.01*(1+0.1*sin(x/2))*(y<0.9)",
         "field.part.0.ex=-1e5*x", "field.part.0.shape=sphere", "field.part.0.radius=2.9",
         "field.part.1.type=formula", "field.part.1.by=1e-3*sqrt(6-z)", "particles.recycle=true"},
        {"field.part.0.type=formula", "field.part.0.bz=4e-3*tanh(x/0.3)", "field.electric=[0,1e5,0]",
         "particles.count=2"},
        {"field.part.0.type=formula", "field.part.0.bx=-0.15*x*z/(x^2+y^2+z^2)^2.5",
         "field.part.0.bz=0.05*(x^2+y^2-2*z^2)/(x^2+y^2+z^2)^2.5",
         "field.part.0.by=-0.15*y*z/(x^2+y^2+z^2)^2.5", "particles.pitch=50 deg"},
        {"field.turbulence.modes=90", "field.turbulence.rms=4 mT", "field.turbulence.shortest=3"},
        {"field.turbulence.modes=20", "field.turbulence.shortest=3", table, "field.table.outside=zero",
         "field.table.origin=[0,-2,-2]"}};
}

std::vector<Words> methodsToFuse() {
    std::vector<Words> methods;
    for (const std::string integrator : {"rk4", "nystrom", "boris", "higuera-cary"}) {
        methods.push_back({"run.integrator=" + integrator, "run.steps=600"});
        methods.push_back({"run.integrator=" + integrator, "run.tolerance=1e-3"});
    }
    return methods;
}

}  // namespace

GYRO_SUITE_ON_EACH_BACKEND(Strides);

TEST(FusedStepsOnCpu, EqualStagedOnesToTheBitAtEveryWidth) {
    const TemporaryFolder folder;
    CpuDevice cpu(2);
    for (const Words& scene : scenesToFuse(folder)) {
        for (int turn = 0; const Words& method : methodsToFuse()) {
            const Words settings = kBeamOfElectrons + scene + method;
            cpu.configure({1 + turn % 2, 4 << turn % 3});
            ++turn;
            EXPECT_TRUE(remainsAfterStrides(cpu, settings, 1000) ==
                        remainsAfterStrides(cpu, settings, 1, false))
                << testing::PrintToString(scene + method);
        }
    }
}

TEST_P(Strides, OfAnyLengthGiveTheSameBits) {
    const TemporaryFolder folder;
    for (const Words& scene : scenesToFuse(folder)) {
        for (const Words& method : methodsToFuse()) {
            const Words settings = kBeamOfElectrons + scene + method;
            const Remains whole = remainsAfterStrides(device(), settings, 1000);
            for (const int stride : {1, 7})
                EXPECT_TRUE(remainsAfterStrides(device(), settings, stride) == whole)
                    << stride << testing::PrintToString(scene + method);
        }
    }
}

/// A GPU has one kernel for a few particles among many waves, and two for many.
TEST_P(Strides, FollowTheOrbitsOfStagedStepsAmongWaves) {
    for (const auto& [count, modes] : {std::pair(13, 700), {13, 30}, {4100, 130}}) {
        for (const Words& method :
             {Words{"run.integrator=rk4", "run.tolerance=1e-5"},
              Words{"run.integrator=boris", "run.steps=100", "particles.position=[3e7,-2e6,-1]"}}) {
            const Words settings =
                method + Words{setting("particles.count", count), setting("field.turbulence.modes", modes),
                               "field.turbulence.shortest=5", "field.turbulence.placement=auto",
                               "run.duration=30 ns"};
            const Remains fused = remainsAfterStrides(device(), settings, 16);
            const Remains staged = remainsAfterStrides(device(), settings, 1, false);
            for (std::size_t i = 0; i < fused.particles.size(); ++i)
                ASSERT_LT(length(fused.particles[i].x - staged.particles[i].x), 1e-3)
                    << testing::PrintToString(settings);
        }
    }
}

/// Expects the first particles to end alike, however many others there are.
static void expectSameAmong(Device& device, const Words& settings, std::initializer_list<int> counts) {
    const Vec3d start = sceneWith(settings).particles.position;
    const Remains few = remainsAfterStrides(device, settings + Words{"particles.count=13"}, 16);
    for (const int count : counts) {
        Remains many = remainsAfterStrides(device, settings + Words{setting("particles.count", count)}, 16);
        const auto unmoved = std::ranges::count(many.particles, start, &ParticleRecord::x);
        many.particles.resize(13);
        EXPECT_TRUE(few.particles == many.particles && unmoved == 0)
            << count << testing::PrintToString(settings);
    }
}

/// A GPU has three kernels for these counts, which sum waves in tiles. The second spectrum spans more octaves
/// than 64 bits of a position hold, and so is too wide for Boris to sum it without tiles.
TEST_P(Strides, GiveAParticleTheSameBitsAmongFewAndAmongMany) {
    const Words waves{"field.turbulence.modes=301", "field.turbulence.placement=auto", "run.duration=5 ns"};
    const Words narrow = waves + Words{"field.turbulence.shortest=5", "run.tolerance=1e-4"};
    const Words wide = waves + Words{"field.turbulence.shortest=1e-9", "run.steps=20"};
    expectSameAmong(device(), narrow + Words{"run.integrator=rk4"}, {2000, 4100});
    expectSameAmong(device(), narrow + Words{"run.integrator=boris"}, {2000});
    for (const char* integrator : {"run.integrator=boris", "run.integrator=rk4"})
        expectSameAmong(device(), wide + Words{integrator}, {2000, 4100});
}

/// A GPU has fewer threads than that, so each takes several particles.
TEST_P(Strides, TakeEveryParticleOfAQueueAsTheyTakeItAlone) {
    const int many = GetParam() == Backend::Cuda ? 150'001 : 1001;
    for (const Words& field :
         {Words{"field.dipole.radius=1", "field.dipole.strength=0.1", "field.dipole.absorbs=true"},
          Words{"field.part.0.type=formula", "field.part.0.bz=0.01*exp(-x^2)"},
          Words{"field.turbulence.modes=20", "field.turbulence.shortest=3",
                "field.turbulence.placement=auto"}}) {
        for (const char* step : {"run.steps=40", "run.tolerance=1e-4"})
            expectSameAmong(device(),
                            field + Words{"particles.position=[1.5,0,0]", "run.integrator=boris",
                                          "run.duration=8 ns", step},
                            {many});
    }
}

/// A GPU's blocks each take several batches of these, and the threads that have no particle must not count on
/// through them.
TEST_P(Strides, OfTheGreatestLengthTakeSeveralBatchesAmongWaves) {
    const Words settings{
        "field.turbulence.modes=2000", "field.turbulence.shortest=5", "field.turbulence.placement=auto",
        "run.integrator=boris",        "run.duration=1 us",           "run.steps=4096"};
    if (GetParam() == Backend::Cpu) GTEST_SKIP() << "The CPU takes staged steps among so many waves.";
    Remains many =
        remainsAfterStrides(device(), settings + Words{"particles.count=5000"}, Stepper::kLongestStride);
    many.particles.resize(13);
    EXPECT_TRUE(many.particles ==
                remainsAfterStrides(device(), settings + Words{"particles.count=13"}, 100).particles);
}

TEST_P(Strides, ThatAreInterruptedGoOnFromACheckpoint) {
    const TemporaryFolder folder;
    const Words settings = kBeamOfElectrons + Words{"field.uniform=[0,0,0.005]", "run.tolerance=1e-7",
                                                    "particles.release=50 ns", "particles.count=700"};
    Simulation stopped(device(), sceneWith(settings));
    device().setInterrupt([] { return true; });
    EXPECT_THROW(stopped.takeSteps(1, 100), Interrupted);
    device().setInterrupt({});
    ASSERT_EQ(stopped.openSteps(), 100);
    CheckpointWriter(folder.path("open.gyro"), SceneBundle(stopped.scene()), stopped).commit();

    Simulation resumed(device(), stopped.scene());
    Simulation staged(device(), sceneWith(settings + Words{"launch.stepping=staged"}));
    for (Simulation* simulation : {&resumed, &staged})
        Checkpoint(folder.path("open.gyro")).restore(*simulation);
    for (Simulation* simulation : {&stopped, &resumed, &staged})
        runSteps(*simulation, Communicator::alone(), {}, {});
    const Remains whole = remainsAfterStrides(device(), settings, 1000);
    EXPECT_TRUE(remainsOf(stopped) == whole);
    EXPECT_TRUE(remainsOf(resumed) == whole);

    // Staged steps finish the stride in other substeps, and so agree only as far as the tolerance has it.
    EXPECT_EQ(staged.stepsTaken(), 150);
    for (std::size_t i = 0; const ParticleRecord& particle : particlesOf(staged))
        ASSERT_LT(length(particle.x - whole.particles[i++].x), 1e-3);
}

TEST(FusedStepsOnCpu, LeaveAStrideThatStagedFixedStepsCanFinish) {
    const TemporaryFolder folder;
    CpuDevice cpu(1);
    const Words settings = kBeamOfElectrons + Words{"particles.count=20000", "field.uniform=[0,0,4e-3]",
                                                    "particles.release=60 ns", "particles.lifetime=90 ns",
                                                    "particles.recycle=true"};
    Simulation stopped(cpu, sceneWith(settings));
    cpu.setInterrupt([] { return true; });
    EXPECT_THROW(stopped.takeSteps(1, 150), Interrupted);
    cpu.setInterrupt({});
    CheckpointWriter(folder.path("open.gyro"), SceneBundle(stopped.scene()), stopped).commit();

    Simulation staged(cpu, sceneWith(settings + Words{"launch.stepping=staged"}));
    Checkpoint(folder.path("open.gyro")).restore(staged);
    cpu.setInterrupt([polls = 0]() mutable { return ++polls > 40; });
    EXPECT_THROW(staged.finishWhatIsOpen(), Interrupted);
    cpu.setInterrupt({});
    runSteps(staged, Communicator::alone(), {}, {});
    const Remains whole = remainsAfterStrides(cpu, settings, 150);
    for (std::size_t i = 0; const ParticleRecord& particle : particlesOf(staged))
        ASSERT_LT(length(particle.x - whole.particles[i++].x), 1e-9);
}

TEST_P(Strides, ThatAreOpenWhenTheStepIsShortenedNeverTurnTheClockBack) {
    const Words settings = kBeamOfElectrons + Words{"field.uniform=[0,0,0.005]", "run.tolerance=1e-7"};
    Simulation simulation(device(), sceneWith(settings));
    device().setInterrupt([] { return true; });
    EXPECT_THROW(simulation.takeSteps(1, 75), Interrupted);
    device().setInterrupt({});
    ASSERT_FALSE(simulation.apply(sceneWith(settings + Words{"run.steps=15000"})));
    runSteps(simulation, Communicator::alone(), {}, {}, 100);
    EXPECT_DOUBLE_EQ(simulation.time(), 100e-9);
    runSteps(simulation, Communicator::alone(), {}, {}, 7503);
    EXPECT_EQ(simulation.stepsTaken(), 78);
}

TEST(FusedStepsOnCpu, GiveWayBetweenSlicesOfManyParticles) {
    CpuDevice cpu(1);
    const Words settings =
        kBeamOfElectrons + kPlanet + Words{"particles.count=20000", "run.integrator=boris"};
    Simulation simulation(cpu, sceneWith(settings));
    const std::vector<ParticleRecord> starts = particlesOf(simulation);
    cpu.setInterrupt([] { return true; });
    EXPECT_THROW(simulation.takeSteps(1, 150), Interrupted);
    cpu.setInterrupt({});
    EXPECT_NE(particlesOf(simulation).front(), starts.front());
    EXPECT_EQ(particlesOf(simulation).back(), starts.back());
    simulation.takeSteps(1, 150);
    EXPECT_TRUE(remainsOf(simulation) == remainsAfterStrides(cpu, settings, 150));
}

TEST_P(Strides, LeaveTheFootprintsOfTheirLastSteps) {
    const Scene scene =
        sceneWith(kBeamOfElectrons + kPlanet +
                  Words{"particles.recycle=true", "particles.lifetime=15 ns", "run.tolerance=1e-3"});
    Simulation whole(device(), scene);
    whole.keepFootprints(std::array<std::size_t, 1>{3}, 40);
    whole.takeSteps(1, 60);
    std::vector<Footprint> prints(std::size_t{3} * 40);
    device().download(prints.data(), whole.footprints(0).points, std::span(prints).size_bytes());

    Simulation single(device(), scene);
    single.takeSteps(1, 20);
    for (std::size_t age = 40; age-- > 0;) {
        single.takeStep(single.stepsTaken() + 1);
        for (std::size_t i = 0; i < 3; ++i) EXPECT_EQ(prints[3 * age + i].x, particlesOf(single)[i].x) << age;
    }
}

TEST_P(Strides, AreTakenOnlyWhereNothingLooksAtEachStep) {
    const auto fuses = [&](const Words& more) {
        return Simulation(device(), sceneWith(kBeamOfElectrons + kPlanet + more)).fusesSteps();
    };
    EXPECT_TRUE(fuses({}));
    EXPECT_TRUE(fuses({"field.part.0.type=formula", "field.part.0.bz=x"}));
    EXPECT_FALSE(fuses({"field.part.0.type=formula", "field.part.0.bz=t"}));
    EXPECT_FALSE(fuses({"run.radiation=true"}));
    EXPECT_FALSE(fuses({"detector.0.shape=disc"}));
    EXPECT_FALSE(fuses({"particles.pitch=20 deg", "particles.recycle=true"}));
    EXPECT_FALSE(fuses({"field.turbulence.modes=9", "field.turbulence.alfven_speed=1e6"}));
    EXPECT_FALSE(fuses({"field.turbulence.modes=14336"}));
}

TEST_P(Strides, SideBySideGiveWhatEachRunGivesAlone) {
    const Words settings{"particles.count=40", "field.turbulence.modes=64", "run.integrator=boris"};
    const std::vector scenes{sceneWith(settings), sceneWith(settings + Words{"particles.energy=20 MeV"})};
    std::vector<double> found;
    sweepScenes(device(), scenes, 2, {}, [&](std::size_t /*scene*/, const auto& points) {
        found.push_back(points.front().diffusion.mean);
    });
    ASSERT_EQ(found.size(), 2U);
    for (std::size_t i = 0; Scene scene : scenes) {
        const double first = measureDiffusion(device(), scene, 1).front().diffusion.mean;
        ++scene.seed;
        EXPECT_DOUBLE_EQ(found[i++],
                         (first + measureDiffusion(device(), scene, 1).front().diffusion.mean) / 2);
    }
}

TEST(InlineFieldOnCpu, IsTheFieldOfThePasses) {
    const TemporaryFolder folder;
    CpuDevice cpu(1);
    const std::vector<Vec3d> points = pointsWithin(3, 50);
    for (const char* storage : {"fp32", "fp16", "chunk-fp16"}) {
        const Field field = fieldOf(
            cpu, sceneWith(scenesToFuse(folder).back() + kPlanet +
                           Words{"field.turbulence.rms=0", std::string("field.table.storage=") + storage}));
        const InlinedField inlined(cpu, field);
        const InlineField& own = inlined.view();
        for (std::size_t i = 0; const Vec3d b : field.probe(points)) {
            const Vec3d x = points[i++];
            EXPECT_LT(length(own.at(x, {}).magnetic - b), 5e-8) << storage;
        }
    }
}

}  // namespace gyro
