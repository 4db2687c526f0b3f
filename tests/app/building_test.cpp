#include "app/model/new_things.hpp"
#include "app/model/placement.hpp"
#include "sim/io/files.hpp"
#include "sim/scene/validate.hpp"
#include "tests/app/window_driver.hpp"

namespace gyro {
namespace {

GYRO_WINDOW_SUITE(Building);

TEST_P(Building, HelmholtzCoilsAGunAndAScreenTakeAtMost25Actions) {
    open("gyration");
    // A click is one action, and so is typing a value or pressing a key.
    int actions = 0;
    const auto choose = [&](const std::string& label) {
        add(label);
        actions += 2;
    };
    const auto fill = [&](const std::string& field, const std::string& value) {
        type(field, value);
        actions += 2;
        EXPECT_TRUE(untilApplied());
    };
    click("File");
    click("New");
    actions += 2;
    ASSERT_TRUE(untilApplied());
    choose("Loop");
    fill("field.part.0.radius", "15 cm");
    fill("field.part.0.current", "2 A");
    fill("field.part.0.center z", "-7.5 cm");
    press(ImGuiMod_Ctrl | ImGuiKey_D);
    ++actions;
    fill("field.part.1.center z", "7.5 cm");
    choose("Gun");
    fill("source.0.energy", "250 eV");
    choose("Screen");
    EXPECT_LE(actions, 25);

    const double field = std::pow(0.8, 1.5) * kVacuumPermeability * 100 * 2 / 0.15;
    const double radius = std::sqrt(2 * kElectronMass * 250 / kElementaryCharge) / field;
    ASSERT_TRUE(until([&] { return snapshot().picture.detectors.at(0)->reading.count > 3000; }));
    const DetectorPicture& screen = *snapshot().picture.detectors[0];
    double moment = 0;
    for (double column = 0.5; const double count : screen.profile)
        moment += count * (2 * column++ / static_cast<double>(screen.profile.size()) - 1);
    const Vec3d spot =
        screen.solid.center +
        screen.solid.rotation.x * (screen.solid.half.x * moment / static_cast<double>(screen.reading.count));
    EXPECT_NEAR(length(spot - session().editor().scene().source(0).position) / (2 * radius), 1, 0.015)
        << "After half a turn.";
}

TEST_P(Building, EveryNewThingSuitsSmallAndLargeScenes) {
    for (const Scene& start :
         {Scene{}, loadScene("gyration").scene,
          loadScene("cosmic-rays", Words{"particles.count=50", "field.turbulence.modes=8"}).scene}) {
        LiveRun run(device(), start);
        Snapshot before;
        run.describe(before);
        for (const NewThing& thing : newThings()) {
            Scene scene = start;
            if (thing.label == "Matter" && start.particles.species == SpeciesName::Proton)
                continue;  // It is refused.
            const std::string path = thing.add(scene, Surroundings::of(before));
            ASSERT_NO_THROW(validate(scene)) << thing.label;
            ASSERT_TRUE(hasThing(scene, path)) << thing.label;
            const Encoding& view = before.picture.encoding;
            if (const auto placement = placementOf(scene, path, before.picture);
                placement && thing.group != "Fluids") {
                EXPECT_LT(length(placement->solid.center - view.origin) + length(placement->solid.half),
                          3 * view.unit)
                    << thing.label;
            }
            if (thing.group != "Fields" || !start.hasParticles() || thing.label == "Baked table") continue;
            const double tesla =
                length(fieldOf(device(), scene).probe(std::vector<Vec3d>{scene.source(0).position}).front());
            EXPECT_LT(tesla, 5 * before.scales.first().field) << thing.label;
        }
    }
}

TEST_P(Building, HandlesMoveTurnAndResizeAnyThingInRoundSteps) {
    open("helmholtz", {"particles.count=100", "view.center=[0,0,0]", "view.radius=0.2"});
    const auto pull = [&](const char* handle, ImVec2 by) {
        drag(areaOf(handle).center(), areaOf(handle).center() + by);
    };
    const Scene& scene = session().editor().scene();
    click("field.part.0");
    pull("slide x", {23, -31});
    const Vec3d millimetres = scene.field.parts[0].center * 1000;
    EXPECT_GT(millimetres.z, 10);
    for (int axis = 0; axis < 3; ++axis) EXPECT_NEAR(millimetres[axis], std::round(millimetres[axis]), 1e-9);
    pull("resize x", {0, 30});
    EXPECT_NE(std::get<Loop::Settings>(scene.field.parts[0].settings).radius, 0.15);

    click("name of particles");
    const ImVec2 arm = areaOf("turn x").center() - areaOf("slide x").center();
    pull("turn x", ImVec2(-arm.y, arm.x) * 0.6F);
    const double degrees = std::acos(unit(scene.particles.direction).y) * 180 / kPi;
    EXPECT_GT(degrees, 4);
    EXPECT_NEAR(std::remainder(degrees, 5), 0, 0.05);
}

TEST_P(Building, TheUniformFieldsTurnAsOne) {
    open("exb-drift", {"view.center=[0,0,0]", "view.radius=1"});
    click("field");
    const ImVec2 grip = areaOf("turn z").center();
    const ImVec2 arm = grip - areaOf("slide x").center();
    drag(grip, grip + ImVec2(-arm.y, arm.x) * 0.5F, ImGuiMouseButton_Left, 6);
    const UniformSettings& field = session().editor().scene().field.uniform;
    const double degrees = std::acos(-unit(field.electric).x) * 180 / kPi;
    EXPECT_TRUE(degrees > 10 && degrees < 50) << degrees;
    EXPECT_EQ(field.magnetic, (Vec3d{0, 0, 1e-3}));
}

TEST_P(Building, AMeshThatIsBeingRewrittenDoesNotCloseTheWindow) {
    const TemporaryFolder folder;
    const std::string mesh =
        folder.write("part.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 2 4\nf 1 3 4\nf 2 3 4");
    open("gyration", {"region.0.shape=mesh", "region.0.mesh=" + mesh, "region.0.rate=1"});
    folder.write("part.obj", "v 0");
    frames(3);
    EXPECT_TRUE(mentions(session().messages().current().value_or(Message{}).text, {"part.obj"}));
    EXPECT_TRUE(shows("name of region.0"));
}

TEST_P(Building, WhatIsHiddenStaysHiddenWhenAnEarlierThingIsDeleted) {
    open("xray-foil", {"particles.count=100"});
    click("hide region.2");
    EXPECT_FALSE(shows("name of region.2"));
    click("region.0");
    press(ImGuiKey_Delete);
    EXPECT_EQ(session().editor().scene().view.hidden, Words{"region.1"});
    EXPECT_TRUE(shows("name of region.0"));
}

TEST_P(Building, APauseASpeedAndTheRulerDoNotGetInTheWayOfWhatComesNext) {
    open("gyration");
    session().playback().setSpeed(1);
    press(ImGuiKey_Space);
    press(ImGuiMod_Ctrl | ImGuiKey_N);
    add("Gun");
    EXPECT_FALSE(session().playback().isPaused());
    EXPECT_GT(session().playback().speed(), 1);
    press(ImGuiKey_L);
    add("Screen");
    EXPECT_TRUE(until([&] { return shows("move z") || shows("move y"); }));
}

TEST_P(Building, TheSearchBoxFindsKeysAndCommands) {
    open("gyration");
    press(ImGuiMod_Ctrl | ImGuiKey_F);
    enter("highest energy");
    frames(2);
    enter("3 MeV");
    EXPECT_EQ(session().editor().scene().particles.energyMax, 3e6 * kElectronVolt);
    press(ImGuiKey_Escape);
    click("Search");
    enter("add solenoid");
    EXPECT_EQ(session().editor().scene().field.parts.size(), 1U);
}

GYRO_WINDOW_SUITE(Looking);

TEST_P(Looking, TheProbeAndTheRulerReadTheWorld) {
    open("radiation-belt", {"particles.count=10", "view.center=[0,0,0]", "view.radius=20000 km"});
    press(ImGuiKey_Z);
    const Lens& lens = window().workspace().view().lens();
    const auto placeOf = [&](Vec3d point) {
        const glm::vec2 pixel = lens.pixelOf(point).value_or(glm::vec2(0));
        return areaOf("scene").low + ImVec2(pixel.x, pixel.y);
    };
    press(ImGuiKey_L);
    drag(placeOf({-6e6, 0, 0}), placeOf({6e6, 9e6, 0}));
    EXPECT_NEAR(window().workspace().view().tools().measuredLength() / 15e6, 1, 0.01);
    press(ImGuiKey_P);
    ASSERT_TRUE(until([&] { return snapshot().probe.has_value(); }));
    const ProbeReading reading = snapshot().probe.value_or(ProbeReading{});
    EXPECT_LT(length(reading.point - Vec3d{6e6, 9e6, 0}), 1.5e5);
    EXPECT_NEAR(reading.value.magnetic.z / (31e-6 * std::pow(6.371e6 / length(reading.point), 3)), 1, 1e-9);
}

TEST_P(Looking, AFollowedParticleHasItsOwnForceAndRadius) {
    open("gyration", {"particles.count=1", "particles.spectrum=single", "particles.energy=10 keV",
                      "particles.direction=[1,0,0]"});
    session().playback().send(command::Pick{{0, 0, 9}, {0, 0, -1}, 1});
    ASSERT_TRUE(until([&] { return !snapshot().inspections.empty(); }));
    const Inspection& particle = snapshot().inspections.front();
    EXPECT_NEAR(particle.gyroRadius, 0.33886, 1e-4);
    EXPECT_LT(
        length(particle.x + unit(particle.force) * particle.gyroRadius - Vec3d{0, particle.gyroRadius, 0}),
        1e-4);
    EXPECT_NEAR(length(particle.force) / (kElementaryCharge * 1e-3 * length(particle.velocity)), 1, 1e-9);
}

TEST_P(Looking, APlotIsEnlargedZoomedAndSavedAsAPicture) {
    const TemporaryFolder folder;
    open("exb-drift");
    const float small = areaOf("position").size().x;
    click("enlarge position");
    EXPECT_GT(areaOf("position").size().x, 3 * small);
    const PlotMemory& memory = window().workspace().ui().plots;
    EXPECT_FALSE(memory.zoom);
    drag(areaOf("position").center(), areaOf("position").center() + ImVec2(90, 0));
    EXPECT_LT(memory.zoom.value_or(std::array<Range, 2>{})[0].low, 0);
    click("Save picture...");
    enter(folder.path("plot.png"));
    ASSERT_TRUE(until([&] { return std::filesystem::exists(folder.path("plot.png")); }));
    EXPECT_EQ(decodePng(readFile(folder.path("plot.png"))).size.x, 1280);
    press(ImGuiKey_Escape);
    EXPECT_TRUE(shows("scene"));
}

TEST_P(Looking, TheTimelineTakesThePanelsBackTooAndUndoReturns) {
    open("gyration");
    const auto field = [&] { return session().editor().scene().field.uniform.magnetic.z; };
    ASSERT_TRUE(until([&] { return snapshot().steps > 30; }));
    type("field.uniform z", "2");
    ASSERT_TRUE(until([&] { return !snapshot().timeline.marks.empty(); }));
    const ImVec2 start = areaOf("timeline").low + ImVec2(20, 8);
    drag(start, start);
    ASSERT_TRUE(until([&] { return snapshot().steps < 30 && !snapshot().isSeeking; }));
    EXPECT_EQ(field(), 1e-3);
    press(ImGuiKey_Space);
    ASSERT_TRUE(until([&] { return field() == 2e-3; }));
    drag(start, start);
    ASSERT_TRUE(until([&] { return field() == 1e-3; }));
    EXPECT_TRUE(session().editor().latestDocument().isUnsaved()) << "A crash now must not lose the edit.";
    press(ImGuiMod_Ctrl | ImGuiKey_Z);
    EXPECT_EQ(field(), 2e-3);
    EXPECT_EQ(snapshot().run, 1U);
}

TEST_P(Looking, TheLightThemeIsRemembered) {
    open("gyration");
    const auto brightness = [&] { return capture().pixels.at(std::size_t{3} * (1280 * 560 + 360)); };
    EXPECT_LT(brightness(), 80);
    click("View menu");
    click("Light theme");
    open("gyration");
    EXPECT_GT(brightness(), 160);
    theme::use(Theme::Dark);
}

}  // namespace
}  // namespace gyro
