#include "sim/field/electrodes/electrode_field.hpp"
#include "sim/particles/population.hpp"
#include "tests/support/starts.hpp"
#include "tests/support/support.hpp"

namespace gyro {
namespace {

GYRO_SUITE_ON_EACH_BACKEND(Electrodes);

const std::string kSpheres = R"(field.electrodes = { size = 0.1, cells = 96 }
 region = [{ shape = "sphere", radius = 0.048, voltage = 0 }, { shape = "sphere", radius = 0.04, material = "vacuum" }, { shape = "sphere", radius = 0.012, voltage = "1 kV" }])";
constexpr double kCharge = 1000 / (1 / 0.012 - 1 / 0.04);  // Over 4πε₀.

std::vector<Vec3d> pointsBetween(double inner, double outer) {
    std::vector<Vec3d> points = pointsWithin(1, 2000);
    for (Vec3d& point : points) point = unit(point) * std::lerp(inner, outer, std::pow(length(point), 3));
    return points;
}

TEST_P(Electrodes, GiveTheFieldBetweenSpheres) {
    const Field field = fieldOf(device(), sceneFrom(kSpheres));
    const std::vector<Vec3d> points = pointsBetween(0.012, 0.04);
    for (std::size_t i = 0; const FieldValue& value : field.probeBoth(points)) {
        const Vec3d x = points[i++];
        ASSERT_LT(length(value.electric * (dot(x, x) / kCharge) - unit(x)), 0.01) << length(x);
    }
    for (const FieldValue& value :
         field.probeBoth(std::vector<Vec3d>{{0.0119, 0, 0}, {0, 0.044, 0}, {1, 1, 1}}))
        EXPECT_EQ(length(value.electric), 0);
    EXPECT_EQ(field.warnings(), Words());
}

TEST_P(Electrodes, GiveTheFieldBetweenCoaxialCylinders) {
    const Field field =
        fieldOf(device(), sceneFrom(R"(field.electrodes = { size = 0.1, cells = 96, walls = "insulating" }
  region = [{ shape = "tube", radius = 0.048, inner_radius = 0.04, voltage = 0 }, { shape = "cylinder", radius = 0.01, voltage = 100 }])"));
    std::vector<Vec3d> points = pointsBetween(0.01, 0.04);
    for (Vec3d& x : points) x = unit(Vec3d{x.x, x.y, 0}) * length(x) + Vec3d{0, 0, 0.05 * unit(x).z};
    for (std::size_t i = 0; const FieldValue& value : field.probeBoth(points)) {
        const Vec3d r = scaled(points[i++], {1, 1, 0});
        ASSERT_LT(length(value.electric * (length(r) * std::log(4) / 100) - unit(r)), 0.01) << length(r);
    }
}

TEST_P(Electrodes, ThePotentialConvergesAtSecondOrder) {
    const std::vector<Vec3d> points = pointsBetween(0.012, 0.04);
    std::vector<double> errors;
    // On coarser grids, a term of third order with the opposite sign hides part of the error.
    for (const char* cells : {"field.electrodes.cells=96", "field.electrodes.cells=192"}) {
        const Field field = fieldOf(device(), sceneFrom(kSpheres, {cells}));
        double squares = 0;
        for (std::size_t i = 0; const double potential : field.find<ElectrodeField>()->potentialsAt(points))
            squares += square(potential - kCharge * (1 / length(points[i++]) - 1 / 0.04));
        errors.push_back(std::sqrt(squares / static_cast<double>(points.size())));
    }
    EXPECT_GT(std::log2(errors[0] / errors[1]), 1.9) << errors[0] << " " << errors[1];
}

TEST_P(Electrodes, AParticleGainsItsChargeTimesTheVoltage) {
    const TemporaryFolder folder;
    std::vector<Start> starts;
    for (const Vec3d x : pointsWithin(1, 100)) starts.push_back({unit(x) * 0.04, {}});
    writeStarts(folder.path("rest.csv"), starts);
    const Ending ending = endingOf(
        device(), sceneFrom(kSpheres, {"particles.file=" + folder.path("rest.csv"), "run.duration=30 ns"}));
    for (const ParticleRecord& end : ending.particles) {
        EXPECT_NEAR(kineticOf(end.u) * kElectronRestEv, 1000, 1);
        EXPECT_NEAR(length(end.x), 0.012, 1e-9);
    }
    EXPECT_EQ(ending.warnings, "");
}

TEST_P(Electrodes, TheTwoSidesOfAThinPlateStayApart) {
    for (const double place : {0.0, 0.013}) {
        const Field field = fieldOf(
            device(), sceneFrom(R"(field.electrodes = { size = 1, cells = [20, 4, 4], walls = "insulating" }
   region = [{ center = [-0.5, 0, 0], size = [0.2, 2, 2], voltage = 0 }, { size = [1e-6, 2, 2], voltage = 10 }, { center = [0.5, 0, 0], size = [0.2, 2, 2], voltage = 4 }])",
                                {fmt::format("region.1.center=[{},0,0]", place)}));
        const std::vector<FieldValue> values =
            field.probeBoth(std::vector<Vec3d>{{place - 1e-5, 0.1, 0.2}, {place + 1e-5, 0.1, 0.2}});
        EXPECT_NEAR(values[0].electric.x, -10 / (0.4 + place), 1e-3);
        EXPECT_NEAR(values[1].electric.x, 6 / (0.4 - place), 1e-3);
    }
}

TEST_P(Electrodes, AChangedOrOscillatingVoltageNeedsNoNewSolve) {
    Scene scene = sceneFrom(kSpheres, {"field.electrodes.cells=24"});
    Simulation simulation(device(), scene);
    const auto solves = [&] { return simulation.field().find<ElectrodeField>()->problem(); };
    const auto fieldAt = [&](double time) {
        return simulation.field().probeBoth(std::vector<Vec3d>{{0.025, 0, 0}}, time)[0].electric.x;
    };
    const std::shared_ptr<const LaplaceProblem> first = solves();
    const double before = fieldAt(0);
    scene.regions[2].voltage = -3000;
    scene.regions[2].scale = "cos(t)";
    EXPECT_FALSE(simulation.apply(scene));
    EXPECT_NEAR(fieldAt(1) / before, -3 * std::cos(1), 1e-5);
    EXPECT_EQ(solves(), first);
    EXPECT_EQ(first->solves(), 1);
    scene.regions[2].radius = 0.02;
    simulation.apply(scene);
    EXPECT_NEAR(fieldAt(0), -3000 / (1 / 0.02 - 1 / 0.04) / square(0.025), 3e3);
}

/// A cube of side 2 about (1, 1, 1), whose faces' diagonals lie on lines of nodes.
constexpr const char* kCube =
    "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nv 0 0 2\nv 2 0 2\nv 2 2 2\nv 0 2 2\nf 1 4 3 2\nf 5 6 7 8\nf 1 2 6 "
    "5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";

TEST_P(Electrodes, AMeshActsAsTheShapeThatItIs) {
    const TemporaryFolder folder;
    folder.write("cube.obj", kCube);
    const std::string rest =
        "field.electrodes = { center = [0, 0, 0], size = 1, cells = 16 }\nrun.duration = '200 ns'\nparticles "
        "= { count = 50, energy = '30 eV', position = [0.3, 0.1, 0] }\n";
    const Ending box =
        endingOf(device(), sceneFrom(rest + "region = [{ size = [0.3, 0.3, 0.3], voltage = 500 }]"));
    const Ending mesh =
        endingOf(device(), sceneFrom(rest + "region = [{ shape = 'mesh', mesh = 'cube.obj', mesh_unit = '15 "
                                            "cm', center = [-0.15, -0.15, -0.15], voltage = 500 }]",
                                     {}, folder.path()));
    EXPECT_GT(std::ranges::count(box.particles, static_cast<int>(Status::Stopped), &ParticleRecord::status),
              25);
    for (std::size_t i = 0; i < box.particles.size(); ++i)
        EXPECT_LT(length(box.particles[i].x - mesh.particles[i].x), 1e-4);
}

TEST_P(Electrodes, TubesMeshesAndHolesHaveTheirPathLengths) {
    const TemporaryFolder folder;
    folder.write("cube.obj", kCube);
    Simulation simulation(device(), sceneFrom(R"(run = { duration = "60 ns", steps = 3 }
  particles = { count = 1, source = "beam", position = [-2, 0, 0] }
  region = [{ shape = "tube", radius = 1, inner_radius = 0.7, rate = 1 }, { shape = "mesh", mesh = "cube.obj", mesh_unit = 1, center = [3, -1, -1], rate = 1 }, { shape = "sphere", radius = 0.25, center = [4, 0, 0], material = "vacuum" }])",
                                              {}, folder.path()));
    for (int step = 1; step <= 3; ++step) simulation.takeStep(step);
    const EmissionTotals totals = emissionTotalsOf(simulation);
    EXPECT_NEAR(totals.regions[0].path, 0.6, 1e-9);
    EXPECT_NEAR(totals.regions[1].path, 1.5, 1e-9);
    EXPECT_EQ(totals.regions[2].secondaries, 0U);
}

