#include "sim/run/sweep.hpp"
#include "sim/scene/scene_reader.hpp"
#include "sim/scene/scene_writer.hpp"
#include "tests/support/tables.hpp"

namespace gyro {
namespace {

Scene bakedScene(std::vector<std::string> settings) {
    settings.insert(settings.begin(), {"field.turbulence.modes=300", "field.turbulence.shortest=1",
                                       "field.table.bake=true", "field.table.cells=64"});
    return sceneWith(settings);
}

}  // namespace

GYRO_SUITE_ON_EACH_BACKEND(Baking);

TEST_P(Baking, NestedGridsHoldTheirWavesEverywhereWithThePowerThatInterpolationKeeps) {
    const Field field =
        fieldOf(device(), bakedScene({"field.uniform=[0,0,2 mT]", "field.table.origin=[3,4,5]"}));
    const TableReport& report = *field.table()->report();
    const BakePlan& plan = *field.table()->bake();
    EXPECT_EQ(report.bands.size(), 5U);
    EXPECT_TRUE(report.warnings.empty());
    EXPECT_EQ(field.modeSum(), nullptr);

    // Averaged over a cell, linear interpolation keeps (2 + cos kh)/3 of a wave's power along each axis.
    std::int64_t modes = 0;
    for (std::size_t i = 0; i < plan.bands.size(); ++i) {
        double kept = 0;
        double all = 0;
        for (const Mode& wave : plan.bands[i].waves) {
            const auto share = [&](int axis) { return (2 + std::cos(wave.k[axis] / 64)) / 3; };
            kept += dot(wave.b, wave.b) * share(0) * share(1) * share(2);
            all += dot(wave.b, wave.b);
        }
        EXPECT_NEAR(report.bands[i].powerKept, kept / all, 0.01);
        EXPECT_GT(report.bands[i].divergence, 0.01);
        EXPECT_LT(report.bands[i].divergence, 0.25);
        EXPECT_LT(report.bands[i].shift, 0.12);
        modes += report.bands[i].modes;
    }
    EXPECT_EQ(modes, 300);

    const std::vector<Mode> baked = plan.bakedModes();
    EXPECT_LT(statisticsOf(baked).worstObliquity, 1e-12);
    const auto exact = [&](Vec3d x) { return referenceSum(baked, x) + Vec3d{0, 0, 2e-3}; };
    EXPECT_LT(worstError(field, {{3, 4, 5}}, exact), 1e-7);
    EXPECT_LT(worstError(field, pointsWithin(1e7, 300), exact), 1e-4);
    const Scene tricubic = bakedScene(
        {"field.uniform=[0,0,2 mT]", "field.table.origin=[3,4,5]", "field.table.interpolation=tricubic"});
    const Field cubic(device(), {tricubic.field, tricubic.launch, 1, {}}, &field);
    EXPECT_LT(worstError(cubic, pointsWithin(1e7, 300), exact), 1e-5);
    EXPECT_LT(cubic.table()->report()->bands[0].divergence, report.bands[0].divergence / 5);
}

TEST_P(Baking, ABoxStandsInForAllButTheUniformPartAndIsZeroOutside) {
    const std::vector<std::string> parts{"field.mirror.ratio=3", "field.uniform=[10 mT,0,0]",
                                         "field.turbulence.modes=20", "field.turbulence.shortest=1"};
    const Field exact = fieldOf(device(), sceneWith(parts));
    Scene scene = sceneWith(parts);
    scene.field.table = sceneWith({"field.table.bake=true", "field.table.outside=zero"}).field.table;
    const Field baked = fieldOf(device(), scene);
    EXPECT_LT(
        worstError(baked, pointsWithin(1.4, 50), [&](Vec3d x) { return exact.probe(std::vector{x})[0]; }),
        3e-4);
    EXPECT_EQ(baked.probe(std::vector<Vec3d>{{1.6, 0, 0}})[0], scene.field.uniform.magnetic);
    scene.particles =
        sceneWith({"particles.count=9", "particles.source=ball", "particles.radius=9"}).particles;
    Simulation simulation(device(), scene);
    EXPECT_TRUE(mentions(warningsOf(simulation).back(), {"left the baked box"}));
    EXPECT_LT(baked.table()->report()->bands.at(0).error, 1e-3);
}

TEST_P(Baking, WarnsOfAGridThatCannotResolveTheShortestWaveAndCountsWhatItLost) {
    const Simulation simulation(device(), bakedScene({"field.table.bands=1", "field.table.spacing=5"}));
    EXPECT_TRUE(
        mentions(simulation.scales().warnings.at(0), {"cannot resolve its shortest wave, 1 m", "5 m"}));
    const Field field = fieldOf(device(), simulation.scene());
    EXPECT_LT(field.table()->report()->bands.at(0).powerKept, 0.8);

    const Field nested = fieldOf(device(), bakedScene({"field.table.spacing=20 cm"}));
    EXPECT_EQ(nested.table()->report()->bands.back().spacing, 0.2);
    EXPECT_TRUE(nested.table()->report()->warnings.empty());
}

TEST_P(Baking, NeedsNoSamplesAlongAnAxisOnWhichNoWaveVariesAndKeepsAnObliqueWaveAsGiven) {
    for (const auto& [geometry, cells] : {std::pair{"slab", "[1,1,4096]"}, {"2d", "[200,200,1]"}}) {
        const Field field =
            fieldOf(device(), bakedScene({std::string("field.turbulence.geometry=") + geometry,
                                          std::string("field.table.cells=") + cells}));
        EXPECT_TRUE(field.table()->report()->warnings.empty()) << geometry;
        for (const BandReport& band : field.table()->report()->bands)
            EXPECT_NEAR(band.powerKept, 0.97, 0.03) << geometry;
    }
    const TemporaryFolder folder;
    const Field oblique =
        fieldOf(device(), sceneWith({"field.table.bake=true",
                                     "field.turbulence.file=" + folder.write("m.csv", "1,0,0,1,1,1,0\n")}));
    EXPECT_LT(length(oblique.probe(std::vector<Vec3d>(1))[0] - Vec3d{1, 1, 1}), 1.8e-5 * std::sqrt(3))
        << "The worst of a CPU's cosine.";
}

TEST_P(Baking, ReportsItsProgressAndACancelLeavesTheRunAsItWas) {
    Scene scene = bakedScene({"particles.count=50", "run.steps=10", "run.duration=10 ns"});
    Scene plain = scene;
    plain.field.table = {};
    Simulation simulation(device(), plain);
    double seen = 0;
    device().setProgressSink([&](std::string_view, double done) {
        EXPECT_GT(done, std::exchange(seen, done));
        if (done > 0.5) throw Interrupted();
    });
    EXPECT_THROW(simulation.apply(scene), Interrupted);
    runToEnd(simulation);
    EXPECT_EQ(particlesOf(simulation), runScene(device(), plain));
}

TEST_P(Baking, TheResolvedSceneRepeatsTheRun) {
    for (const char* choice :
         {"field.table.gigabytes=0.01", "field.table.outside=mirrored", "field.table.spacing=0.1"}) {
        Simulation simulation(device(), sceneWith({"particles.count=20", "run.steps=20", "run.duration=20 ns",
                                                   "field.turbulence.modes=20", "field.turbulence.shortest=5",
                                                   "field.table.bake=true", choice}));
        runToEnd(simulation);
        const LoadedScene again = parseScene(toToml(resolvedSceneOf(simulation), "."), "again", ".");
        EXPECT_EQ(again.warnings, std::vector<std::string>()) << choice;
        EXPECT_EQ(runScene(device(), again.scene), particlesOf(simulation)) << choice;
    }
}

TEST_P(Baking, DiffusionAgreesWithTheModeSumsWithinATenth) {
    Scene scene =
        sceneWith({"field.turbulence.modes=256", "field.turbulence.shortest=1", "field.turbulence.rms=0.4 mT",
                   "particles.count=1200", "particles.source=ball", "particles.radius=1e5",
                   "run.integrator=boris", "run.duration=4 us", "run.steps=1200"});
    const SweepPoint summed = measureDiffusion(device(), scene, 6).front();
    scene.field.table = bakedScene({}).field.table;
    const SweepPoint baked = measureDiffusion(device(), scene, 6).front();
    EXPECT_NEAR(baked.diffusion.mean / summed.diffusion.mean, 1, 0.1);
}

}  // namespace gyro
