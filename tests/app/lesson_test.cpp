#include "app/model/assets.hpp"
#include "sim/base/text.hpp"
#include "tests/app/window_driver.hpp"
#include "tests/support/process.hpp"

namespace gyro {
namespace {

constexpr std::string_view kSmallLesson = R"(title = "A test"
[[step]]
name = "weak"
title = "One"
set = ["particles.count=500", "particles.spectrum=single", "particles.energy=10 keV",
       "particles.direction=[1, 0, 0]", "particles.release=37 ns", "run.duration=40 ns", "run.steps_per_orbit=24"]
point = "field.uniform"
ask = "How wide?"
choices = ["Narrow", "Wide"]
answer = 2
run = true
explain = "It is {width_x}, in {{braces}}."
[[step]]
title = "Two"
change = ["field.uniform=[0, 0, 2 mT]"]
explain = """
A first line,
and then {width_x / weak.width_x} after {time}."""
[[step]]
title = "Three"
bench = "modmul"
rows = ["multiply"]
explain = "{multiply, full gpu:rate} on the {gpu}."
)";

std::vector<std::string> shippedLessons() {
    std::vector<std::string> names;
    for (const EmbeddedFile& file : assetFiles()) {
        if (file.name.starts_with("assets/lessons/"))
            names.push_back(std::filesystem::path(file.name).stem().string().substr(3));
    }
    return names;
}

}  // namespace

using EveryLesson = testing::TestWithParam<std::tuple<std::string, Backend>>;

INSTANTIATE_TEST_SUITE_P(Of, EveryLesson,
                         testing::Combine(testing::ValuesIn(shippedLessons()),
                                          testing::Values(Backend::Cpu, Backend::Cuda)),
                         [](const auto& test) {
                             return fmt::format("{}_{}", std::get<0>(test.param),
                                                nameOf(std::get<1>(test.param)));
                         });

TEST_P(EveryLesson, WalksToItsEndWithEveryFigureMeasured) {
    const auto& [name, backend] = GetParam();
    if (backend == Backend::Cuda && !whyNoCuda().empty()) GTEST_SKIP() << "No GPU: " << whyNoCuda();
    const Outcome outcome = gyrolume({"lesson", name, "--walk", "--backend", std::string(nameOf(backend))});
    EXPECT_EQ(outcome.status, 0) << outcome.err << outcome.out;
    const Lesson lesson = loadLesson(name);
    EXPECT_TRUE(mentions(outcome.out, {lesson.steps.back().title}));
    EXPECT_EQ(static_cast<bool>(mentions(outcome.out, {"H100 80GB HBM3 (recorded)"})),
              lesson.topic == "GPU" && backend == Backend::Cpu);
}

TEST(LessonFile, ExplainsWithWhatItMeasuredAndWithTheUsersOwnRecording) {
    const TemporaryFolder folder;
    const std::string recording = folder.write(
        "own.json",
        toJson(std::vector<BenchRow>{
            {"modmul", "multiply, full gpu", "Own card", 1, 4.2e9, "a second", {}, {}, {}, {}, ""}}));
    const Outcome outcome = gyrolume({"lesson", folder.write("a.toml", kSmallLesson), "--walk", "--backend",
                                      "cpu", "--recording", recording});
    EXPECT_EQ(outcome.err, "");
    // Twice p/qB is 67.8 cm.
    EXPECT_TRUE(mentions(outcome.out,
                         {"* Wide", "It is 67.8 cm, in {braces}.", "A first line, and then 0.5 after 40 ns.",
                          "4.2 billion a second on the Own card (recorded)."}));

    const std::string misnamed =
        folder.write("c.toml", replaceAll(kSmallLesson, R"(["multiply"])", R"(["multiply", "afine"])"));
    EXPECT_TRUE(
        mentions(gyrolume({"lesson", misnamed, "--walk", "--backend", "cpu"}).err, {"c.toml:22:", "afine"}));
    const std::string unmeasured = folder.write("b.toml", replaceAll(kSmallLesson, "full gpu", "fuller gpu"));
    EXPECT_TRUE(mentions(gyrolume({"lesson", unmeasured, "--walk", "--backend", "cpu"}).err,
                         {"b.toml:23: {multiply, fuller gpu:rate} was not measured"}));
}

TEST(LessonFile, OfFormatOneStillWalks) {
    const std::string file = GYRO_SOURCE_FOLDER "/tests/data/format-1/lesson.toml";
    const Outcome outcome = gyrolume({"lesson", file, "--walk", "--backend", "cpu"});
    EXPECT_EQ(outcome.err, "");
    EXPECT_TRUE(mentions(outcome.out, {"It went from 67.8 cm to 33.9 cm"}));
}

