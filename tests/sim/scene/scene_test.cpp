#include "sim/io/files.hpp"
#include "sim/scene/parameter.hpp"
#include "sim/scene/presets.hpp"
#include "sim/scene/scene_reference.hpp"
#include "sim/scene/scene_writer.hpp"
#include "tests/support/support.hpp"

namespace gyro {
namespace {

testing::AssertionResult refusesScene(std::string_view text, std::initializer_list<std::string_view> parts) {
    return refuses([&] { parseScene(text, "storm.toml", "."); }, parts);
}

}  // namespace

TEST(SceneFile, AnAbsentTableIsOffAndSetCreatesIt) {
    const Scene empty = sceneWith({});
    EXPECT_FALSE(empty.particles.enabled || empty.field.turbulence.enabled || empty.particles.recycle);
    EXPECT_EQ(empty.field.uniform.magnetic, Vec3d{});
    EXPECT_TRUE(parseScene("[field.turbulence]", "a", ".").scene.field.turbulence.enabled);
    EXPECT_TRUE(sceneWith({"field.turbulence.modes=512"}).field.turbulence.enabled);
    EXPECT_FALSE(loadScene("turbulence", std::vector<std::string>{"field.turbulence="})
                     .scene.field.turbulence.enabled);
}

TEST(SceneFile, SetTakesValuesAsAShellLeavesThem) {
    for (const char* vector : {R"([0, 0, "1 mT"])", "[0,0,1 mT]", "0,0,1mT", "[0, 0, 1e-3]",
                               R"("0, 0, 1 mT")", R"("0",0,"1 mT")"}) {
        EXPECT_EQ(sceneWith({fmt::format("field.uniform={}", vector)}).field.uniform.magnetic,
                  (Vec3d{0, 0, 1e-3}))
            << vector;
    }
    for (const char* count : {"1000000", "1e6", "1_000_000"})
        EXPECT_EQ(sceneWith({fmt::format("particles.count={}", count)}).particles.count, 1'000'000);
    EXPECT_EQ(sceneWith({"seed=9007199254740993"}).seed, 9'007'199'254'740'993);
    EXPECT_EQ(sceneWith({"run.integrator=\"boris\""}).run.integrator, Integrator::Boris);
}

TEST(SceneFile, AMistakeIsNamedWithItsLine) {
    EXPECT_TRUE(refusesScene("\n[field.turbulence]\nmode = 5",
                             {"storm.toml:3", "unknown key", "\"field.turbulence.modes\"?"}));
    EXPECT_TRUE(refusesScene("[particle]\ncount = 5", {"storm.toml:1", "\"particles\"?"}));
    EXPECT_TRUE(refusesScene("[field.turbulence]\nrms = \"5 m\"",
                             {"storm.toml:2", "field.turbulence.rms", "a length"}));
    EXPECT_TRUE(refusesScene("[particles]\nenergy = nan", {"storm.toml:2", "particles.energy", "finite"}));
    EXPECT_TRUE(refusesScene("[particles]\nenergy = 1e6", {"storm.toml:2", "joules"}));
    EXPECT_TRUE(refusesScene("[particles]\ncount = -5", {"storm.toml:2", "negative"}));
    EXPECT_TRUE(refusesScene("[particles]\ncount = 2.5", {"storm.toml:2", "whole"}));
    EXPECT_TRUE(refusesScene("[particles]\nfile = \"gone.csv\"", {"storm.toml:2", "gone.csv"}));
    EXPECT_TRUE(
        refusesScene("[particles]\nsource = \"beam\"\ndirection = [0, 0, 0]", {"storm.toml:3", "direction"}));
    EXPECT_TRUE(refusesScene("[particles]\nmass = \"4 u\"", {"storm.toml:2", "charge"}));
    EXPECT_TRUE(refusesScene("[particles]\nenergy = 1 MeV", {"storm.toml:2", "quotes"}));
    EXPECT_TRUE(refusesScene("[run]\nintegrator = \"borris\"", {"storm.toml:2", "\"boris\"?"}));
    EXPECT_TRUE(refusesScene("[run]\nsteps = 0", {"storm.toml:2", "above zero"}));
    EXPECT_TRUE(refusesScene("[field]\nuniform = [0, 1]", {"storm.toml:2", "three"}));
    EXPECT_TRUE(refusesScene("[field.turbulence]\nshortest = \"1 km\"", {"storm.toml:2", "longer than"}));
    EXPECT_TRUE(refusesScene("[field.turbulence]\nfile = \".\"\nrms = 1",
                             {"storm.toml:3", "cannot stand beside", "storm.toml:2"}));
    EXPECT_TRUE(refusesScene("[field.turbulence]\nplacement = \"texture\"\ntrigonometry = \"double\"",
                             {"storm.toml:3", "one at a time"}));
    EXPECT_TRUE(refusesScene("format = 2\n[brand]\nnew = 1", {"storm.toml:1", "newer"}));
    EXPECT_TRUE(refusesScene("[[field.turbulence.edit]]\nphase = 1", {"storm.toml:1", "k and b"}));
    EXPECT_TRUE(refuses([] { sceneWith({"particles.count"}); }, {"--set", "KEY=VALUE"}));
    EXPECT_TRUE(refuses([] { loadScene("turbulance"); }, {"no such scene", "\"turbulence\"?"}));
}

TEST(SceneFile, AKeyWithNoEffectGetsAWarning) {
    const LoadedScene loaded = parseScene("[particles]\nradius = 3", "storm.toml", ".");
    ASSERT_EQ(loaded.warnings.size(), 1U);
    EXPECT_TRUE(mentions(loaded.warnings[0], {"storm.toml:2", "particles.radius"}));
}

TEST(SceneFile, ALargeBareEnergyGetsAWarning) {
    EXPECT_TRUE(
        mentions(parseScene("particles.energy = 10", "a", ".").warnings.at(0), {"joules", "62.4 EeV"}));
    EXPECT_TRUE(parseScene("particles.energy = 1.6e-13", "a", ".").warnings.empty());
}

TEST(SceneFile, AFileGivenWithSetDisplacesOnlyAPresetsKeys) {
    std::vector<std::string> settings{"field.turbulence.file=."};
    EXPECT_TRUE(loadScene("turbulence", settings).warnings.empty());
    EXPECT_TRUE(refuses([&] { parseScene(findPreset("turbulence")->text, "mine.toml", ".", settings); },
                        {"modes", "rms", "cannot stand beside"}));
    settings.emplace_back("field.turbulence.modes=5");
    EXPECT_TRUE(refuses([&] { loadScene("turbulence", settings); }, {"cannot stand beside"}));
}

TEST(SceneFile, EveryPresetIsSavedAndOpenedUnchanged) {
    const TemporaryFolder folder;
    for (const Preset& preset : presets()) {
        const LoadedScene loaded = loadScene(preset.name);
        EXPECT_TRUE(loaded.warnings.empty()) << preset.name;
        saveScene(loaded.scene, folder.path("saved.toml"));
        EXPECT_EQ(loadScene(folder.path("saved.toml")).scene, loaded.scene) << preset.name;
    }
}

TEST(SceneFile, FilesAndEditsTravelWithASavedScene) {
    const TemporaryFolder folder;
    std::filesystem::create_directories(folder.path("old/data"));
    folder.write("old/data/my \"modes\".csv", "kx,ky,kz,bx,by,bz,phase\n");
    const Scene scene = loadScene(folder.write("old/first.toml", R"(
        [field.turbulence]
        file = 'data/my "modes".csv'
        [[field.turbulence.edit]]
        k = [0, 0, 1e17]
        b = ["1 mT", 0, 0]
        [[field.turbulence.edit]]
        mode = 3
        state = "solo"
        phase = "90 deg"
        [[field.turbulence.edit]]
        k = [0.1, 0, 0]
        b = [0, 1, 0]
    )"))
                            .scene;
    ASSERT_EQ(scene.field.turbulence.edits.size(), 3U);
    saveScene(scene, folder.path("old/second.toml"));
    std::filesystem::rename(folder.path("old"), folder.path("new"));
    const Scene moved = loadScene(folder.path("new/second.toml")).scene;
    EXPECT_EQ(moved.field.turbulence.edits, scene.field.turbulence.edits);
    EXPECT_EQ(moved.field.turbulence.file, folder.path("new/data/my \"modes\".csv"));
}

TEST(SceneFile, TheManualListsEveryKeyAsDeclared) {
    const std::filesystem::path page = GYRO_SOURCE_FOLDER "/docs/scenes.md";
    if (!std::filesystem::exists(page)) GTEST_SKIP() << "The source tree is not here.";
    EXPECT_TRUE(readFile(page).ends_with(sceneReference()))
        << "Replace the tables at its end by what gyrolume info --keys prints.";
}

}  // namespace gyro
