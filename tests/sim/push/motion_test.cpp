#include "sim/run/run.hpp"
#include "tests/support/starts.hpp"
#include "tests/support/support.hpp"

namespace gyro {
namespace {

GYRO_SUITE_ON_EACH_BACKEND(Motions);

constexpr double kShell = 4 * 6.371e6;
const std::string kBelt = R"(run.integrator = "guiding-centre"
 particles = { count = 1, energy = "1 MeV", position = ["25484 km", 0, 0], pitch = "45 deg" }
 field.dipole = { strength = "31 uT" })";

/// The bounce period and the mean rate of the drift in longitude, between northward crossings of the equator.
std::pair<double, double> periodsOf(Device& device, const Scene& scene) {
    Simulation simulation(device, scene);
    std::vector<std::pair<double, double>> crossings;
    Vec3d before = particlesOf(simulation)[0].x;
    for (std::int64_t step = 1; step <= simulation.scales().steps; ++step) {
        simulation.takeStep(step);
        const ParticleRecord now = particlesOf(simulation)[0];
        // A full orbit's centre lies a gyro-radius away.
        const Vec3d b = simulation.field().meanAt(now.x);
        const Species& species = simulation.sources()[0]->population().species;
        const Vec3d x = now.x + cross(now.u, b) * (scene.run.isGuided() ? 0
                                                                        : species.mass * kLightSpeed /
                                                                              (species.charge * dot(b, b)));
        if (step > 5 && before.z < 0 && x.z >= 0)
            crossings.emplace_back(simulation.time() - simulation.scales().openStep * x.z / (x.z - before.z),
                                   std::atan2(x.y, x.x));
        before = x;
    }
    const double time = crossings.back().first - crossings.front().first;
    return {time / static_cast<double>(crossings.size() - 1),
            (crossings.back().second - crossings.front().second) / time};
}

TEST_P(Motions, AGuidingCentreBouncesAndDriftsAsTheTheorySays) {
    // The usual fits to a dipole's bounce and drift integrals (Schulz and Lanzerotti 1974; Schulz 1991).
    const double y = std::sqrt(0.5);
    const double bounce = 1.3802 - 0.3198 * (y + std::sqrt(y));
    const double driftIntegral = (5.520692 - 2.357194 * y + 1.279385 * std::pow(y, 0.75)) / 12;
    const double u = momentumFor(1e6 / kElectronRestEv);
    const double speed = length(velocityOf({u, 0, 0}));
    const auto [period, rate] = periodsOf(device(), sceneFrom(kBelt, {"run.duration=2"}));
    EXPECT_NEAR(period / (4 * kShell / speed * bounce), 1, 0.005);
    EXPECT_NEAR(rate / (3 * u * kElectronMass * kLightSpeed * speed /
                        (kElementaryCharge * 31e-6 / 64 * square(kShell)) * driftIntegral / bounce),
                1, 0.005);
}

TEST_P(Motions, AGuidingCentreAgreesWithTheFullOrbit) {
    const Words proton{"particles.species=proton", "particles.energy=20 keV", "run.duration=110",
                       "run.steps=400", "run.tolerance=0.01"};
    const auto [period, rate] = periodsOf(device(), sceneFrom(kBelt, proton));
    Scene full = sceneFrom(kBelt, proton);
    full.run.integrator = Integrator::Rk4;
    const auto [fullPeriod, fullRate] = periodsOf(device(), full);
    EXPECT_NEAR(period / fullPeriod, 1, 0.01);
    EXPECT_NEAR(rate / fullRate, 1, 0.01);
}

TEST_P(Motions, AGuidingCentreKeepsItsShellAndItsMoment) {
    const Scene scene = sceneFrom(kBelt, {"run.duration=50"});
    const Ending ending = endingOf(device(), scene);
    const Field field = fieldOf(device(), scene);
    const auto momentOf = [&](const ParticleRecord& particle) {
        return square(length(cross(particle.u, field.meanAt(particle.x)))) /
               std::pow(length(field.meanAt(particle.x)), 3);
    };
    const Vec3d x = ending.particles[0].x;
    EXPECT_NEAR(std::pow(length(x), 3) / (square(x.x) + square(x.y)) / kShell, 1, 5e-4);
    EXPECT_NEAR(momentOf(ending.particles[0]) / momentOf(ending.starts[0]), 1, 1e-6);
    EXPECT_EQ(ending.warnings, "");
}

TEST_P(Motions, AGuidingCentreFollowsElectricFields) {
    const Ending ending =
        endingOf(device(), sceneFrom(R"(run = { integrator = "guiding-centre", duration = "1 ms" }
  particles = { species = "proton", count = 1, energy = "1 keV", pitch = "90 deg" }
  field.part = [{ type = "formula", bz = "0.5", ex = "100", ez = "0.01" }])"));
    EXPECT_LT(length(ending.particles[0].x - Vec3d{0, -0.2, 0.01 * kElementaryCharge / kProtonMass * 0.5e-6}),
              1e-5);
}

TEST_P(Motions, AGuidingCentreWarnsWhereTheFieldIsNotAdiabatic) {
    EXPECT_TRUE(mentions(endingOf(device(), sceneFrom(kBelt, {"particles.species=proton",
                                                              "particles.energy=50 MeV", "run.duration=1"}))
                             .warnings,
                         {"not adiabatic"}));
    const Ending lost = endingOf(device(), sceneFrom(kBelt, {"field.dipole=", "run.duration=1"}));
    EXPECT_TRUE(mentions(lost.warnings, {"stopped", "not adiabatic"}));
    EXPECT_EQ(lost.particles[0].x, lost.starts[0].x);
}

TEST_P(Motions, SynchrotronCoolingFollowsItsClosedForm) {
    // Across B, dγ/dt = −k (γ² − 1).
    const double k = 2 * kCoulombConstant * std::pow(kElementaryCharge, 4) * square(1e5) /
                     (3 * std::pow(kElectronMass * kLightSpeed, 3));
    const double first = 1 + 100e6 / kElectronRestEv;
    for (const char* integrator :
         {"run.integrator=rk4", "run.integrator=boris", "run.integrator=guiding-centre"}) {
        const Ending ending =
            endingOf(device(), sceneFrom("run.radiation = true\nparticles = { count = 1, energy = '100 MeV', "
                                         "source = 'beam' }\nfield.uniform = [0, 0, 1e5]",
                                         {integrator, setting("run.duration", 0.5 / (k * first))}));
        EXPECT_NEAR(lorentzFactor(ending.particles[0].u) * std::tanh(0.5 / first + std::atanh(1 / first)), 1,
                    1e-4)
            << integrator;
        EXPECT_EQ(ending.warnings, "");
    }
    EXPECT_TRUE(
        mentions(endingOf(device(), sceneFrom("run.radiation = true\nparticles = { count = 1, energy = '1 "
                                              "GeV', source = 'beam' }\nfield.uniform = [0, 0, 1e5]"))
                     .warnings,
                 {"quantum"}));
}

const std::string kWaves =
    R"(run = { duration = 150, integrator = "boris", steps_per_orbit = 32, tolerance = 0.01 }
 particles = { species = "proton", count = 400, energy = "50 keV", source = "ball", radius = 1e9 }
 field = { uniform = [0, 0, 5e-9], turbulence = { modes = 64, rms = 2e-9, shortest = 3e6, longest = 3e8, geometry = "slab", alfven_speed = 3e4 } })";

TEST_P(Motions, WavesThatTravelOneWayKeepTheEnergyInTheirFrame) {
    for (const double share : {0.0, 1.0}) {
        const Ending ending =
            endingOf(device(), sceneFrom(kWaves, {setting("field.turbulence.forward_share", share)}));
        const auto kineticInFrame = [beta = (2 * share - 1) * 3e4 / kLightSpeed](Vec3d u) {
            return kineticOf(u) - beta * u.z;
        };
        Tally changes;
        for (std::size_t i = 0; i < ending.starts.size(); ++i) {
            EXPECT_NEAR(kineticInFrame(ending.particles[i].u) / kineticInFrame(ending.starts[i].u), 1, 1e-5);
            changes.add(kineticOf(ending.particles[i].u) / kineticOf(ending.starts[i].u));
        }
        EXPECT_GT(changes.deviation(), 5e-3);
    }
}

TEST_P(Motions, WavesThatTravelBothWaysSpreadTheMomentumAsTheirSpeedSquared) {
    std::vector<Tally> momenta(2);
    for (std::size_t i = 0; const double speed : {1e4, 3e4}) {
        for (const ParticleRecord& end :
             runScene(device(), sceneFrom(kWaves, {setting("field.turbulence.alfven_speed", speed),
                                                   "particles.count=2000"})))
            momenta[i].add(length(end.u));
        ++i;
    }
    EXPECT_NEAR(square(momenta[1].deviation() / momenta[0].deviation()), 9, 1.2);
}

const std::string kNearLoop = R"toml(run = { duration = "100 ns", tolerance = 1e-7 }
 particles = { count = 20, energy = "1 keV", pitch = "50 deg", source = "ball", radius = 0.1 }
 field.part = [{ type = "loop", radius = 0.3, current = 900 }, { type = "uniform", e = [300, 0, 0], scale = "sin(1e8*t)" }])toml";

