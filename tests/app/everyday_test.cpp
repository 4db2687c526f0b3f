#include <csignal>

#include "sim/base/platform.hpp"
#include "sim/io/csv.hpp"
#include "sim/io/number_table.hpp"
#include "sim/scene/scene_writer.hpp"
#include "tests/app/window_driver.hpp"
#include "tests/support/results.hpp"

namespace gyro {
namespace {

Words fewParticles() {
    return {"particles.count=2000", "field.turbulence.modes=64"};
}

}  // namespace

GYRO_WINDOW_SUITE(Everyday);

TEST_P(Everyday, UndoesAndRedoesEveryKindOfEdit) {
    open("turbulence", fewParticles());
    std::vector<Scene> states{session().editor().scene()};
    const auto after = [&](const std::function<void()>& edit) {
        edit();
        EXPECT_TRUE(untilApplied());
        EXPECT_NE(session().editor().scene(), states.back());
        states.push_back(session().editor().scene());
    };
    after([&] { type("field.turbulence.rms", "3"); });
    after([&] {
        const Area slider = areaOf("field.turbulence.index slider");
        drag(slider.center(), {slider.low.x + 5, slider.center().y});  // Two values, and one step.
    });
    click("Edit modes");
    after([&] { click("Add a mode"); });
    after([&] { add("Glowing region"); });
    after([&] { click("Delete"); });
    click("particles");
    type("particles.count", "1e13");  // It is refused, and is no step.
    ASSERT_TRUE(until([&] { return shows("OK"); }));
    click("View");
    after([&] { type("view.zoom", "2"); });
    after([&] { choose("preset", "gyration"); });

    for (std::size_t i = states.size() - 1; i-- > 0;) {
        press(ImGuiMod_Ctrl | ImGuiKey_Z);
        EXPECT_EQ(session().editor().scene(), states[i]) << i;
    }
    EXPECT_FALSE(window().session().editor().history().canUndo());
    EXPECT_FALSE(session().editor().document().isUnsaved());
    ASSERT_TRUE(untilApplied());
    EXPECT_EQ(snapshot().modes->used.size(), 64U);
    for (std::size_t i = 1; i < states.size(); ++i) {
        press(i % 2 == 0 ? ImGuiMod_Ctrl | ImGuiKey_Y : ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_Z);
        EXPECT_EQ(session().editor().scene(), states[i]) << i;
    }
    EXPECT_EQ(session().editor().name(), "gyration");
}

TEST_P(Everyday, OpensFromTheGalleryAndRemembersRecentFiles) {
    const TemporaryFolder folder;
    open("turbulence", fewParticles());
    press(ImGuiKey_F1);
    EXPECT_TRUE(shows("shortcuts"));
    press(ImGuiKey_Escape);
    click("Gallery");
    click("gallery gyration");
    EXPECT_EQ(session().editor().name(), "gyration");
    press(ImGuiMod_Ctrl | ImGuiKey_S);
    enter(folder.path("轨道 ## 1.toml"));

    open("mirror");
    click("File");
    click("Open recent");
    click("recent 轨道 ## 1.toml");
    EXPECT_EQ(session().editor().file(), folder.path("轨道 ## 1.toml"));
    EXPECT_FALSE(shows("Restore")) << "Nothing was left unsaved.";
}

TEST_P(Everyday, CopiesACommandLineThatRunsTheSameScene) {
    const TemporaryFolder folder;
    open("xray-foil", {"particles.count=50", "run.steps=4"});
    click("region.1");
    type("region.1.name", R"(=it's "<b>", ##1 100%s)");
    press(ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_C);
    const std::string line = ImGui::GetClipboardText();
    ASSERT_TRUE(succeeds(ChildProcess({"sh", "-c",
                                       fmt::format("cd {} && {}{}", shellWord(folder.path()),
                                                   shellWord(programPath()), line.substr(8))})
                             .wait()))
        << line;
    saveScene(session().editor().scene(), folder.path("saved.toml"));
    ASSERT_TRUE(succeeds(gyrolume({"simulate", folder.path("saved.toml"), "--out", folder.path("saved")})));
    EXPECT_TRUE(haveSameResults(folder.path("results"), folder.path("saved")));
    EXPECT_EQ(nlohmann::json::parse(readFile(folder.path("saved/summary.json")))["regions"][1]["name"],
              R"(=it's "<b>", ##1 100%s)");
}

TEST_P(Everyday, EveryPlotExportsItsFigures) {
    const TemporaryFolder folder;
    int exports = 0;
    const auto exported = [&](const std::string& plot, const std::vector<ColumnName>& columns) {
        EXPECT_TRUE(until([&] { return shows("export " + plot); })) << plot;
        click("export " + plot);
        const std::string file = folder.path(fmt::format("{}.csv", exports++));
        enter(file);
        NumberTable table = readNumberTable(file, columns);
        EXPECT_GT(table.rows(), 0U) << plot;
        return table;
    };
    const auto pauseAfter = [&](std::int64_t steps) {
        EXPECT_TRUE(until([&] { return session().playback().isUpToDate() && snapshot().steps > steps; }));
        click("Pause");
        EXPECT_TRUE(until([&] { return snapshot().stepsPerSecond == 0; }));
    };
    Words settings = fewParticles();
    settings.emplace_back("view.plots=diffusion, pitch, drift");
    open("turbulence", settings);
    pauseAfter(40);
    const NumberTable diffusion = exported("diffusion", {"t", "d_parallel"});
    EXPECT_EQ(diffusion.row(5)[0], snapshot().sources.front().history.at(5).time);
    EXPECT_EQ(diffusion.row(5)[1], snapshot().sources.front().history.at(5).parallel)
        << "In SI units, whatever the axis shows.";
    EXPECT_EQ(exported("pitch", {"cosine", "density"}).rows(), 20U);
    EXPECT_EQ(exported("energy drift", {"drift"}).row(3)[0], snapshot().sources.front().history.at(3).drift);
    click(window().workspace().deviceTab());
    exported("pass time", {"seconds"});
    press(ImGuiKey_M);
    exported("mode spectrum", {"wavelength", "relative_energy"});
    click("Slice of |B|");
    EXPECT_EQ(exported("slice", {"across", "up", "b"}).row(9)[2], snapshot().slice->strengths.at(9));

    open("xray-foil", {"particles.count=20000", "view.plots=light, yields"});
    ASSERT_TRUE(until([&] { return snapshot().emission.records > 100; }));
    exported("X-ray spectrum", {"energy_ev", "count"});
    exported("yields", {"least", "primaries"});
    open("cylinder", {"flow.cells=[220,41,1]"});
    pauseAfter(5);
    EXPECT_EQ(exported("forces", {"t", "drag", "lift"}).row(2)[1], snapshot().flowHistory.at(2).drag);
    exported("flow energy", {"kinetic"});
}

TEST_P(Everyday, TakesAScreenshotAndAVideoAtAnySize) {
    const TemporaryFolder folder;
    open("turbulence", fewParticles());
    ASSERT_TRUE(until([&] { return snapshot().steps > 20; }));
    press(ImGuiKey_F12);
    type("capture size", "1501x333");
    click("file name");
    enter(folder.path("shot.png"));
    frames(2);
    const Image shot = decodePng(readFile(folder.path("shot.png")));
    EXPECT_EQ(shot.size, glm::ivec2(1501, 333));
    EXPECT_GT(std::ranges::count_if(shot.pixels, [](std::uint8_t level) { return level > 100; }), 1000);
    EXPECT_TRUE(until([&] { return pixelsThatChange(3) > 100; })) << "The window's own picture goes on.";

    press(ImGuiKey_F9);
    type("capture size", "320x181");
    click("file name");
    enter(folder.path("film"));
    ASSERT_TRUE(until([&] { return window().workspace().capture().videoSeconds() > 0.5; }));
    click("Stop recording");
    EXPECT_EQ(filesIn(folder.path()),
              (std::set<std::string>{isInstalled("ffmpeg") ? "film.mp4" : "film-frames", "shot.png"}));
}

TEST_P(Everyday, SavesACheckpointThatTheWindowAndSimulateGoOnFrom) {
    const TemporaryFolder folder;
    open("xray-foil", {"particles.count=3000", "run.steps=2000"});
    ASSERT_TRUE(until([&] { return snapshot().steps > 20; }));
    click("Pause");
    click("File");
    click("Save a checkpoint...");
    enter(folder.path("absent/now"));
    ASSERT_TRUE(window().workspace().ui().filePrompt.isOpen());
    click("file name");
    enter(folder.path("now"));
    ASSERT_TRUE(until([&] { return shows("OK"); }));
    const auto state = [&] {
        return std::tuple(snapshot().steps, snapshot().time, snapshot().emission,
                          snapshot().moments.kinetic.sum);
    };
    frames(10);
    const auto before = state();
    choose("preset", "gyration");
    ASSERT_TRUE(untilApplied());
    drop(folder.path("now.gyro"));
    ASSERT_TRUE(untilApplied());
    frames(10);
    EXPECT_TRUE(session().playback().isPaused());
    EXPECT_EQ(snapshot().steps, std::get<0>(before));
    EXPECT_TRUE(state() == before);
    EXPECT_TRUE(session().editor().file().empty()) << "Save must not write a scene over it.";
    EXPECT_TRUE(
        succeeds(gyrolume({"simulate", "--resume", folder.path("now.gyro"), "--out", folder.path("out")})));
    EXPECT_TRUE(mentions(readFile(folder.path("out/summary.json")), {"began in the window"}));
    EXPECT_TRUE(session().editor().document().commandLine().starts_with("gyrolume simulate xray-foil "));
}

TEST_P(Everyday, OffersEveryUnsavedSceneBack) {
    const std::filesystem::path copies = platform::configFolder() / "unsaved";
    std::vector<Scene> edited;
    open("exb-drift");
    for (const char* preset : {"exb-drift", "penning-trap", "gyration"}) {
        choose("preset", preset);
        click("field");
        type("field.uniform x", "3 uT");
        edited.push_back(session().editor().scene());
        ASSERT_TRUE(until([&] { return exists(copies) && filesIn(copies).size() == edited.size(); }));
    }
    open("exb-drift");
    click("Discard");
    click("Restore");
    EXPECT_EQ(session().editor().scene(), edited[1]);
    ASSERT_TRUE(until([&] { return shows("Restore"); }));
    frames(3);  // A new card finds its size and place.
    click("Restore");
    EXPECT_EQ(session().editor().scene(), edited[0]);
    open("gyration");
    click("Discard all");
    EXPECT_TRUE(filesIn(copies).empty());
}

TEST_P(Everyday, OffersAnUnsavedSceneBackAfterACrash) {
    if (!isInstalled("xdotool")) GTEST_SKIP() << "No xdotool.";
    const std::filesystem::path copies = platform::configFolder() / "unsaved";
    open("gyration");
    const ImVec2 slider = areaOf("field.uniform slider").center() + ImVec2(20, 0);
    close();

    ChildProcess program(
        {programPath(), "gyration", "--size", "1280x720", "--backend", std::string(nameOf(GetParam()))});
    const std::string id(trim(
        ChildProcess({"xdotool", "search", "--sync", "--onlyvisible", "--name", "gyration"}).wait().out));
    const auto clickAt = [&](ImVec2 place) {
        ChildProcess({"xdotool", "mousemove", "--window", id, fmt::format("{:.0f}", place.x),
                      fmt::format("{:.0f}", place.y), "sleep", "0.3", "mousedown", "1", "sleep", "0.3",
                      "mouseup", "1"})
            .wait();
    };
    ASSERT_TRUE(eventually([&] {
        clickAt(slider);
        return exists(copies) && std::ranges::any_of(filesIn(copies), [](const std::string& name) {
                   return name.ends_with(".toml");
               });
    }));
    program.signal(SIGKILL);
    program.wait();
    const Scene left = loadScene((copies / *filesIn(copies).begin()).string()).scene;
    EXPECT_NE(left, loadScene("gyration").scene);

    open("mirror");
    click("Restore");
    EXPECT_EQ(session().editor().scene(), left);
    EXPECT_EQ(session().editor().name(), "gyration");
    open("mirror");  // Closing keeps it too, until it is saved or discarded.
    click("Discard");
    close();
    EXPECT_TRUE(filesIn(copies).empty());
}

}  // namespace gyro