TEST(LessonFile, TheApparatusLessonsMeasureWhatTheyClaim) {
    const auto walk = [](const char* name) {
        return gyrolume({"lesson", name, "--walk", "--backend", "cpu"}).out;
    };
    EXPECT_TRUE(
        mentions(walk("helmholtz"), {"which is 1.76e11 C/kg", "radius changed by 0.5.", "ring grew by 2."}));
    EXPECT_TRUE(mentions(walk("spectrometer"), {"land 19.19 cm", "At 20.13 cm"}));
    EXPECT_TRUE(
        mentions(walk("trap"), {"100% are lost, to the ring", "100% remain", "100% are lost. The outward"}));
}

TEST(LessonFile, WithAMistakeNamesItsLine) {
    const auto broken = [](std::string_view from, std::string_view to) {
        return [text = replaceAll(kSmallLesson, from, to)] { parseLesson(text, "a.toml", "."); };
    };
    EXPECT_NO_THROW(broken("One", "Uno")());
    EXPECT_TRUE(refuses(broken("\"One\"", "One"), {"a.toml:4:", "TOML"}));
    EXPECT_TRUE(refuses(broken("title = \"A", "format = 2\ntitle = \"A"), {"a.toml:1:", "newer"}));
    EXPECT_TRUE(refuses(broken("title = \"Two\"", ""), {"a.toml:13:", "title"}));
    EXPECT_TRUE(refuses(broken("ask =", "asks ="), {"a.toml:8:", "Did you mean \"ask\""}));
    EXPECT_TRUE(
        refuses(broken("particles.release", "particles.releese"), {"a.toml:6:", "particles.release"}));
    EXPECT_TRUE(refuses(broken("37 ns", "37 m"), {"a.toml:6:", "particles.release"}));
    EXPECT_TRUE(refuses(broken("[1, 0, 0]", "[0, 0, 0]"), {"a.toml:5:", "direction"}));
    EXPECT_TRUE(refuses(broken("point = \"field.uniform\"", "point = \"field.unifrom\""),
                        {"a.toml:7:", "field.uniform"}));
    EXPECT_TRUE(refuses(broken("name = \"weak\"", "scene = \"gyraton\""), {"a.toml:3:", "gyraton"}));
    EXPECT_TRUE(refuses(broken("run = true", "compare = true"), {"a.toml:11:", "needs a change"}));
    EXPECT_TRUE(refuses(broken("run = true", R"(memory = ["shard=a tile"])"), {"a.toml:11:", "\"shared\""}));
    EXPECT_TRUE(refuses(broken("answer = 2", "answer = 3"), {"a.toml:10:", "2 choices"}));
    EXPECT_TRUE(refuses(broken("{time}", "{tiem}"), {"a.toml:18:", "\"time\""}));
    EXPECT_TRUE(refuses(broken("weak.width", "strong.width"), {"a.toml:18:", "strong"}));
    EXPECT_TRUE(refuses(broken("{width_x},", "{width_x,"), {"a.toml:12:", "closing brace"}));
    EXPECT_TRUE(refuses(broken("\"modmul\"", "\"modmull\""), {"a.toml:21:", "\"modmul\""}));
    EXPECT_TRUE(refuses(broken("{multiply, full", "{affine add, full"), {"a.toml:23:", "affine add"}));
}

TEST(Chart, DrawsTheChosenRowsSharesAndKeepsTheirNamesText) {
    const TemporaryFolder folder;
    const std::string file = folder.write(
        "a.json", toJson(std::vector<BenchRow>{{"flow", "a <b>", "card", 1, 30, "", 40, {}, {}, {}, ""},
                                               {"field", "other", "card", 1, 1, "", 10, {}, {}, {}, ""}}));
    const std::string svg = gyrolume({"chart", file, "--only", "flow"}).out;
    EXPECT_TRUE(mentions(svg, {"flow: a &lt;b&gt;", "width=\"300.0\"", "75%"}));
    EXPECT_FALSE(mentions(svg, {"other"}));
    EXPECT_EQ(gyrolume({"chart", file, "--only", "table"}).status, 2);
}

GYRO_WINDOW_SUITE(LessonWindow);

TEST_P(LessonWindow, EveryStepOfEveryLessonShowsTheControlThatItPointsAt) {
    open("gyration");
    for (const std::string& name : shippedLessons()) {
        click("Lessons");
        click("lesson " + name);
        LessonPlayer& player = *window().workspace().lesson();
        for (std::size_t step = 0; step < player.lesson().steps.size(); ++step) {
            player.goTo(step);
            ASSERT_TRUE(untilApplied());
            frames(4);
            ASSERT_FALSE(session().messages().current().has_value()) << name << step;
            const LessonStep& now = player.step();
            EXPECT_EQ(shows("pointer"), !now.point.empty() && now.exhibit != Exhibit::Bench) << name << step;
            if (now.runs && now.change.empty()) {
                EXPECT_EQ(snapshot().steps, 0) << "The answer must wait: " << name << step;
            }
        }
    }
}