TEST_P(Motions, TracingBackwardReturnsToTheStart) {
    const Ending forward = endingOf(device(), sceneFrom(kNearLoop));
    const TemporaryFolder folder;
    std::vector<Start> ends(forward.particles.size());
    std::ranges::transform(forward.particles, ends.begin(),
                           [](const ParticleRecord& end) { return Start{end.x, end.u}; });
    writeStarts(folder.path("ends.csv"), ends);
    const Ending back = endingOf(
        device(), sceneFrom(kNearLoop, {"particles=", "particles.file=" + folder.path("ends.csv"),
                                        "run.backward=true", "field.part.1.scale=sin(1e8*(t + 1e-7))"}));
    for (std::size_t i = 0; i < ends.size(); ++i)
        EXPECT_LT(length(back.particles[i].x - forward.starts[i].x), 1e-4);
    EXPECT_TRUE(refuses([] { sceneWith({"run.backward=true", "region.0.material=Cu"}); }, {"run.backward"}));
}

TEST_P(Motions, EveryLifeStartsAtThePitchAngleToTheLocalField) {
    Simulation simulation(device(),
                          sceneFrom(kNearLoop, {"run.duration=1 fs", "run.steps=20", "particles.recycle=true",
                                                "particles.lifetime=0.2 fs", "particles.count=200"}));
    runToEnd(simulation);
    Vec3d across;
    for (const ParticleRecord& particle : particlesOf(simulation)) {
        if (particle.status != static_cast<int>(Status::Flying)) continue;
        EXPECT_GT(particle.life, 1U);
        EXPECT_NEAR(pitchCosine(particle.u, simulation.field().meanAt(particle.x)), std::cos(50 * kPi / 180),
                    1e-6);
        across += unit(particle.u) / 200;
    }
    EXPECT_LT(std::hypot(across.x, across.y), 0.15);
}

TEST_P(Motions, ARigidityGivesTheGyroRadius) {
    const Simulation simulation(
        device(),
        sceneFrom(
            "particles = { species = 'alpha', count = 1, rigidity = '10 GV' }\nfield.uniform = [0, 0, 2]"));
    EXPECT_NEAR(simulation.scales().first().gyroRadius, 1e10 / (kLightSpeed * 2), 1e-9);
}

}  // namespace
}  // namespace gyro
