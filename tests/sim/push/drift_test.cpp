// Guiding-centre motion against its closed forms.

#include "tests/support/support.hpp"

namespace gyro {
namespace {

constexpr double kKeV = 1000 * kElectronVolt;

/// For an electron.
Vec3d guidingCentre(Simulation& simulation) {
    const ParticleRecord particle = particlesOf(simulation).front();
    const Vec3d b = simulation.field().meanAt(particle.x);
    return particle.x - cross(particle.u, b) * (kElectronMass * kLightSpeed / kElementaryCharge / dot(b, b));
}

Vec3d meanDrift(Simulation& simulation) {
    const Vec3d start = guidingCentre(simulation);
    for (std::int64_t step = 1; step <= simulation.scales().steps; ++step) simulation.takeStep(step);
    return (guidingCentre(simulation) - start) / simulation.time();
}

/// An electron on the equator of the Earth's dipole at four radii, at this pitch angle.
Scene beltElectron(double pitch) {
    return sceneWith({"field.dipole.strength=31 uT", "field.dipole.radius=6371 km", "particles.count=1",
                      "particles.source=beam", "particles.energy=10 MeV", "particles.position=[25484 km,0,0]",
                      fmt::format("particles.direction=[{},0,{}]", std::sin(pitch), std::cos(pitch))});
}

/// The bounce period over L/v, by quadrature along the dipole's field line.
double bounceIntegral(double pitch) {
    const auto strength = [](double latitude) {
        return std::sqrt(1 + 3 * square(std::sin(latitude))) / std::pow(std::cos(latitude), 6);
    };
    double mirror = 0;
    for (int bit = 0; bit < 50; ++bit) {
        if (const double trial = mirror + std::ldexp(0.75, -bit);
            strength(trial) * square(std::sin(pitch)) < 1)
            mirror = trial;
    }
    constexpr int kPoints = 1000;
    double sum = 0;
    for (int i = 0; i < kPoints; ++i) {
        const double angle =
            (i + 0.5) / kPoints * kPi / 2;  // This substitution removes the pole at the mirror point.
        const double latitude = mirror * std::sin(angle);
        sum += mirror * std::cos(angle) * std::cos(latitude) *
               std::sqrt((1 + 3 * square(std::sin(latitude))) /
                         (1 - square(std::sin(pitch)) * strength(latitude)));
    }
    return 4 * sum * kPi / 2 / kPoints;
}

}  // namespace

GYRO_SUITE_ON_EACH_BACKEND(GuidingCentre);

TEST_P(GuidingCentre, DriftsAtECrossBOverBSquared) {
    for (const char* integrator : {"run.integrator=rk4", "run.integrator=nystrom", "run.integrator=boris"}) {
        Simulation simulation(device(), sceneWith({integrator, "particles.count=1", "particles.source=beam",
                                                   "particles.energy=1 keV", "field.uniform=[0,0,1 mT]",
                                                   "field.electric=[0,3 kV/m,0]"}));
        EXPECT_LT(length(meanDrift(simulation) - Vec3d{3e6, 0, 0}), 1e-3 * 3e6) << integrator;
    }
}

TEST_P(GuidingCentre, DriftsAcrossAGradientOfB) {
    Scene scene = beltElectron(kPi / 2);
    scene.particles.energy = 1000 * kKeV;
    Simulation simulation(device(), scene);
    // v = p v |∇B| / (2 e B²), where |∇B|/B = 3/r. Electrons go east.
    const double expected =
        1.5 * simulation.scales().first().gyroRadius * simulation.scales().first().speed / 25'484e3;
    EXPECT_NEAR(meanDrift(simulation).y / expected, 1, 1e-3);
}

TEST_P(GuidingCentre, BouncesInADipoleWithTheTheoreticalPeriod) {
    for (const double pitch : {0.6, 1.2}) {
        Simulation simulation(device(), beltElectron(pitch));
        const double expected = 25'484e3 / simulation.scales().first().speed * bounceIntegral(pitch);
        double height = 0;
        double previous = 0;
        while (previous >= 0 || height < 0) {
            ASSERT_LT(simulation.time(), 2 * expected);
            simulation.advanceTo(simulation.time() + simulation.scales().openStep / 2);
            previous = std::exchange(height, particlesOf(simulation).front().x.z);
        }
        EXPECT_NEAR(simulation.time() / expected, 1, 0.005) << pitch;
    }
}

TEST_P(GuidingCentre, StopsOnAnAbsorbingDipoleOnlyInsideItsLossCone) {
    // At L = 4, sin² of the loss cone is 1 / sqrt(4 L⁶ - 3 L⁵).
    const double cone = std::asin(std::pow(4 * 4096.0 - 3 * 1024.0, -0.25));
    for (const auto& [pitch, status] :
         {std::pair{0.9 * cone, Status::Stopped}, {1.1 * cone, Status::Flying}}) {
        Scene scene = beltElectron(pitch);
        scene.particles.energy = 1000 * kKeV;
        scene.field.dipole.absorbs = true;
        scene.run = {Integrator::Boris, 0.15, 30'000, {}};
        EXPECT_EQ(runScene(device(), scene).front().status, static_cast<int>(status));
    }
}

TEST_P(GuidingCentre, EscapesAMirrorOnlyInsideTheLossCone) {
    // A ratio of 4 has a loss cone of asin(1/2) = 30°.
    for (const auto& [degrees, status] : {std::pair{29.9, Status::Escaped}, {30.1, Status::Flying}}) {
        const double pitch = degrees * kPi / 180;
        const Scene scene =
            sceneWith({"field.mirror.strength=30 mT", "field.mirror.ratio=4", "particles.count=1",
                       "particles.source=beam", "particles.energy=10 keV", "particles.bounds=1.3",
                       "run.duration=120 ns", "run.integrator=boris", "run.steps_per_orbit=128",
                       fmt::format("particles.direction=[{},0,{}]", std::sin(pitch), std::cos(pitch))});
        EXPECT_EQ(runScene(device(), scene).front().status, static_cast<int>(status)) << degrees;
    }
}

}  // namespace gyro