TEST_P(Electrodes, WhatTheGridCannotResolveIsWarnedOf) {
    const auto warningsWith = [this](const Words& settings) {
        return endingOf(device(), sceneFrom(kSpheres + "\nrun = { duration = '1 ps', steps = 1 }", settings))
            .warnings;
    };
    const std::string coarse = "field.electrodes.cells=16";
    EXPECT_TRUE(
        mentions(warningsWith({coarse, "region.2.radius=0.035"}), {"region.0 and region.2", "two cells"}));
    EXPECT_TRUE(mentions(warningsWith({coarse, "region.2.radius=1e-4", "region.2.center=[3e-3,3e-3,3e-3]"}),
                         {"region.2 is missing"}));
    EXPECT_TRUE(
        mentions(warningsWith({coarse, "region.2.radius=0.003"}), {"region.2 is under two cells wide"}));
    EXPECT_TRUE(
        mentions(warningsWith({coarse, "region.0.voltage=5"}), {"region.0 reaches the grounded walls"}));
    EXPECT_TRUE(mentions(warningsWith({coarse, "particles.count=1"}), {"start inside an electrode"}));
}

TEST_P(Electrodes, RodsHoldIonsUpToMathieusLimit) {
    // Mathieu's q is 4eV/(m r₀² Ω²), and the limit is 0.908. Round rods of 1.145 r₀ give 1.002 times the
    // ideal field.
    Words settings{"run.duration=60 us",
                   "run.steps=1500",
                   "field.electrodes.size=[0.1,0.046,0.046]",
                   "field.electrodes.cells=[4,184,184]",
                   "field.electrodes.walls=insulating",
                   "detector.0=",
                   "source.2="};
    for (int i = 0; i < 4; ++i)
        settings.insert(settings.end(), {fmt::format("region.{}.length=1", i),
                                         fmt::format("region.{}.scale=cos(2*pi*1e6*t)", i)});
    for (int i = 0; const double q : {0.9, 0.916}) {
        const double mass = 4 * kElementaryCharge * 90 / (q * square(5e-3 * kTwoPi * 1e6));
        for (const std::string& key : Words{setting("mass", mass), "count=1", "energy=0", "width=0",
                                            "position=[0,3e-4,0]", "recycle=false", "lifetime="})
            settings.push_back(fmt::format("source.{}.{}", i, key));
        ++i;
    }
    settings.emplace_back("run.integrator=rk4");
    const std::vector<ParticleRecord> ends =
        runScene(device(), loadScene("quadrupole-filter", settings).scene);
    EXPECT_EQ(ends[0].status, static_cast<int>(Status::Flying));
    EXPECT_EQ(ends[1].status, static_cast<int>(Status::Stopped));
}

