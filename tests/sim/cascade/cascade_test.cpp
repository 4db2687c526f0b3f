#include <numeric>

#include "sim/compute/cpu_device.hpp"
#include "sim/run/strategy_trial.hpp"
#include "tests/support/emitting.hpp"
#include "tests/support/results.hpp"

namespace gyro {
namespace {

/// A shower leaves a plate of lead for water, with a detector behind.
constexpr const char* kShowerScene = R"(
    run = { integrator = "boris", duration = "2 ns", steps = 5 }
    particles = { count = 1, energy = "10 GeV", source = "beam", position = [-0.02, 0, 0] }
    field = { uniform = [0, 0, 0.5] }
    emission = { follow = true, cutoff = "1 MeV" }
    region = [{ material = "Pb", size = [0.03, 0.1, 0.1], pulse_height = true },
              { material = "water", shape = "sphere", center = [0.1, 0, 0], radius = 0.06, emits = ["bremsstrahlung"] }]
    detector = [{ center = [0.2, 0, 0], size = [0.3, 0.3], rotation = [0, "90 deg", 0], records = true }]
    dose = [{ center = [0.05, 0, 0], size = [0.3, 0.2, 0.2], cells = [6, 3, 2] }])";

}  // namespace

GYRO_SUITE_ON_EACH_BACKEND(Cascades);

TEST_P(Cascades, AShowerOf10GevIsTheSameForEveryBufferStrategyLaunchAndThreadCount) {
    Scene scene = sceneFrom(kShowerScene, {"region.0.size=[0.05,0.1,0.1]", "particles.position=[-0.03,0,0]"});
    const Emitted expected = emit(device(), scene, Keep::Records);
    EXPECT_GT(expected.records.size(), 500U);
    EXPECT_EQ(expected.records.size(), expected.totals.records);
    EXPECT_GT(expected.hits[0], 50);
    for (std::size_t i = 0; const Strategy strategy : kSixStrategies) {
        scene.emission.strategy = strategy;
        scene.emission.buffer = std::array{100, 7, 100'000}.at(i % 3);
        scene.launch.threads = std::array{32, 1024}.at(i % 2);
        if (auto* cpu = dynamic_cast<CpuDevice*>(&device()))
            cpu->configure({.threads = 1 + static_cast<int>(i) % 4});
        EXPECT_TRUE(emit(device(), scene, Keep::Records) == expected) << nameOf(strategy);
        ++i;
    }
}

TEST_P(Cascades, EachHistorysEnergyAddsUp) {
    for (const char* species : {"electron", "positron", "photon", "muon", "proton"}) {
        for (int seed = 0; seed < 3; ++seed) {
            const Scene scene = sceneFrom(
                kShowerScene, {fmt::format("particles.species={}", species), "particles.energy=90 MeV",
                               "emission.cutoff=50 keV", setting("seed", seed)});
            const Emitted emitted = emit(device(), scene);
            const ParticleRecord& primary = emitted.particles[0];
            const double deposited =
                emitted.totals.regions[0].deposited + emitted.totals.regions[1].deposited;
            const double left = kineticOf(primary.u) * speciesOf(scene.particles).restEnergy();
            // A positron that has annihilated has added the mass of two electrons.
            const double annihilated =
                species == std::string("positron") && left == 0 ? 2 * Species{}.restEnergy() : 0;
            EXPECT_NEAR((deposited + emitted.totals.escaped + left) / (90 * kMev + annihilated), 1, 1e-6)
                << species << seed;
            EXPECT_NEAR(std::reduce(emitted.dose.begin(), emitted.dose.end()), deposited, 1e-6 * deposited)
                << species << seed;
        }
    }
}

TEST_P(Cascades, SecondariesMeetAFormulasFieldAsTheyMeetTheSameUniformOne) {
    const Words beam{"particles.species=photon",
                     "particles.count=3000",
                     "particles.energy=20 MeV",
                     "region.0.size=[1e-3,0.1,0.1]",
                     "region.1=",
                     "field.uniform=[0,0,0.2]",
                     "detector.0.center=[0.1,0.1,0]",
                     "detector.0.rotation=[90 deg,0,0]"};
    const double uniform = emit(device(), sceneFrom(kShowerScene, beam)).hits[0];
    const double formula = emit(device(), sceneFrom(kShowerScene, beam + Words{"field.uniform=[0,0,0]",
                                                                               "field.part.0.type=formula",
                                                                               "field.part.0.bz=0.2 + 0*x"}))
                               .hits[0];
    const double none =
        emit(device(), sceneFrom(kShowerScene, beam + Words{"field.uniform=[0,0,0]"})).hits[0];
    EXPECT_GT(uniform, 2 * none);
    EXPECT_NEAR(formula, uniform, 0.1 * uniform);
}

TEST_P(Cascades, AMeshAndAThousandPiecesStopPhotonsAsTheBoxThatTheyMake) {
    const TemporaryFolder folder;
    const std::string cube =
        folder.write("cube.obj",
                     "v -1 -1 -1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1\nv -1 -1 1\nv 1 -1 1\nv 1 1 1\nv -1 1 1\n"
                     "f 1 4 3 2\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n");
    const Scene box = slabOf("Al", 0.1, 10'000, 0.3,
                             {"particles.species=photon", "particles.width=0.05", "emission.follow=true",
                              "emission.cutoff=50 keV", "region.0.size=[0.1,0.1,0.1]"});
    Scene mesh = box;
    mesh.regions[0].shape = Shape::Mesh;
    mesh.regions[0].mesh = cube;
    mesh.regions[0].meshUnit = 0.05;
    Scene pieces = box;
    pieces.regions.assign(1000, box.regions[0]);
    for (int i = 0; RegionSettings& region : pieces.regions) {
        region.size = Vec3d{1, 1, 1} * 0.01;
        region.center += (vecCast<double>(Int3{i % 10, i / 10 % 10, i / 100}) - Vec3d{4.5, 4.5, 4.5}) * 0.01;
        ++i;
    }
    const auto deposited = [&](const Scene& scene) {
        double sum = 0;
        for (const RegionTotals& region : emit(device(), scene).totals.regions) sum += region.deposited;
        return sum;
    };
    const double expected = deposited(box);
    EXPECT_NEAR(deposited(mesh) / expected, 1, 0.04);
    EXPECT_NEAR(deposited(pieces) / expected, 1, 0.04);
}

}  // namespace gyro
