#include "sim/run/run.hpp"
#include "tests/support/support.hpp"

namespace gyro {
namespace {

/// The tally of `quantity` over 100,000 starts.
Tally atStart(Device& device, std::vector<std::string> settings,
              const std::function<double(const ParticleRecord&)>& quantity) {
    settings.emplace_back("particles.count=100000");
    Tally tally;
    for (const ParticleRecord& particle : particlesOf(Simulation(device, sceneWith(settings))))
        tally.add(quantity(particle));
    return tally;
}

testing::AssertionResult hasMean(const Tally& tally, double expected) {
    if (std::fabs(tally.mean() - expected) <= 4 * tally.error()) return testing::AssertionSuccess();
    return testing::AssertionFailure() << tally.mean() << " ± " << tally.error() << " is not " << expected;
}

double kineticEnergy(const ParticleRecord& particle) {
    return kineticOf(particle.u);
}

}  // namespace

GYRO_SUITE_ON_EACH_BACKEND(Starts);

TEST_P(Starts, APointShinesEquallyEverywhere) {
    for (int axis = 0; axis < 3; ++axis) {
        EXPECT_TRUE(hasMean(atStart(device(), {}, [&](const auto& p) { return unit(p.u)[axis]; }), 0));
        EXPECT_TRUE(
            hasMean(atStart(device(), {}, [&](const auto& p) { return square(unit(p.u)[axis]); }), 1.0 / 3));
    }
    EXPECT_EQ(atStart(device(), {"particles.position=[1,2,3]"},
                      [](const auto& p) { return length(p.x - Vec3d{1, 2, 3}); })
                  .max,
              0);
}

TEST_P(Starts, ABallAndABoxAreFilledEvenly) {
    const Tally ball = atStart(device(), {"particles.source=ball", "particles.radius=2"},
                               [](const auto& p) { return dot(p.x, p.x); });
    EXPECT_TRUE(hasMean(ball, 4 * 0.6));
    EXPECT_LE(ball.max, 4);
    for (int axis = 0; axis < 3; ++axis) {
        const Tally box = atStart(device(), {"particles.source=box", "particles.size=[2,4,6]"},
                                  [&](const auto& p) { return square(p.x[axis] / (axis + 1)); });
        EXPECT_TRUE(hasMean(box, 1.0 / 3));
        EXPECT_LE(box.max, 1);
    }
}

TEST_P(Starts, ABeamHasOnlyTheWidthAndSpreadThatItIsGiven) {
    std::vector<std::string> beam{"particles.source=beam", "particles.direction=[0,3,4]"};
    const Vec3d axis{0, 0.6, 0.8};
    EXPECT_LT(
        atStart(device(), beam, [&](const auto& p) { return length(unit(p.u) - axis) + length(p.x); }).max,
        1e-15);
    beam.insert(beam.end(), {"particles.width=2", "particles.spread=60 deg"});
    EXPECT_TRUE(hasMean(atStart(device(), beam, [&](const auto& p) { return dot(unit(p.u), axis); }), 0.75));
    EXPECT_TRUE(hasMean(atStart(device(), beam, [](const auto& p) { return dot(p.x, p.x); }), 0.5));
    EXPECT_LT(atStart(device(), beam, [&](const auto& p) { return std::fabs(dot(p.x, axis)); }).max, 1e-15);
}

TEST_P(Starts, APowerLawHasItsMeanEnergy) {
    const double rest = Species{}.restEnergy();
    for (const auto& [index, mean] :
         {std::pair{2.0, std::log(100) / 0.99}, {1.0, 99 / std::log(100)}, {0.0, 50.5}}) {
        const Tally energies =
            atStart(device(),
                    {"particles.spectrum=power-law", setting("particles.energy", rest),
                     setting("particles.energy_max", 100 * rest), setting("particles.energy_index", index)},
                    kineticEnergy);
        EXPECT_TRUE(hasMean(energies, mean)) << index;
        EXPECT_GE(energies.min, 1);
        EXPECT_LE(energies.max, 100);
    }
}

TEST_P(Starts, AThermalSourceIsMaxwellJuttner) {
    // The mean of γ - 1 is K1(1/θ)/K2(1/θ) + 3θ - 1, which runs from 3θ/2 to 3θ.
    for (const auto& [theta, mean] : {std::pair{1e-7, 1.5e-7},
                                      {1.0, std::cyl_bessel_k(1, 1) / std::cyl_bessel_k(2, 1) + 2},
                                      {1e6, 3e6}}) {
        EXPECT_TRUE(hasMean(atStart(device(),
                                    {"particles.spectrum=thermal",
                                     setting("particles.energy", theta * Species{}.restEnergy())},
                                    kineticEnergy),
                            mean))
            << theta;
    }
}

TEST_P(Starts, AFileGivesItsStartsInOrder) {
    const TemporaryFolder folder;
    const std::string file = folder.write("start.csv", "x,y,z,ux,uy,uz\n1,2,3,4,5,6\n-1,0,0.5,0,0,0\n");
    EXPECT_EQ(particlesOf(Simulation(device(), sceneWith({"particles.file=" + file}))),
              (std::vector<ParticleRecord>{{0, {1, 2, 3}, {4, 5, 6}, 0, 0}, {1, {-1, 0, 0.5}, {}, 0, 0}}));
}

TEST_P(Starts, ARecycledBeamKeepsShiningEvenly) {
    const Scene scene = sceneWith({"particles.count=20000", "particles.source=beam", "particles.recycle=true",
                                   "particles.bounds=10", "run.duration=300 ns", "run.steps=500"});
    std::array<int, 10> metres{};
    for (const ParticleRecord& particle : runScene(device(), scene)) {
        ASSERT_LE(particle.x.x, 10);
        ASSERT_GE(particle.life, 6U);
        if (particle.status == static_cast<int>(Status::Flying))
            ++metres.at(static_cast<std::size_t>(particle.x.x));
    }
    for (const int count : metres) EXPECT_NEAR(count, 2000, 200);
}

TEST_P(Starts, WithoutRecyclingAParticleStaysWhereItEnded) {
    for (const auto& [limit, status] : {std::pair{"particles.bounds=10", Status::Escaped},
                                        {"particles.lifetime=35.5 ns", Status::Expired}}) {
        for (const ParticleRecord& particle : runScene(
                 device(), sceneWith({"particles.count=9", limit, "run.duration=100 ns", "run.steps=100"}))) {
            EXPECT_EQ(particle.status, static_cast<int>(status));
            EXPECT_NEAR(length(particle.x), 10.15, 0.15);
        }
    }
}

}  // namespace gyro
