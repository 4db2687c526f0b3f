#include "sim/run/run.hpp"
#include "tests/support/support.hpp"

namespace gyro {
namespace {

constexpr std::array kIntegrators{"run.integrator=rk4", "run.integrator=nystrom", "run.integrator=boris"};

/// Worked out here from the energy, apart from the code under test.
struct Gyration {
    double radius, period;

    Gyration(double electronVolts, double mass, double tesla) {
        const double rest = mass * kLightSpeed * kLightSpeed;
        const double kinetic = electronVolts * kElectronVolt;
        radius = std::sqrt(kinetic * (kinetic + 2 * rest)) / kLightSpeed / (kElementaryCharge * tesla);
        period = kTwoPi * (kinetic + rest) / (kLightSpeed * kLightSpeed) / (kElementaryCharge * tesla);
    }
};

/// The order at which the end of an orbit approaches its limit, from three runs.
double orderOf(Device& device, Scene scene, std::int64_t steps) {
    std::array<Vec3d, 3> ends;
    for (Vec3d& end : ends) {
        scene.run.steps = std::exchange(steps, 2 * steps);
        end = runScene(device, scene).front().x;
    }
    return std::log2(length(ends[0] - ends[1]) / length(ends[1] - ends[2]));
}

}  // namespace

GYRO_SUITE_ON_EACH_BACKEND(Integrators);

TEST_P(Integrators, GyrateWithTheRightRadiusPeriodAndSenseFrom1KeVTo1PeV) {
    for (const char* integrator : kIntegrators) {
        for (const auto& [species, mass, turn] : {std::tuple{"electron", kElectronMass, 1},
                                                  {"positron", kElectronMass, -1},
                                                  {"proton", kProtonMass, -1}}) {
            for (const double energy : {1e3, 1e6, 1e9, 1e12, 1e15}) {
                const Gyration exact(energy, mass, 1e-3);
                Simulation simulation(
                    device(),
                    sceneWith({integrator, fmt::format("particles.species={}", species), "particles.count=1",
                               "particles.source=beam", fmt::format("particles.energy={} eV", energy),
                               "field.uniform=[0,0,1 mT]", setting("run.duration", exact.period),
                               "run.steps=400"}));
                const double tolerance = (integrator == kIntegrators[2] ? 2e-4 : 1e-8) * exact.radius;
                // From the origin along x, with B along z, a negative charge turns towards +y.
                for (std::int64_t step = 1; step <= 400; ++step) {
                    simulation.takeStep(step);
                    if (step % 100 != 0) continue;
                    const double angle = kTwoPi * static_cast<double>(step) / 400;
                    const Vec3d expected =
                        Vec3d{std::sin(angle), turn * (1 - std::cos(angle)), 0} * exact.radius;
                    ASSERT_LT(length(particlesOf(simulation)[0].x - expected), tolerance)
                        << integrator << ' ' << species << ' ' << energy;
                }
                EXPECT_NEAR(simulation.scales().first().gyroRadius / exact.radius, 1, 1e-12);
                EXPECT_NEAR(simulation.scales().first().gyroPeriod / exact.period, 1, 1e-12);
            }
        }
    }
}

TEST_P(Integrators, ConvergeAtTheirOrderInAFieldThatVaries) {
    for (const auto& [integrator, order] :
         {std::pair{kIntegrators[0], 4}, {kIntegrators[1], 4}, {kIntegrators[2], 2}}) {
        const Scene scene = sceneWith({integrator, "particles.count=1", "field.turbulence.modes=8",
                                       "field.turbulence.shortest=10", "field.turbulence.trigonometry=double",
                                       "field.electric=[50 kV/m,0,20 kV/m]", "run.duration=100 ns"});
        EXPECT_NEAR(orderOf(device(), scene, 1024), order, 0.1) << integrator;
    }
}

TEST_P(Integrators, BorisKeepsEnergyFromItsFirstStep) {
    Simulation simulation(
        device(), sceneWith({"run.integrator=boris", "particles.count=100", "field.turbulence.modes=64",
                             "run.steps=1000", "run.duration=10 us"}));
    const double momentum = momentumFor(1e6 * kElectronVolt / Species{}.restEnergy());
    for (std::int64_t step = 1; step <= 1000; ++step) {
        simulation.takeStep(step);
        for (const ParticleRecord& particle : particlesOf(simulation))
            ASSERT_NEAR(length(particle.u) / momentum, 1, step == 1 ? 1e-15 : 1e-13);
    }
}

TEST_P(Integrators, FlyStraightWithNoField) {
    for (const char* integrator : kIntegrators) {
        for (const ParticleRecord& particle :
             runScene(device(), sceneWith({integrator, "particles.count=37", "run.duration=1 us"}))) {
            ASSERT_LT(length(particle.x -
                             particle.u * (kLightSpeed * 1e-6 / std::sqrt(1 + dot(particle.u, particle.u)))),
                      1e-10);
        }
    }
}

TEST_P(Integrators, AccelerateHyperbolicallyInAnElectricField) {
    const double rate = kElementaryCharge * 1e6 / (kElectronMass * kLightSpeed);
    for (const char* integrator : kIntegrators) {
        const ParticleRecord end =
            runScene(device(), sceneWith({integrator, "particles.count=1", "particles.energy=0",
                                          "field.electric=[1 MV/m,0,0]", setting("run.duration", 3 / rate),
                                          "run.steps=1000"}))
                .front();
        EXPECT_NEAR(end.u.x, -3, 1e-11);
        EXPECT_NEAR(end.x.x / (-kLightSpeed / rate * (std::sqrt(10) - 1)), 1, 1e-6);
    }
}

TEST_P(Integrators, RunWithZeroParticles) {
    for (const char* particles : {"particles.count=0", "seed=1"}) {
        Simulation simulation(device(), sceneWith({particles, "field.turbulence.modes=5", "run.steps=3"}));
        EXPECT_TRUE(runToEnd(simulation).front().empty());
        EXPECT_EQ(simulation.stepsTaken(), 3);
    }
}

}  // namespace gyro
