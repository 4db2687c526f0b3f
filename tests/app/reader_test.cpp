#include "app/lessons/lesson.hpp"
#include "app/model/assets.hpp"
#include "sim/bench/bench_row.hpp"
#include "sim/geometry/mesh.hpp"
#include "sim/io/csv.hpp"
#include "sim/io/number_table.hpp"
#include "sim/scene/presets.hpp"
#include "sim/scene/scene_writer.hpp"
#include "tests/support/fuzz.hpp"
#include "tests/support/results.hpp"

namespace gyro {

TEST(Fuzzing, Scenes) {
    for (const Preset& preset : presets()) {
        EXPECT_TRUE(survivesMutations("scene.toml", std::string(preset.text), [](const std::string& file) {
            // What is read can be written, and reads back the same.
            const std::string text = toToml(loadScene(file).scene, "/");
            try {
                EXPECT_EQ(toToml(parseScene(text, "again", "/").scene, "/"), text);
            } catch (const InputError& error) {
                ADD_FAILURE() << error.what() << "\n" << text;
            }
        }));
    }
}

TEST(Fuzzing, Lessons) {
    for (const auto& [name, text] : assetFiles()) {
        if (name.starts_with("assets/lessons/")) {
            EXPECT_TRUE(survivesMutations("lesson.toml", std::string(text), loadLesson));
        }
    }
}

TEST(Fuzzing, TablesRecordingsAndMeshes) {
    for (const char* sample :
         {"x,y,z\n1,2,3\n4e-3,5,6\n", "\xEF\xBB\xBFTitle\r\n\"Z\";y;x\r\n1,5;2D3;3\r\n\r\n4;5;6,25\r\n",
          "1 2 3\n# a\n4  5 6"})
        EXPECT_TRUE(survivesMutations(
            "points.csv", sample, [](const std::string& file) { readNumberTable(file, {"x", "y", "z"}); }));
    const std::vector<BenchRow> rows = rowsFromJson(asset("assets/recordings/h100.json"));
    EXPECT_TRUE(survivesMutations("bench.json", toJson(std::vector{rows.front(), rows.back()}),
                                  [](const std::string& file) { toCsv(rowsFromJson(readTextFile(file))); }));
    EXPECT_TRUE(survivesMutations(
        "mesh.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 2 4\nf 1 3 4\nf 2 3 4\n", readMesh));
    EXPECT_TRUE(survivesMutations("mesh.stl",
                                  "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 "
                                  "0\nvertex 0 1 1\nendloop\nendfacet\nendsolid a\n",
                                  readMesh));
}

TEST(LessonText, AFormatTooLargeForAnIntegerIsRefused) {
    const TemporaryFolder folder;
    EXPECT_TRUE(
        refuses([&] { loadLesson(folder.write("a.toml", "format = 1e308")); }, {"a.toml:1", "format"}));
}

TEST(SceneText, LettersBeyondAsciiAreNeverSpaces) {
    for (const std::string letter : {"µ", "é", "×", "Ж", "。", "ﺏ"}) {
        for (const std::string& line : {letter + " = 1", "seed = " + letter, "seed = 5 " + letter})
            EXPECT_TRUE(refuses([&] { parseScene("\n" + line, "a.toml", "."); }, {"a.toml:2", "quotes"}));
        const std::string continued = fmt::format("[[region]]\nname = {0}a\\\n  {1}{0}", R"(""")", letter);
        EXPECT_EQ(parseScene(continued, "a.toml", ".").scene.regions.at(0).name, "a" + letter);
    }
}

TEST(Limits, OnSizeAndNestingAreNamed) {
    const TemporaryFolder folder;
    std::filesystem::resize_file(folder.write("huge.toml", ""), std::uintmax_t{5} << 30);
    EXPECT_TRUE(refuses([&] { loadScene(folder.path("huge.toml")); }, {"huge.toml", "64 MiB"}));
    EXPECT_TRUE(refuses([&] { readNumberTable(folder.path("huge.toml"), {"x"}); }, {"huge.toml", "4 GiB"}));
    EXPECT_TRUE(refuses([] { readNumberTable("/dev/zero", {"x"}); }, {"not plain text"}));

    const auto times = [](std::string_view text) { return replaceAll(std::string(200'000, '@'), "@", text); };
    for (const std::string& deep :
         {"seed = " + times("["), "seed = " + times("{a="), times("a.") + "a = 1", "[" + times("a.") + "a]"})
        EXPECT_TRUE(refuses([&] { parseScene(deep, "deep.toml", "."); }, {"deep.toml:1", "256"}));
    EXPECT_TRUE(refuses([&] { rowsFromJson(times("[") + times("]")); }, {"256"}));
    EXPECT_TRUE(refuses(
        [&] { parseScene(replaceAll(std::string(1001, '@'), "@", "[[region]]\n"), "many.toml", "."); },
        {"1000 regions"}));
}

TEST(Settings, TurnAnyPresetIntoAnyOther) {
    for (const Preset& from : presets()) {
        const Scene start = loadScene(from.name).scene;
        for (const Preset& to : presets()) {
            const Scene wanted = loadScene(to.name).scene;
            const Words settings = settingsBetween(start, wanted);
            const Scene reached = loadScene(from.name, settings).scene;

            EXPECT_EQ(toToml(reached, "/"), toToml(wanted, "/")) << from.name << " to " << to.name;
            EXPECT_EQ(settings.empty(), &from == &to);
        }
    }
}

TEST(RegionNames, StayTextInEveryFile) {
    const TemporaryFolder folder;
    const Words run{"xray-foil", "--set", "particles.count=50", "--set", "run.steps=20",
                    "--force",   "--out", folder.path()};
    ASSERT_TRUE(succeeds(gyrolume(Words{"sweep", "--vary", R"(region.0.name==1+1,"a,b",007)"} + run)));
    EXPECT_TRUE(mentions(readFile(folder.path("sweep.csv")), {"\n\"'=1+1\",", "\n\"a,b\",", "\n\"007\","}));
    for (const std::string name : {"007", "true", "a\"b\\c", "<x> & 'y'", "\"quoted\"", " 箔\n2 "}) {
        ASSERT_TRUE(succeeds(gyrolume(Words{"simulate", "--set", "region.0.name=\"" + name + "\""} + run)));
        EXPECT_EQ(nlohmann::json::parse(readFile(folder.path("summary.json")))["regions"][0]["name"], name);
        EXPECT_EQ(loadScene(folder.path("scene.toml")).scene.regions[0].name, name);
    }
}

}  // namespace gyro
