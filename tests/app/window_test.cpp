#include "sim/base/text.hpp"
#include "sim/io/csv.hpp"
#include "sim/io/files.hpp"
#include "sim/io/number_table.hpp"
#include "tests/app/window_driver.hpp"

namespace gyro {
namespace {

std::vector<std::string> small() {
    return {"particles.count=3000", "field.turbulence.modes=64"};
}

}  // namespace

GYRO_WINDOW_SUITE(RealWindow);

TEST_P(RealWindow, ParticlesMoveAnEditChangesThemPauseHoldsThemAndQuitCloses) {
    open("turbulence", small());
    click("View");
    click("Keep the cloud in view");
    ASSERT_TRUE(until([&] { return pixelsThatChange(3) > 500; }));

    click("Pause");
    click("Scene");
    const double strength = snapshot().moments.field.mean();
    type("field.turbulence.rms", "8");  // It keeps the unit that was shown.
    ASSERT_TRUE(untilApplied());
    const std::int64_t held = snapshot().steps;
    EXPECT_GT(held, 0) << "The edit must not restart them.";
    EXPECT_NEAR(snapshot().moments.field.mean() / strength, 8, 1);
    EXPECT_TRUE(until([&] { return pixelsThatChange(5) == 0; }));
    EXPECT_EQ(snapshot().steps, held);

    // In a field eight times as strong, a step covers an eighth of the time.
    const double time = snapshot().time;
    click("Step");
    ASSERT_TRUE(until([&] { return snapshot().steps == held + 1; }));
    EXPECT_NEAR((snapshot().time - time) / (time / static_cast<double>(held)), 1.0 / 8, 1e-6);
    click("Reset");
    ASSERT_TRUE(until([&] { return snapshot().steps == 0; }));
    press(ImGuiKey_Space);
    ASSERT_TRUE(until([&] { return snapshot().steps > 2; }));

    click("File");
    click("Quit");
    EXPECT_FALSE(window().isOpen());
}

TEST_P(RealWindow, EachKindOfControlReachesTheSimulation) {
    open("turbulence", small());
    type("field.turbulence.modes", "1,000");
    add("Uniform field");
    click("field.uniform slider");
    click("particles");
    type("particles.count", "1234");
    choose("particles.source", "box");
    type("particles.size y", "3 km");
    click("Run");
    choose("run.integrator", "boris");
    ASSERT_TRUE(untilApplied());
    EXPECT_EQ(snapshot().picture.particles, 1234U);
    EXPECT_EQ(snapshot().modes->used.size(), 1000U);
    EXPECT_GT(snapshot().moments.offset[1].max, 1400);
    EXPECT_GT(session().editor().scene().field.uniform.magnetic.z, 0);
    EXPECT_EQ(session().editor().scene().run.integrator, Integrator::Boris);

    const ImVec2 middle = areaOf("scene").center() + ImVec2(-200, 120);
    const double azimuth = session().editor().scene().view.azimuth;
    drag(middle, middle + ImVec2(100, 0));
    EXPECT_NEAR(session().editor().scene().view.azimuth, azimuth - 0.6, 1e-6);
    ImGui::GetIO().AddMouseWheelEvent(0, 2);
    frames(2);
    EXPECT_GT(session().editor().scene().view.zoom, 1.3);
}

TEST_P(RealWindow, BadInputGetsAMessageAndTheSceneCarriesOn) {
    open("turbulence", small());
    const Scene before = session().editor().scene();
    const auto complains = [&](std::initializer_list<std::string_view> parts) {
        if (!until([&] { return shows("OK"); })) return testing::AssertionFailure() << "no message";
        frames(2);
        const std::string message = session().messages().current().value_or(Message{}).text;
        click("OK");
        return mentions(message, parts);
    };
    type("field.turbulence.rms", "nan");
    EXPECT_TRUE(complains({"Strength", "finite"}));
    type("field.turbulence.shortest", "5 km");
    EXPECT_TRUE(complains({"longer than"}));
    click("particles");
    type("particles.count", "1e13");
    EXPECT_TRUE(complains({"memory"}));

    const TemporaryFolder folder;
    click("File");
    click("Open...");
    enter(folder.write("huge.toml", "particles.count = 1e13"));
    EXPECT_TRUE(complains({"memory"}));
    EXPECT_EQ(session().editor().name(), "turbulence");
    EXPECT_EQ(session().editor().scene(), before);
    EXPECT_EQ(snapshot().run, 1U);
    EXPECT_TRUE(until([&, steps = snapshot().steps] { return snapshot().steps > steps; }));
}

TEST_P(RealWindow, SavesAndOpensAScene) {
    const TemporaryFolder folder;
    open("turbulence", small());
    type("field.turbulence.index", "1.5");
    const Scene edited = session().editor().scene();
    click("File");
    click("Save");
    enter(folder.path("mine"));
    choose("preset", "gyration");
    ASSERT_TRUE(until([&] { return snapshot().picture.particles == 12; }));
    click("File");
    click("Back to mine.toml");
    EXPECT_EQ(session().editor().scene(), edited);

    const std::string commented = "# Mine.\n" + readFile(folder.path("mine.toml"));
    folder.write("mine.toml", commented);
    click("File");
    click("Save");
    EXPECT_EQ(readFile(folder.path("mine.toml.bak")), commented);
    const std::string changedElsewhere = replaceAll(readFile(folder.path("mine.toml")), "1.5", "1.25");
    folder.write("mine.toml", changedElsewhere);
    for (int i = 0; i < 2; ++i) press(ImGuiMod_Ctrl | ImGuiKey_S);
    EXPECT_EQ(readFile(folder.path("mine.toml.2.bak")), changedElsewhere);
    EXPECT_FALSE(std::filesystem::exists(folder.path("mine.toml.3.bak")));
    choose("preset", "gyration");
    click("File");
    click("Open...");
    enter(folder.path("mine.toml"));
    ASSERT_TRUE(until([&] { return snapshot().picture.particles == 3000; }));
    EXPECT_EQ(session().editor().scene(), edited);
}

TEST_P(RealWindow, EditsModesInATableOf100000) {
    const TemporaryFolder folder;
    open("turbulence", {"particles.count=10", "field.turbulence.modes=100000", "view.field_lines=0"});
    click("Edit modes");
    EXPECT_FALSE(shows("mode 50 phase")) << "Only the rows in sight are built.";
    const Mode second = snapshot().modes->used[2];
    click("mode 0 M");
    click("mode 1 ×");
    ASSERT_TRUE(untilApplied());
    EXPECT_EQ(snapshot().modes->used.front(), second);
    type("mode 2 wavelength", "7 m");
    click("mode 2 S");
    ASSERT_TRUE(untilApplied());
    ASSERT_EQ(snapshot().modes->used.size(), 1U);
    EXPECT_NEAR(snapshot().modes->statistics.longest, 7, 0.004);
    EXPECT_LT(snapshot().modes->statistics.worstObliquity, 1e-12);

    click("Export...");
    enter(folder.path("one.csv"));
    const std::vector<Mode> exported = snapshot().modes->used;
    click("Clear edits");
    click("Import...");
    enter(folder.path("one.csv"));
    ASSERT_TRUE(untilApplied());
    EXPECT_EQ(snapshot().modes->used, exported);
    click("Add a mode");
    ASSERT_TRUE(until([&] { return shows("mode +1 kz"); }));
    EXPECT_EQ(snapshot().run, 1U);
}

TEST_P(RealWindow, TheSpectrumsHandlesSetItsEndsAndSlope) {
    open("turbulence", small());
    press(ImGuiKey_M);
    frames(2);
    const auto pull = [&](const std::string& handle, ImVec2 by) {
        drag(areaOf(handle).center(), areaOf(handle).center() + by);
        EXPECT_TRUE(untilApplied());  // The axes follow the new modes.
        frames(2);
    };
    pull("longest handle", {30, 0});
    EXPECT_LT(session().editor().scene().field.turbulence.longest, 1000);
    pull("shortest handle", {-30, 0});
    EXPECT_GT(session().editor().scene().field.turbulence.shortest, 4);
    pull("slope handle", {0, -25});
    EXPECT_LT(session().editor().scene().field.turbulence.index, 1.5);
    const ImVec2 slope = areaOf("slope handle").center();
    drag(slope, slope + ImVec2(0, -35), ImGuiMouseButton_Left, 30);
    EXPECT_GT(session().editor().scene().field.turbulence.index, -2) << "It does not run away while held.";
    click("Isotropy");
    click("Slice of |B|");
    EXPECT_TRUE(until([&] { return shows("slice"); }));
}

TEST_P(RealWindow, FollowsAClickedParticleAndExportsItsOrbit) {
    const TemporaryFolder folder;
    open("turbulence", small());
    click("scene");
    ASSERT_TRUE(until([&] {
        return snapshot().followed.size() == 1 &&
               session().playback().orbitOf(snapshot().followed[0]).size() > 5;
    }));
    click("Export orbits...");
    enter(folder.path("orbit.csv"));
    const NumberTable orbit = readNumberTable(folder.path("orbit.csv"), {"id", "t"});
    ASSERT_GT(orbit.rows(), 5U);
    EXPECT_EQ(orbit.row(0)[0], snapshot().followed[0]);
    EXPECT_NEAR((orbit.row(5)[1] - orbit.row(0)[1]) / snapshot().scales.openStep, 5, 1e-9);
    click("unfollow");
    EXPECT_TRUE(until([&] { return snapshot().followed.empty(); }));
}

TEST_P(RealWindow, OffersTheControlsOfItsBackEnd) {
    open("turbulence", small());
    click(GetParam() == Backend::Cuda ? "GPU" : "CPU");
    if (GetParam() == Backend::Cpu) {
        choose("lanes", "4 floats");
        EXPECT_TRUE(until([&] { return snapshot().cpu.lanes == 4; }));
        click("Its cost");
        choose("replayed row", "texture");
        EXPECT_EQ(session().editor().scene().field.turbulence.placement, Placement::Auto)
            << "It only replays the recording.";
    } else {
        choose("field.turbulence.placement", "literal");
        EXPECT_TRUE(until([&] { return snapshot().kernel.placement == Placement::Literal; }));
        type("launch.threads", "4096");
        ASSERT_TRUE(until([&] { return shows("OK"); }));
        EXPECT_FALSE(session().editor().scene().launch.threads);
    }
    choose("field.turbulence.trigonometry", "double");
    EXPECT_TRUE(
        until([&] { return session().playback().isUpToDate() && snapshot().cost.error.value_or(1) < 3e-7; }));
    EXPECT_EQ(snapshot().run, 1U);
}

GYRO_SUITE_OF(WindowDriver, CpuWindow, Backend::Cpu);

TEST_P(CpuWindow, ScalesTheDefaultDownAndStaysAliveAtFullSize) {
    open("turbulence");
    EXPECT_LT(session().editor().scene().field.turbulence.modes, 14'336);
    click("Full size");
    EXPECT_EQ(session().editor().scene(), loadScene("turbulence").scene);
    click("Scale down");
    ASSERT_TRUE(untilApplied());
    EXPECT_LT(snapshot().modes->used.size(), 14'336U);
}

TEST(WindowProcess, ExitsCleanlyWhenTheUserClosesIt) {
    if (!useTestDisplay() || !isInstalled("xdotool")) GTEST_SKIP() << "No Xvfb and xdotool.";
    ChildProcess program({programPath(), "gyration", "--size", "800x600"});
    const std::string window(trim(
        ChildProcess({"xdotool", "search", "--sync", "--onlyvisible", "--name", "gyration"}).wait().out));
    ASSERT_EQ(ChildProcess({"xdotool", "windowfocus", "--sync", window, "sleep", "0.3", "key", "ctrl+q"})
                  .wait()
                  .status,
              0);
    const Outcome outcome = program.wait();
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.err, "");
}

}  // namespace gyro
