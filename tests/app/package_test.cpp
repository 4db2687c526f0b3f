#include <regex>

#include "app/model/assets.hpp"
#include "sim/scene/presets.hpp"
#include "tests/support/results.hpp"

namespace gyro {

TEST(Package, RunsWhereItIsUnpackedAndReadsNothingOfTheCheckout) {
    const TemporaryFolder folder;
    const std::string config =
        (std::filesystem::path(programPath()).parent_path() / "CPackConfig.cmake").string();
    if (!std::filesystem::exists(config) || !isInstalled(GYRO_CPACK))
        GTEST_SKIP() << "This is not a build's folder.";
    ASSERT_TRUE(succeeds(ChildProcess({GYRO_CPACK, "--config", config, "-B", folder.path("made")}).wait()));
    std::filesystem::create_directory(folder.path("elsewhere"));
    ASSERT_TRUE(succeeds(
        ChildProcess({"sh", "-c", R"(tar -xzf "$0"/made/*.tar.gz --strip-components=1 -C "$0"/elsewhere)",
                      folder.path()})
            .wait()));
    std::filesystem::remove_all(folder.path("made"));

    // The loader names every file that it tries.
    const Words unpacked{"env",
                         "-u",
                         "LD_LIBRARY_PATH",
                         "-u",
                         "XDG_CACHE_HOME",
                         "HOME=" + folder.path(),
                         "LD_DEBUG=libs",
                         folder.path("elsewhere/bin/gyrolume")};
    for (const Words& job :
         {Words{"simulate", "xray-foil", "--set", "particles.count=100", "--out", folder.path("out")},
          Words{"render", "gyration", "--size", "64x64", "--out", folder.path("out/picture.png")}}) {
        const Outcome outcome = ChildProcess(unpacked + job).wait();
        if (job[0] == "simulate" || outcome.err.find("needs EGL") == std::string::npos) {
            EXPECT_EQ(outcome.status, 0) << job[0];
        }
        for (const std::string_view line : splitLines(outcome.err)) {
            EXPECT_EQ(line.find(GYRO_SOURCE_FOLDER), std::string_view::npos) << line;
        }
    }
    for (const char* file : {"man/man1/gyrolume.1", "icons/hicolor/scalable/apps/gyrolume.svg",
                             "applications/gyrolume.desktop", "doc/gyrolume/docs/tour.md"})
        EXPECT_TRUE(std::filesystem::exists(folder.path("elsewhere/share/") + file)) << file;
}

TEST(Package, TheManPageNamesEveryCommandAndOption) {
    const std::string page =
        replaceAll(readFile(GYRO_SOURCE_FOLDER "/assets/desktop/gyrolume.1"), "\\-", "-");
    std::string help = gyrolume({"--help"}).out;
    const std::string commands = help.substr(lowerCase(help).find("subcommands:"));
    const std::regex command("\n  ([a-z]+) ");
    for (auto found = std::sregex_iterator(commands.begin(), commands.end(), command);
         found != std::sregex_iterator(); ++found) {
        EXPECT_TRUE(mentions(page, {found->str(1)}));
        help += gyrolume({found->str(1), "--help"}).out;
    }
    ASSERT_TRUE(mentions(help, {"--resume", "--fps"}));
    const std::regex option("--[a-z-]+");
    for (auto found = std::sregex_iterator(help.begin(), help.end(), option); found != std::sregex_iterator();
         ++found)
        EXPECT_NE(page.find(found->str()), std::string::npos) << found->str();
}

TEST(Package, EveryPresetHasItsPicture) {
    for (const Preset& preset : presets())
        EXPECT_FALSE(asset("assets/gallery/" + preset.name + ".png").empty()) << preset.name;
}

TEST(Manual, ItsNumPyExampleReadsTheResults) {
    Words pythons{"python3", "/usr/bin/python3"};
    std::erase_if(pythons, [](const std::string& python) {
        return ChildProcess({python, "-c", "import numpy"}).wait().status != 0;
    });
    if (pythons.empty()) GTEST_SKIP() << "No NumPy.";
    const std::string manual = readFile(GYRO_SOURCE_FOLDER "/docs/results.md");
    const auto block = [&](std::string_view language) {
        const std::size_t start = manual.find('\n', manual.find(fmt::format("```{}", language)));
        return manual.substr(start, manual.find("```", start) - start);
    };
    const TemporaryFolder folder;
    const std::string script =
        fmt::format("set -e; cd {}; gyrolume() {{ {} \"$@\" >&2; }}{}{} {}", shellWord(folder.path()),
                    shellWord(programPath()), block("sh"), pythons.front(),
                    shellWord(folder.write("example.py", block("python"))));
    const Outcome outcome = ChildProcess({"sh", "-c", script}).wait();
    ASSERT_TRUE(succeeds(outcome));
    const auto summary = nlohmann::json::parse(readFile(folder.path("foil/summary.json")));
    EXPECT_TRUE(mentions(outcome.out, {"2000 electrons, the fastest with 0.40 MeV",
                                       fmt::format("{0} records, {0} in the spectrum",
                                                   summary["emission"]["secondaries"].get<int>())}));
}

}  // namespace gyro