TEST_P(Electrodes, ACyclotronAcceleratesOnlyOnResonance) {
    const auto endingAt = [this](const char* field) {
        return endingOf(device(),
                        loadScene("cyclotron", Words{field, "particles.count=10", "particles.recycle=false",
                                                     "particles.lifetime="})
                            .scene);
    };
    const Ending resonant = endingAt("field.uniform=[0,0,0.5]");
    EXPECT_EQ(resonant.detectors[0].count, 10U);
    EXPECT_GT(resonant.detectors[0].meanEnergy, 90e3);
    for (const ParticleRecord& end : endingAt("field.uniform=[0,0,0.58]").particles)
        EXPECT_LT(kineticOf(end.u) * 938e6, 40e3);
}

}  // namespace
TEST(NodesNearASurface, ThatArePlainlyInViewAreSeenByARay) {
    const NodeBox box{{}, {2, 3, 4}, {10, 10, 10}};
    const Rotation turned = Rotation::fromAngles({0.3, 0.5, 1});
    for (const Solid& solid :
         {Solid{{}, {0.5, 0.4, 0.01}, turned, Shape::Box}, Solid{{}, {0.3, 0.3, 0.3}, {}, Shape::Sphere},
          Solid{{}, {0.05, 0.05, 0.5}, turned, Shape::Cylinder},
          Solid{{}, {0.5, 0.5, 0.3}, turned, Shape::Tube, 0.45}}) {
        const ConductorVolume electrode{{solid, {}}, 0};
        PotentialView view{};
        view.grid.box = box;
        view.conductors = {&electrode, 1};
        view.corner = box.positionOf({});
        view.cellsPerMetre = reciprocal(box.spacing());
        int plain = 0;
        int seen = 0;
        for (const Vec3d x : pointsWithin(0.7, 2000)) {
            Vec3d place;
            ASSERT_TRUE(view.locate(x, place));
            const Int3 nearest = vecCast<int>(place + Vec3d{0.5, 0.5, 0.5});
            const std::uint32_t inView =
                view.plainlyInView(x, vecCast<float>(place - vecCast<double>(nearest)));
            for (int index = 0; index < 27; ++index) {
                const bool isPlain = (inView >> index & 1) != 0;
                const bool isSeen = view.sees(nearest + neighbourOfNode(index), x);
                ASSERT_TRUE(isSeen || !isPlain);
                plain += isPlain ? 1 : 0;
                seen += isSeen ? 1 : 0;
            }
        }
        EXPECT_GT(plain, seen / 2);
        EXPECT_LT(seen, 27 * 2000);
    }
}

}  // namespace gyro