TEST_P(LessonWindow, TheRingHalvesOnTheScreenToo) {
    open("gyration");
    window().workspace().openLesson("gyration");
    LessonPlayer& player = *window().workspace().lesson();
    const auto widthInPixels = [&] {
        EXPECT_TRUE(untilApplied());
        press(ImGuiKey_RightArrow);
        EXPECT_TRUE(until([&] { return player.stage() == LessonPlayer::Stage::Explaining; }));
        const Tally& x = snapshot().moments.offset[0];
        return (x.max - x.min) / window().workspace().view().lens().metresPerPixel();
    };
    const double first = widthInPixels();
    press(ImGuiKey_RightArrow);
    EXPECT_TRUE(snapshot().hasEnded) << "The first ring stays while the question is asked.";
    EXPECT_NEAR(widthInPixels() / first, 0.5, 0.01);
    EXPECT_NE(snapshot().picture.ghosts, nullptr);
}

TEST_P(LessonWindow, DoesNotExplainARunThatTheUserHasChanged) {
    open("gyration");
    window().workspace().openLesson("gyration", 1);
    LessonPlayer& player = *window().workspace().lesson();
    const auto explanation = [&] {
        EXPECT_TRUE(until([&] { return player.stage() == LessonPlayer::Stage::Explaining; }));
        frames(2);
        std::string words;
        for (const Phrase& phrase : player.explanation()) words += phrase.text;
        return words;
    };
    ASSERT_TRUE(untilApplied());
    press(ImGuiKey_RightArrow);
    type("field.uniform", "0.5");
    EXPECT_TRUE(mentions(explanation(), {"You have changed the scene"}));
    click("Run as written");
    EXPECT_TRUE(mentions(explanation(), {"33.9 cm"}));
}

TEST_P(LessonWindow, APresentationLeavesMostOfTheWidthToTheScene) {
    open("crt", {"particles.count=100"});
    press(ImGuiKey_F5);
    for (const bool inLesson : {false, true}) {
        if (inLesson) window().workspace().openLesson("gyration");
        ASSERT_TRUE(untilApplied());
        frames(3);
        const Area whole{{0, 0}, ImGui::GetIO().DisplaySize};
        EXPECT_GT(areaOf("scene").size().x, 0.55F * whole.high.x);
        for (const char* control : {"Reset", "timeline", "Search"})
            EXPECT_TRUE(whole.holds(areaOf(control))) << control;
    }
}

TEST_P(LessonWindow, IsTakenByKeyboardInLargeTypeAndGivesTheUsersSceneBack) {
    open("mirror", {"particles.count=777"});
    const TemporaryFolder folder;
    click("Lessons");
    click("Open a lesson...");
    enter(folder.write("a.toml", kSmallLesson));
    const float usualHeight = areaOf("Run").size().y;
    press(ImGuiKey_F5);
    ASSERT_TRUE(until([&] { return areaOf("Run").size().y > usualHeight; }));
    press(ImGuiKey_Escape);

    const LessonPlayer& player = *window().workspace().lesson();
    press(ImGuiKey_2);
    EXPECT_EQ(player.prediction(), 1U);
    for (std::size_t step = 0; step < 3; ++step) {
        EXPECT_EQ(player.index(), step);
        press(ImGuiKey_RightArrow);
        ASSERT_TRUE(until([&] { return player.stage() == LessonPlayer::Stage::Explaining; }));
        EXPECT_TRUE(session().playback().isPaused());
        press(ImGuiKey_PageDown);
    }
    EXPECT_TRUE(shows("row multiply, 1 cpu thread"));
    click("Finish");
    click("File");
    click("Back to mirror");
    ASSERT_TRUE(until([&] { return snapshot().picture.particles == 777 && snapshot().steps > 1; }));
}

TEST_P(LessonWindow, ABenchmarkCanBeStoppedAndAnExploredLaunchReachesTheSimulation) {
    open("turbulence", {"particles.count=2000", "field.turbulence.modes=32"});
    click("Lessons");
    click("Benchmarks");
    click("emission");
    click("Measure");
    ASSERT_TRUE(until([&] { return !session().bench().measurements().live().empty(); }));
    click("Stop");
    const std::int64_t steps = snapshot().steps;
    ASSERT_TRUE(until([&] { return snapshot().steps > steps + 1; }));
    EXPECT_EQ(findRow(session().bench().measurements().live(), "emission", "xray-foil auto"), nullptr);

    click("Launch explorer");
    click("field");
    click("Measure");
    ASSERT_TRUE(until([&] { return !session().bench().measurements().running(); }));
    frames(2);
    const bool onGpu = GetParam() == Backend::Cuda;
    click(onGpu ? "field <<<1,64>>>" : "field 1 thread");
    EXPECT_TRUE(until([&] { return onGpu ? snapshot().kernel.threads == 64 : snapshot().cpu.threads == 1; }));
}

}  // namespace gyro
