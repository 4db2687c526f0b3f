#include "sim/compute/cpu_device.hpp"
#include "sim/run/run.hpp"
#include "sim/scene/presets.hpp"
#include "sim/scene/scene_reader.hpp"
#include "tests/support/flowing.hpp"

namespace gyro {
namespace {

/// The relative rms difference of a profile from `exact`, which takes the share of the way across.
double errorOf(int cells, const std::function<double(int)>& found,
               const std::function<double(double)>& exact) {
    double squares = 0;
    double norm = 0;
    for (int i = 0; i < cells; ++i) {
        squares += square(found(i) - exact((i + 0.5) / cells));
        norm += square(exact((i + 0.5) / cells));
    }
    return std::sqrt(squares / norm);
}

/// Errors on two grids, at one viscosity in lattice units, must fall fourfold.
testing::AssertionResult isOfSecondOrder(const std::function<double(int)>& errorOn, int cells, double bound) {
    const double coarse = errorOn(cells);
    const double fine = errorOn(2 * cells);
    if (fine < bound && std::fabs(std::log2(coarse / fine) - 2) < 0.25) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "the errors are " << coarse << " and " << fine;
}

TEST(FlowOnCpu, IsTheSameAtEveryVectorWidth) {
    for (const Words& kind : {Words{"flow.case=tunnel"}, Words{"flow.case=cavity", "flow.storage=fp16"},
                              Words{"flow.case=tunnel", "flow.subgrid=0.2"}, Words{"flow.case=hartmann"}}) {
        for (const char* cells : {"flow.cells=[12,10,6]", "flow.cells=[41,17,9]", "flow.cells=[41,17,1]"}) {
            const auto cellsAt = [&](int lanes) {
                CpuDevice cpu(1);
                cpu.configure({1, lanes});
                Flow flow = finishedFlow(cpu, kind + Words{cells, "flow.reynolds=5", "flow.duration=0.3"});
                return Cells(flow);
            };
            EXPECT_TRUE(cellsAt(4) == cellsAt(0)) << kind.back() << " " << cells;
        }
    }
}

}  // namespace

GYRO_SUITE_ON_EACH_BACKEND(Flows);

TEST_P(Flows, PoiseuillesProfileConvergesAtSecondOrder) {
    const auto errorOn = [&](int n) {
        Flow flow = finishedFlow(
            device(), {"flow.case=box", fmt::format("flow.cells=[{0},{0},1]", n),
                       "flow.boundaries=periodic,periodic,wall,wall,periodic,periodic", "flow.reynolds=10",
                       "flow.force=[0.8,0,0]", "flow.duration=14", setting("flow.courant", 0.8 / n)});
        const Cells cells(flow);
        return errorOf(n, [&](int y) { return cells.at(3, y).x; }, [](double y) { return 4 * y * (1 - y); });
    };
    EXPECT_TRUE(isOfSecondOrder(errorOn, 16, 2e-3));
}

TEST_P(Flows, HartmannsProfilesConvergeAtSecondOrder) {
    constexpr double kH = 6;
    for (const bool field : {false, true}) {
        const auto errorOn = [&](int n) {
            Flow flow = finishedFlow(
                device(), {"flow.case=hartmann", fmt::format("flow.cells=[2,{},1]", n), "flow.hartmann=6",
                           "flow.reynolds=10", "flow.magnetic_reynolds=5", setting("flow.courant", 1.6 / n)});
            const Cells cells(flow, field ? &FlowFields::magnetism : &FlowFields::motion);
            return errorOf(
                n, [&](int y) { return cells.at(1, y).x; },
                [&](double share) {
                    const double y = 2 * share - 1;
                    if (field)
                        return std::sqrt(0.5) / std::tanh(kH / 2) * (std::sinh(kH * y) / std::sinh(kH) - y);
                    return (std::cosh(kH) - std::cosh(kH * y)) / (std::cosh(kH) - 1);
                });
        };
        EXPECT_TRUE(isOfSecondOrder(errorOn, 40, 0.005)) << field;
    }
}

TEST_P(Flows, AShearWaveDecaysAtItsViscosityInEitherStorage) {
    const auto errorIn = [&](const char* storage, int n) {
        Flow flow = finishedFlow(
            device(), {"flow.case=box", fmt::format("flow.cells=[{},3,2]", n), "flow.wave=0.5",
                       "flow.reynolds=40", "flow.duration=1", storage, setting("flow.courant", 1.0 / n)});
        const Cells cells(flow);
        return errorOf(
            n, [&](int x) { return cells.at(x, 1, 1).y; },
            [](double x) { return 0.5 * std::exp(-square(kTwoPi) / 40) * std::sin(kTwoPi * x); });
    };
    EXPECT_TRUE(isOfSecondOrder([&](int n) { return errorIn("flow.storage=fp32", n); }, 20, 0.005));
    EXPECT_LT(errorIn("flow.storage=fp16", 40), 0.01);
}

TEST_P(Flows, AnAlfvenWaveSwingsAndDecaysWithViscosityAndResistivity) {
    const double gamma = (0.01 + 0.025) * square(kTwoPi) / 2;
    const double delta = (0.025 - 0.01) * square(kTwoPi) / 2;
    const double omega = std::sqrt(square(kTwoPi) - delta * delta);
    const double t = 1.125;
    const auto errorOn = [&](int n) {
        Flow flow = finishedFlow(device(),
                                 {"flow.case=box", fmt::format("flow.cells=[{},2,1]", n), "flow.wave=0.02",
                                  "flow.mean_field=[1,0,0]", "flow.reynolds=100", "flow.magnetic_reynolds=40",
                                  setting("flow.duration", t), setting("flow.courant", 1.6 / n)});
        const Cells u(flow);
        const Cells b(flow, &FlowFields::magnetism);
        const double size = 0.02 * std::exp(-gamma * t);
        return errorOf(
                   n, [&](int x) { return u.at(x, 0).y; },
                   [&](double x) {
                       return size * (std::cos(omega * t) + delta / omega * std::sin(omega * t)) *
                              std::sin(kTwoPi * x);
                   }) +
               errorOf(
                   n, [&](int x) { return b.at(x, 0).y; },
                   [&](double x) {
                       return size * kTwoPi / omega * std::sin(omega * t) * std::cos(kTwoPi * x);
                   });
    };
    EXPECT_TRUE(isOfSecondOrder(errorOn, 32, 0.02));
}

TEST_P(Flows, AFlatTaylorGreenVortexLosesWhatItDissipates) {
    Flow flow = finishedFlow(device(), {"flow.case=taylor-green", "flow.cells=[64,64,1]", "flow.reynolds=20",
                                        "flow.duration=2", "flow.courant=0.03"});
    const FlowSample end = flow.observe();
    EXPECT_NEAR(end.energy() / (0.25 * std::exp(-0.4)), 1, 0.003);
    EXPECT_NEAR(end.dissipation / (0.05 * std::exp(-0.4)), 1, 0.005);
    EXPECT_NEAR(end.maxVorticity / (2 * std::exp(-0.2)), 1, 0.01);
}

TEST_P(Flows, TheCavityFollowsGhiaAndKeepsItsMass) {
    // Ghia, Ghia and Shin, J. Comput. Phys. 48 (1982) 387, table I, at Re 100.
    Flow flow = finishedFlow(device(), {"flow.cells=[49,49,1]", "flow.reynolds=100", "flow.duration=20"});
    const Cells cells(flow);
    for (const auto& [y, u] :
         {std::pair(0.1719, -0.10150), {0.4531, -0.21090}, {0.7344, 0.00332}, {0.9531, 0.68717}}) {
        const double place = y * 49 - 0.5;
        const auto below = static_cast<int>(place);
        EXPECT_NEAR(std::lerp(cells.at(24, below).x, cells.at(24, below + 1).x, place - below), u, 0.015)
            << y;
    }
    EXPECT_NEAR(flow.observe().massExcess, 0, 1e-6);
}

TEST_P(Flows, OrszagTangsCurrentPeaksAsDellarsAndItsFieldHasLittleDivergence) {
    // J. Comput. Phys. 179 (2002) 95.
    Flow flow = finishedFlow(device(), {"flow.case=orszag-tang", "flow.cells=[128,128,1]"});
    const FlowSample end = flow.observe();
    EXPECT_NEAR(end.maxCurrent / 46.59, 1, 0.05);
    EXPECT_LT(end.maxDivergence, 0.01 * end.maxCurrent);
    EXPECT_NEAR(
        end.massExcess,
        flowOf(device(), sceneWith({"flow.case=orszag-tang", "flow.cells=[128,128,1]"})).observe().massExcess,
        1e-7);
}

TEST_P(Flows, TheDragOnACylinderIsSchaeferAndTureks) {
    // Their steady case, 2D-1.
    Flow flow = finishedFlow(
        device(), {"flow.case=cylinder", "flow.cells=[220,41,1]", "flow.reynolds=20", "flow.duration=40"});
    EXPECT_NEAR(flow.observe().drag / 5.5795, 1, 0.03);
}

TEST_P(Flows, DragBalancesABodyForceAndOddAndEvenStepsExportTheSame) {
    Flow flow =
        finishedFlow(device(), {"flow.case=box", "flow.cells=[20,18,17]", "flow.reynolds=5",
                                "flow.force=[1,0.5,0]", "flow.duration=14", "flow.obstacle.size=0.5"});
    const FlowSample end = flow.observe();
    const double fluid =
        static_cast<double>(volumeOf({20, 18, 17}) - flow.solver().obstacle().solidCells()) / 8000;
    EXPECT_NEAR(end.force.x / fluid, 1, 1e-3);
    EXPECT_NEAR(end.force.y / fluid, 0.5, 1e-3);
    EXPECT_NEAR(end.massExcess, 0, 1e-6);
    const Cells before(flow);
    flow.advanceTo(flow.steps() + 1);
    EXPECT_LT(Cells(flow).farthestFrom(before), 1e-4 * end.maxSpeed);
}

TEST_P(Flows, StayStableAtAHighReynoldsNumber) {
    for (const std::vector<std::string>& settings :
         {std::vector<std::string>{"flow.case=taylor-green", "flow.cells=24", "flow.duration=15"},
          {"flow.case=tunnel", "flow.cells=[120,48,1]", "flow.duration=40"},
          {"flow.case=tunnel", "flow.cells=[48,24,24]", "flow.duration=15", "flow.obstacle.size=1.5"},
          {"flow.case=cavity", "flow.cells=[48,48,1]", "flow.duration=30"},
          {"flow.case=orszag-tang", "flow.cells=[64,64,1]", "flow.duration=4", "flow.subgrid=0.17"}}) {
        std::vector<std::string> all = settings;
        all.emplace_back("flow.reynolds=1e6");
        EXPECT_NO_THROW(EXPECT_LT(finishedFlow(device(), all).observe().maxSpeed, 6))
            << settings[0] << " " << settings[1];
    }
    for (const char* reynolds : {"flow.reynolds=300", "flow.reynolds=1500", "flow.reynolds=1e4"})
        EXPECT_NO_THROW(
            finishedFlow(device(), {"flow.case=tunnel", "flow.cells=[120,48,1]", "flow.obstacle.shape=box",
                                    "flow.obstacle.rotation=[0,0,0.3]", reynolds}));
}

TEST_P(Flows, AStrongFieldAtLittleViscosityGrowsNoRipples) {
    Flow flow =
        finishedFlow(device(), {"flow.case=box", "flow.cells=[12,12,4]", "flow.mean_field=[1,0.6,0.4]",
                                "flow.wave=0.01", "flow.obstacle.size=0.1", "flow.reynolds=300",
                                "flow.magnetic_reynolds=300", "flow.courant=0.05", "flow.duration=8"});
    EXPECT_LT(flow.observe().maxSpeed, 0.01);
}

TEST_P(Flows, SixteenBitsStillFollowAChangeSmallerThanTheirLastBit) {
    Flow flow = finishedFlow(device(), {"flow.case=box", "flow.cells=[32,1,1]", "flow.wave=1",
                                        "flow.reynolds=1000", "flow.duration=20", "flow.storage=fp16"});
    EXPECT_NEAR(flow.observe().energy() / (0.25 * std::exp(-0.04 * square(kTwoPi))), 1, 0.05);
}

TEST_P(Flows, TwoSlidingWallsThatMeetKeepTheMass) {
    Flow flow = finishedFlow(device(), {"flow.cells=[16,16,1]", "flow.reynolds=100", "flow.duration=20",
                                        "flow.boundaries=wall,moving,wall,moving,periodic,periodic"});
    EXPECT_NEAR(flow.observe().massExcess, 0, 1e-6);
}

TEST_P(Flows, OneThatBlowsUpSaysWhatToChangeAndAnEditStartsItAgain) {
    Scene scene = sceneWith({"flow.case=box", "flow.cells=[16,16,1]", "flow.force=[50,0,0]",
                             "flow.obstacle.size=0.3", "flow.reynolds=1e5"});
    Simulation simulation(device(), scene);
    runToEnd(simulation);
    EXPECT_TRUE(refuses([&] { flowOf(simulation)->observe(); }, {"blew up", "flow.cells", "flow.courant"}));
    scene.flow.force = {};
    EXPECT_TRUE(simulation.apply(scene));
    EXPECT_EQ(flowOf(simulation)->observe().energy(), 0);
}

TEST_P(Flows, EveryPresetMovesOnACoarseGrid) {
    for (const Preset& preset : presets()) {
        Scene scene = loadScene(preset.name).scene;
        if (!scene.flow.enabled) continue;
        coarsen(scene.flow, 40'000);
        Flow flow = flowOf(device(), scene);
        flow.advanceTo(200);
        EXPECT_GT(flow.observe().kinetic, 0) << preset.name;
        const auto whole = Obstacle::of(loadScene(preset.name).scene.flowInputs(), nullptr);
        EXPECT_TRUE(flow.setup().warnings.empty() && (!whole || whole->warnings.empty())) << preset.name;
    }
}

TEST_P(Flows, BadKeysAndAGridTooLargeAreRefused) {
    const auto with = [&](const std::vector<std::string>& settings) {
        return [&, settings] { flowOf(device(), sceneWith(settings)); };
    };
    EXPECT_TRUE(refuses(with({"flow.cells=20000"}), {"flow.cells", "TiB", "Try [", "fp16"}));
    EXPECT_TRUE(refuses(with({"flow.cells=[8,0,1]"}), {"flow.cells", "above zero"}));
    EXPECT_TRUE(refuses(with({"flow.cells=[8,8.5,1]"}), {"whole number"}));
    EXPECT_TRUE(refuses(with({"flow.case=taylor-green", "flow.cells=[8,9,8]"}), {"[8, 8, 8]"}));
    EXPECT_TRUE(refuses(with({"flow.boundaries=wall,periodic,wall,wall,wall,wall"}), {"periodic together"}));
    EXPECT_TRUE(refuses(with({"flow.threads=[64,64,1]"}), {"1024"}));
    EXPECT_TRUE(refuses(with({"flow.obstacle.size=9"}), {"fills the whole box"}));
    EXPECT_TRUE(refuses(with({"flow.case=tunnel", "flow.cells=[64,32,32]", "flow.obstacle.size=0.01"}),
                        {"flow.obstacle.size", "cannot see"}));
    EXPECT_TRUE(refuses(with({"flow.obstacle.shape=naca", "flow.obstacle.profile=24x2"}),
                        {"flow.obstacle.profile", "four digits"}));
    EXPECT_TRUE(refuses(with({"flow.probe.0.position=[2,0,0]"}), {"flow.probe.0.position", "outside"}));
    EXPECT_TRUE(refuses(with({"flow.obstacle.spin=[1,0,0]"}), {"two dimensions"}));
}

TEST_P(Flows, TracersStayOnTheirStreamlines) {
    Flow flow =
        flowOf(device(), sceneWith({"flow.case=taylor-green", "flow.cells=[64,64,1]", "flow.tracers=200"}));
    flow.observe();
    const std::vector<Vec3d> start = flow.tracers().read();
    for (std::int64_t step = 20; step <= 400; step += 20) {
        flow.advanceTo(step);
        flow.observe();
    }
    const auto streamFunction = [](Vec3d place) {
        return std::sin(place.x * kTwoPi / 64) * std::sin(place.y * kTwoPi / 64);
    };
    Tally moved;
    for (std::size_t i = 0; const Vec3d place : flow.tracers().read()) {
        EXPECT_NEAR(streamFunction(place), streamFunction(start[i]), 0.02);
        moved.add(length(place - start[i++]));
    }
    EXPECT_GT(moved.mean(), 10);
}

TEST_P(Flows, ElectronsDriftWithAConductingFluidAndItsFieldIsInTesla) {
    // A uniform stream carries a uniform field, so E×B/B² is its velocity.
    for (const char* integrator : {"run.integrator=rk4", "run.integrator=nystrom", "run.integrator=boris"}) {
        Simulation simulation(
            device(), sceneWith({"flow.case=box", "flow.cells=[8,8,1]",
                                 "flow.boundaries=inflow,outflow,periodic,periodic,periodic,periodic",
                                 "flow.magnetic_reynolds=100", "flow.mean_field=[0,0,0.5]", "flow.field=2 mT",
                                 "flow.speed=30 km/s", "flow.length=2 m", "flow.origin=[5,0,0]",
                                 "particles.count=1", "particles.energy=0", "particles.position=[6,0.3,0]",
                                 "run.steps_per_orbit=200", integrator}));
        const std::vector<Vec3d> field =
            simulation.field().probe(std::vector<Vec3d>{{6, -7, 9}, {7.1, 0, 0}});
        EXPECT_NEAR(field[0].z, 1e-3, 1e-9);
        EXPECT_EQ(field[1].z, 0);
        runToEnd(simulation);
        EXPECT_NEAR((particlesOf(simulation)[0].x.x - 6) / simulation.time(), 3e4, 30) << integrator;
        EXPECT_NEAR(flowOf(simulation)->time(), simulation.time() * 3e4 / 2,
                    flowOf(simulation)->setup().stepTime);
    }
}

}  // namespace gyro
