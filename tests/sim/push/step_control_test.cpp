#include "sim/emission/record_reader.hpp"
#include "sim/run/auto_tuning.hpp"
#include "sim/run/checkpoint.hpp"
#include "sim/run/run.hpp"
#include "tests/support/results.hpp"
#include "tests/support/tables.hpp"

namespace gyro {
namespace {

GYRO_SUITE_ON_EACH_BACKEND(StepControlTest);

const Words kAllIntegrators{"run.integrator=rk4", "run.integrator=nystrom", "run.integrator=boris",
                            "run.integrator=higuera-cary"};

Ending endingOf(Device& device, const Words& settings) {
    return endingOf(device, sceneWith(settings));
}

/// A slab of 0.1 T along z, from x = 1 m to 1.01 m, and electrons of u = 20 that set out for it from several
/// distances.
Words slabScene(const TemporaryFolder& folder) {
    return {
        "field.table.file=" +
            folder.write("slab.npy", npyOf({2, 2, 2}, [](Vec3d) { return Vec3d{0, 0, 0.1}; })),
        "field.table.origin=[1,-1,-1]",
        "field.table.spacing=[0.01,2,2]",
        "field.table.outside=zero",
        "run.duration=8 ns",
        "particles.file=" +
            folder.write("starts.csv", "0,0,0,20,0,0\n0.013,0,0,20,0,0\n0.4271,0,0,20,0,0\n1,0,0,20,0,0\n")};
}

constexpr double kKickOfSlab = kElementaryCharge * 0.1 * 0.01 / (kElectronMass * kLightSpeed);

TEST_P(StepControlTest, ASlabGivesItsExactKickWhereverTheStepsFall) {
    const TemporaryFolder folder;
    for (const std::string& integrator : kAllIntegrators) {
        const Ending ending =
            endingOf(device(), slabScene(folder) + Words{integrator, "run.steps=3", "run.tolerance=1e-3"});
        for (const ParticleRecord& particle : ending.particles)
            EXPECT_NEAR(particle.u.y / kKickOfSlab, 1, 1e-4) << integrator;
        EXPECT_EQ(ending.warnings, "");
    }
    EXPECT_TRUE(mentions(endingOf(device(), slabScene(folder) + Words{"run.steps=200"}).warnings,
                         {"too long", "4 particles", "run.tolerance"}));
}

// The chord of the one step, from the source to the end, passes far from the target.
TEST_P(StepControlTest, RegionsSeeTheSubstepsAndTheirTimes) {
    const TemporaryFolder folder;
    Simulation simulation(
        device(),
        sceneWith(slabScene(folder) + Words{"run.steps=1", "run.tolerance=1e-3", "region.0.center=[0.9,0,0]",
                                            "region.0.size=[0.05,1e-3,1e-3]", "region.0.rate=1e4"}));
    RecordReader reader(device());
    std::size_t records = 0;
    const SecondaryListener listener = watchSecondaries(simulation, [&](const RecordBatch& batch) {
        reader.read(batch, [&](const std::vector<Secondary>& some) {
            for (const Secondary& record : some) {
                if (record.primary != 0) continue;
                ++records;
                EXPECT_NEAR(record.time * length(velocityOf({20, 0, 0})), record.x.x, 1e-9);
            }
        });
    });
    simulation.takeStep(1);
    EXPECT_GT(records, 400U);
    EXPECT_NEAR(emissionTotalsOf(simulation).regions[0].path, 3 * 0.05, 1e-6);
}

TEST_P(StepControlTest, ABodyAbsorbsItsCrossSectionOnItsSurface) {
    const Ending ending = endingOf(
        device(), {"particles.count=2000", "particles.source=beam", "particles.position=[-1000,0,0]",
                   "particles.width=4", "field.dipole.radius=1", "field.dipole.strength=0",
                   "field.dipole.absorbs=true", "run.duration=10 us", "run.steps=2", "run.tolerance=1e-3"});
    int absorbed = 0;
    for (const ParticleRecord& particle : ending.particles) {
        const bool isAimedAtIt = std::hypot(particle.x.y, particle.x.z) < 1;
        EXPECT_EQ(particle.status == static_cast<int>(Status::Stopped), isAimedAtIt);
        if (!isAimedAtIt) continue;
        ++absorbed;
        EXPECT_NEAR(length(particle.x), 1, 1e-4);
    }
    EXPECT_NEAR(absorbed, 500, 80);
}

TEST_P(StepControlTest, TheEnergyHoldsInAMirroringOrbit) {
    for (const std::string& integrator : kAllIntegrators) {
        const Ending ending = endingOf(
            device(), {integrator, "particles.count=4", "particles.species=proton", "particles.energy=50 MeV",
                       "particles.position=[2e7,0,0]", "field.dipole.absorbs=true", "run.duration=2"});
        for (const ParticleRecord& particle : ending.particles)
            EXPECT_NEAR(kineticOf(particle.u) * kProtonMass * square(kLightSpeed) / (50e6 * kElectronVolt), 1,
                        1e-11)
                << integrator;
    }
}

TEST_P(StepControlTest, TheEnergyHoldsInATableOfE) {
    const TemporaryFolder folder;
    constexpr double kSlope = 2e4;  // E = slope (x - 4 m), which holds an electron.
    const std::string file =
        folder.write("e.npy", npyOf({9, 1, 1}, [](Vec3d x) { return Vec3d{kSlope * (x.x - 4), 0, 0}; }));
    const Ending ending =
        endingOf(device(), {"field.part.0.type=table", "field.part.0.quantity=e", "field.part.0.file=" + file,
                            "field.part.0.spacing=1", "field.part.0.outside=zero", "field.uniform=[0,0,1 mT]",
                            "particles.count=5", "particles.energy=10 keV", "particles.position=[4,0,0]",
                            "run.duration=10 us"});
    // Without the correction, RK4 loses 2 eV here.
    for (const ParticleRecord& particle : ending.particles)
        EXPECT_NEAR(kineticOf(particle.u) * kElectronRestEv + kSlope * square(particle.x.x - 4) / 2, 10e3,
                    0.5);
}

TEST_P(StepControlTest, ForceFreeMotionStaysStraight) {
    const TemporaryFolder folder;
    const Vec3d u{30, 0, 0};
    const Words scene{"particles.file=" + folder.write("start.csv", "0,0,0,30,0,0\n"),
                      "field.uniform=[0,0,1]", fmt::format("field.electric=[0,{},0]", velocityOf(u).x)};
    for (const Words& run : {Words{"run.integrator=higuera-cary", "run.steps=1000"},
                             Words{"run.integrator=boris"}, Words{"run.integrator=rk4"}})
        EXPECT_LT(length(endingOf(device(), scene + run).particles[0].u - u), 1e-6) << run[0];
    EXPECT_TRUE(mentions(endingOf(device(), scene + Words{"run.integrator=boris", "run.steps=1000"}).warnings,
                         {"false force", "higuera-cary"}));
}

TEST_P(StepControlTest, ATighterToleranceGivesACloserOrbit) {
    const Words scene{"particles.count=1",
                      "particles.species=proton",
                      "particles.energy=20 GeV",
                      "particles.source=beam",
                      "particles.position=[-1e8,-9e6,3e6]",
                      "field.dipole.radius=6371 km",
                      "run.duration=0.8",
                      "run.steps=2"};
    const Vec3d exact = endingOf(device(), scene + Words{"run.tolerance=1e-12"}).particles[0].u;
    for (const std::string& integrator : kAllIntegrators) {
        for (const double tolerance : {1e-3, 1e-6, 1e-9}) {
            const Vec3d u = endingOf(device(), scene + Words{integrator, setting("run.tolerance", tolerance)})
                                .particles[0]
                                .u;
            // The errors of about tolerance^(-1/3) steps of second order add up.
            EXPECT_LT(length(u - exact) / length(exact), 3 * std::pow(tolerance, 2.0 / 3))
                << integrator << " " << tolerance;
        }
    }
}

const Words kUnevenScene{"particles.species=proton",
                         "particles.energy=100 MeV",
                         "particles.position=[2.5e7,0,0]",
                         "field.dipole.absorbs=true",
                         "field.turbulence.modes=1100",
                         "field.turbulence.rms=20 nT",
                         "field.turbulence.longest=1e8",
                         "field.turbulence.shortest=1e7",
                         "run.duration=0.5",
                         "run.steps=5",
                         "run.tolerance=1e-3"};

TEST_P(StepControlTest, AParticlesSubstepsDoNotDependOnTheOthers) {
    const std::vector<ParticleRecord> few =
        endingOf(device(), kUnevenScene + Words{"particles.count=3"}).particles;
    const std::vector<ParticleRecord> many =
        endingOf(device(), kUnevenScene + Words{"particles.count=300"}).particles;
    EXPECT_TRUE(std::equal(few.begin(), few.end(), many.begin()));
}

TEST_P(StepControlTest, AStepThatIsInterruptedAmongItsSubstepsGoesOnFromACheckpoint) {
    const TemporaryFolder folder;
    const Words settings = kUnevenScene + Words{"particles.count=40", "launch.stepping=staged"};
    const Scene scene = sceneWith(settings);
    Simulation stopped(device(), scene);
    const std::vector<ParticleRecord> starts = particlesOf(stopped);
    device().setInterrupt([polls = 0]() mutable { return ++polls > 25; });
    EXPECT_THROW(stopped.takeStep(1), Interrupted);
    device().setInterrupt({});
    ASSERT_NE(particlesOf(stopped), starts);
    CheckpointWriter(folder.path("open.gyro"), SceneBundle(scene), stopped).commit();

    Simulation resumed(device(), scene);
    Checkpoint(folder.path("open.gyro")).restore(resumed);
    const std::vector<ParticleRecord> whole = endingOf(device(), settings).particles;
    for (Simulation* simulation : {&stopped, &resumed}) {
        runSteps(*simulation, Communicator::alone(), {}, {});
        EXPECT_EQ(particlesOf(*simulation), whole);
    }
}

/// A source at a random distance from a random structure, aimed near it or not at all. Gyro-radii are about 1
/// m at 5 mT.
Words randomScene(std::uint64_t number, const TemporaryFolder& folder) {
    RandomStream random(2026, Purpose::Sample, number);
    const auto between = [&](double low, double high) {
        return low * std::pow(high / low, random.uniform());
    };
    const double distance = between(1.5, 100);
    const double strength = between(2e-3, 5e-2);
    Words scene{"particles.count=300", fmt::format("seed={}", number),
                fmt::format("particles.position=[{},0.3,0.2]", -distance), kAllIntegrators[number / 4 % 4],
                setting("run.duration", (distance + between(5, 20)) / kLightSpeed)};
    if (distance > 4) scene = scene + Words{"particles.source=beam", "particles.width=4"};
    if (number % 4 == 0)
        return scene + Words{"field.dipole.radius=1", "field.dipole.absorbs=true",
                             setting("field.dipole.strength", strength)};
    if (number % 4 == 1)
        return scene + Words{"field.mirror.length=3", "field.mirror.axis=[1,0,0]",
                             setting("field.mirror.strength", strength / 5)};
    if (number % 4 == 2) {
        const auto formula = [=](Vec3d x) {
            return Vec3d{0.3 * std::sin(x.y), 0.5, std::cos(x.x)} * strength;
        };
        return scene + Words{"field.table.file=" + folder.write("map.npy", npyOf({5, 5, 5}, formula)),
                             "field.table.outside=zero", "field.table.origin=[0,-2,-2]",
                             fmt::format("field.table.spacing=[{},1,1]", between(0.01, 1))};
    }
    return scene + Words{"field.turbulence.modes=24", setting("field.turbulence.rms", strength / distance),
                         setting("field.turbulence.longest", between(3, 30)),
                         "field.turbulence.shortest=0.3"};
}

TEST_P(StepControlTest, RandomScenesAgreeWithAFarFinerStep) {
    const TemporaryFolder folder;
    const std::array<double (*)(const ParticleRecord&), 4> figures{
        [](const ParticleRecord& p) { return p.status != 0 ? 1.0 : 0.0; },
        [](const ParticleRecord& p) { return unit(p.u).x; },
        [](const ParticleRecord& p) { return unit(p.u).y; },
        [](const ParticleRecord& p) { return length(p.x); }};
    for (std::uint64_t number = 0; number < 16; ++number) {
        const Words scene = randomScene(number, folder);
        const Ending automatic = endingOf(device(), scene);
        const Ending fine =
            endingOf(device(), scene + Words{"run.integrator=rk4", "run.tolerance=1e-8",
                                             fmt::format("run.steps={}", 8 * automatic.steps)});
        EXPECT_EQ(automatic.warnings, "") << number;
        for (const auto figure : figures) {
            Tally coarse;
            Tally exact;
            for (const ParticleRecord& particle : automatic.particles) coarse.add(figure(particle));
            for (const ParticleRecord& particle : fine.particles) exact.add(figure(particle));
            EXPECT_NEAR(coarse.mean(), exact.mean(), 3 * std::hypot(coarse.error(), exact.error()) + 1e-9)
                << "scene " << number;
        }
    }
}

TEST_P(StepControlTest, RungeKuttaKeepsThePitchAngleAsWellAsTheEnergy) {
    for (const char* integrator : {"run.integrator=rk4", "run.integrator=nystrom"}) {
        const Ending ending =
            endingOf(device(), {integrator, "run.steps_per_orbit=8", "run.tolerance=0.1", "run.duration=4 us",
                                "particles.count=1", "particles.energy=1 keV", "particles.pitch=45 deg",
                                "field.uniform=[0,0,1 mT]"});
        EXPECT_NEAR(unit(ending.particles[0].u).z, std::sqrt(0.5), 2e-3) << integrator;
    }
}

TEST_P(StepControlTest, TheDefaultDurationLetsABeamArrive) {
    const Words scene{"particles.count=3",     "particles.energy=20 keV",   "particles.source=beam",
                      "field.uniform=[1,0,0]", "region.0.center=[0.1,0,0]", "region.0.size=[0.01,1,1]",
                      "region.0.rate=1"};
    for (const ParticleRecord& particle : endingOf(device(), scene).particles) EXPECT_GT(particle.x.x, 0.105);
}

TEST_P(StepControlTest, PositionsWithTooFewDigitsAreRefusedOrWarnedOf) {
    const Words scene{"particles.count=1", "field.uniform=[0,0,1 mT]"};
    EXPECT_TRUE(refuses([&] { endingOf(device(), scene + Words{"particles.position=[1 pc,0,0]"}); },
                        {"rounded", "nearer to the origin"}));
    EXPECT_TRUE(
        mentions(endingOf(device(), scene + Words{"particles.position=[10 au,0,0]"}).warnings, {"rounded"}));
}

// In the fluid's frame there is no E, so it can change an electron's speed only by about the fluid's own.
TEST_P(StepControlTest, AGuideFieldBesideAConductingFlowDoesNotAccelerate) {
    const Ending ending =
        endingOf(device(), {"particles.count=100", "particles.energy=100 eV", "particles.source=box",
                            "particles.size=[6,6,6]", "field.uniform=[3 mT,0,0]", "flow.case=orszag-tang",
                            "flow.cells=[32,32,1]", "flow.reynolds=20", "flow.speed=100 km/s",
                            "flow.field=1 mT", "run.integrator=boris", "run.duration=1 us"});
    for (const ParticleRecord& particle : ending.particles)
        EXPECT_NEAR(kineticOf(particle.u) * kElectronRestEv, 100, 30);
}

}  // namespace

}  // namespace gyro
