#include <GLFW/glfw3.h>
#include <imgui_internal.h>

#include "sim/base/platform.hpp"
#include "sim/io/csv.hpp"
#include "tests/app/window_driver.hpp"
#include "tests/support/results.hpp"

namespace gyro {

GYRO_SUITE_OF(WindowDriver, Desktop, Backend::Cpu);

TEST_P(Desktop, AWindowOfNoSizeComesBack) {
    for (const char* preset : {"gyration", "xray-foil", "cavity"}) {
        open(preset);
        press(ImGuiKey_M);
        press(ImGuiKey_G);
        // X11 has no window that small, so the size is changed on its way to ImGui, as when other desktops
        // minimise.
        ImVec2 size;
        ImGuiContextHook hook;
        hook.Type = ImGuiContextHookType_NewFramePre;
        hook.UserData = &size;
        hook.Callback = [](ImGuiContext* gui, ImGuiContextHook* self) {
            gui->IO.DisplaySize = *static_cast<ImVec2*>(self->UserData);
        };
        const ImGuiID id = ImGui::AddContextHook(ImGui::GetCurrentContext(), &hook);
        for (const ImVec2 next :
             {ImVec2(0, 0), ImVec2(1, 1), ImVec2(1280, 0), ImVec2(0, 720), ImVec2(90, 70)}) {
            size = next;
            frames(3);
        }
        ImGui::RemoveContextHook(ImGui::GetCurrentContext(), id);
        press(ImGuiKey_Escape);
        press(ImGuiKey_M);
        EXPECT_TRUE(until([&] { return pixelsThatChange(5) > 10; })) << preset;
        EXPECT_FALSE(session().messages().current());
    }
}

TEST_P(Desktop, PicksTheParticleUnderTheMouseAtTwiceTheScale) {
    if (!isInstalled("xrdb")) GTEST_SKIP() << "No xrdb.";
    const TemporaryFolder folder;
    ASSERT_TRUE(succeeds(
        ChildProcess({"xrdb", "-nocpp", "-merge", folder.write("resources", "Xft.dpi: 192\n")}).wait()));
    folder.write("row.csv", "0,-1,0,1e-9,0,0\n0,0,0,1e-9,0,0\n0,1,0.5,1e-9,0,0\n");
    open(folder.write("row.toml",
                      "particles.file = 'row.csv'\nrun.duration = 1e-15\n[view]\nguides = false\ntrails = "
                      "0\nazimuth = 0\nelevation = 0\n"
                      "bloom = 0\n"));
    ChildProcess({"xrdb", "-nocpp", "-merge", folder.write("resources", "Xft.dpi: 96\n")}).wait();
    ASSERT_EQ(ImGui::GetStyle().FontScaleDpi, 2);
    frames(10);

    // The rightmost spot of light in the frame is the particle at y = 1.
    const Image image = capture();
    const Area scene{areaOf("scene").low + ImVec2(0, 80), areaOf("scene").high};
    ImVec2 spot;
    for (int x = static_cast<int>(scene.low.x); x < static_cast<int>(scene.high.x); ++x) {
        for (int y = static_cast<int>(scene.low.y); y < static_cast<int>(scene.high.y); ++y) {
            const auto pixel = image.pixels.begin() + std::ptrdiff_t{3} * ((719 - y) * 1280 + x);
            if (*std::max_element(pixel, pixel + 3) > 70)
                spot = {static_cast<float>(x), static_cast<float>(y)};
        }
    }
    ASSERT_GT(spot.x, scene.center().x + 50);
    drag(spot, spot);
    ASSERT_TRUE(until([&] { return !snapshot().followed.empty(); }));
    EXPECT_EQ(snapshot().followed, std::vector<std::int64_t>{2});
}

TEST_P(Desktop, ASavedPlaceIsKeptUnlessItIsOffTheScreen) {
    const auto placeAfter = [&](glm::ivec4 saved) {
        Preferences{.place = saved, .recent = {}}.save();
        Options options;
        options.remembers = true;
        Window(device(), loadScene("gyration"), options).frame();
        return Preferences::load().place.value_or(glm::ivec4());
    };
    EXPECT_EQ(placeAfter({100, 50, 800, 600}), glm::ivec4(100, 50, 800, 600));
    const glm::ivec4 moved = placeAfter({9000, -4000, 800, 600});
    EXPECT_EQ(glm::ivec3(moved.y, moved.z, moved.w), glm::ivec3(0, 800, 600));
    EXPECT_LE(moved.x, 1920 - 800);
    EXPECT_LE(placeAfter({0, 0, 7680, 4320}).z, 1920);

    writeFile(platform::configFolder() / "settings.toml", "recent = 7\nwindow = [\xFF");
    EXPECT_EQ(Preferences::load(), Preferences{});
}

TEST_P(Desktop, AStartFromAnotherFolderLeavesNothingThere) {
    const TemporaryFolder folder;
    const std::filesystem::path before = std::filesystem::current_path();
    std::filesystem::create_directories(folder.path("сцены 场景"));
    std::filesystem::create_directories(folder.path("here"));
    folder.write("сцены 场景/κύματα.csv", "0,0,1,1e-3,0,0,0\n");
    folder.write("сцены 场景/مشهد.toml", "particles.count = 9\nfield.turbulence.file = 'κύματα.csv'\n");
    std::filesystem::current_path(folder.path("here"));
    open("../сцены 场景/مشهد.toml");
    EXPECT_EQ(snapshot().modes->used.size(), 1U);
    click("particles");
    type("particles.count", "10");
    close();
    EXPECT_TRUE(succeeds(gyrolume({"simulate", "../сцены 场景/مشهد.toml", "--out", "../結果 1"})));
    std::filesystem::current_path(before);
    EXPECT_TRUE(filesIn(folder.path("here")).empty());
    EXPECT_TRUE(filesIn(folder.path("結果 1")).contains("summary.json"));
    EXPECT_EQ(filesIn(platform::configFolder()), (std::set<std::string>{"settings.toml", "unsaved"}));
}

TEST_P(Desktop, AGermanLocaleChangesNoFileAndNoField) {
    const TemporaryFolder folder;
    if (ChildProcess({"localedef", "-i", "de_DE", "-f", "UTF-8", folder.path("de_DE.UTF-8")}).wait().status !=
        0)
        GTEST_SKIP() << "No source of the German locale.";
    const Words run{"simulate", keptFile("scene.toml"), "--backend", "cpu", "--out"};
    ASSERT_TRUE(succeeds(gyrolume(run + Words{folder.path("plain")})));
    setenv("LOCPATH", folder.path().c_str(), 1);
    ASSERT_TRUE(succeeds(
        ChildProcess(Words{"env", "LC_ALL=de_DE.UTF-8", programPath()} + run + Words{folder.path("german")})
            .wait()));
    EXPECT_TRUE(haveSameResults(folder.path("plain"), folder.path("german")));

    // A library that the window loads may take the locale on.
    ASSERT_NE(std::setlocale(LC_ALL, "de_DE.UTF-8"), nullptr);
    open("turbulence", {"particles.count=100", "field.turbulence.modes=8"});
    type("field.turbulence.index", "1.25");
    press(ImGuiMod_Ctrl | ImGuiKey_S);
    enter(folder.path("saved.toml"));
    const double index = loadScene(folder.path("saved.toml")).scene.field.turbulence.index;
    std::setlocale(LC_ALL, "C");
    EXPECT_EQ(index, 1.25);
}

TEST_P(Desktop, AnOldOpenGlGetsAMessageAndSimulateStillWorks) {
    open("gyration");
    if (!gl::isSoftware()) GTEST_SKIP() << "Only Mesa can pretend to be older.";
    const TemporaryFolder folder;
    const Words old{"env", "MESA_GL_VERSION_OVERRIDE=3.3", "GYROLUME_SOFTWARE_GL=1", programPath()};
    for (const Words& words :
         {Words{"gyration"}, Words{"render", "gyration", "--out", folder.path("a.png")}}) {
        const Outcome outcome = ChildProcess(old + words).wait();
        EXPECT_EQ(outcome.status, 1);
        EXPECT_TRUE(mentions(outcome.err, {"OpenGL 4.3"}));
    }
    EXPECT_TRUE(
        succeeds(ChildProcess(old + Words{"simulate", "gyration", "--out", folder.path("out")}).wait()));
}

GYRO_SUITE_ON_EACH_BACKEND(Video);

TEST_P(Video, OfOddHeightIsPaddedAndShowsTheWholeRun) {
    if (!isInstalled("ffmpeg")) GTEST_SKIP() << "No ffmpeg.";
    const TemporaryFolder folder;
    const Words render{
        "render", "gyration", "--size", "320x181", "--backend", std::string(nameOf(GetParam())), "--out"};
    const Outcome outcome = gyrolume(render + Words{folder.path("-a: 影.mp4"), "--frames", "12"});
    if (outcome.err.find("EGL") != std::string::npos) GTEST_SKIP() << "No EGL.";
    EXPECT_TRUE(mentions(outcome.out, {"12 frames", "320x182"})) << outcome.err;
    ASSERT_TRUE(
        succeeds(ChildProcess({"ffmpeg", "-i", folder.path("-a: 影.mp4"), folder.path("%d.png")}).wait()));
    EXPECT_EQ(filesIn(folder.path()).size(), 13U);
    const Image first = decodePng(readFile(folder.path("1.png")));
    const Image last = decodePng(readFile(folder.path("12.png")));
    EXPECT_EQ(last.size, glm::ivec2(320, 182));
    const auto light = [](const Image& image) {
        return std::ranges::count_if(image.pixels, [](std::uint8_t level) { return level > 90; });
    };
    EXPECT_GT(light(last), light(first)) << "The trails grow.";
}

TEST_P(Video, IsAFolderOfPicturesWithoutFfmpegAndNothingIfThatFails) {
    const TemporaryFolder folder;
    const Words render{"env",
                       "PATH=" + folder.path("bin"),
                       programPath(),
                       "render",
                       "gyration",
                       "--size",
                       "161x91",
                       "--frames",
                       "3",
                       "--out",
                       folder.path("film.mp4")};
    const Outcome outcome = ChildProcess(render).wait();
    if (outcome.err.find("EGL") != std::string::npos) GTEST_SKIP() << "No EGL.";
    EXPECT_TRUE(mentions(outcome.out, {"no ffmpeg", "film-frames"})) << outcome.err;
    EXPECT_EQ(decodePng(readFile(folder.path("film-frames/000002.png"))).size, glm::ivec2(161, 91));

    std::filesystem::create_directory(folder.path("bin"));
    permissions(
        std::filesystem::path(folder.write("bin/ffmpeg", "#!/bin/sh\necho no such encoder >&2\nexit 1\n")),
        std::filesystem::perms::owner_all);
    const Outcome failed = ChildProcess(render).wait();
    EXPECT_EQ(failed.status, 1);
    EXPECT_TRUE(mentions(failed.err, {"ffmpeg", "no such encoder"}));
    EXPECT_EQ(filesIn(folder.path()), (std::set<std::string>{"bin", "film-frames"}));
}

}  // namespace gyro
