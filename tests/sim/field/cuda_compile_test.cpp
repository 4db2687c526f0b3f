// These need the CUDA toolkit but no GPU.

#include <map>

#include "sim/base/platform.hpp"
#include "sim/base/text.hpp"
#include "sim/compute/cuda_compile_job.hpp"
#include "sim/field/formula/formula_kernel.hpp"
#include "sim/field/turbulence/cuda/literal_source.hpp"
#include "sim/field/turbulence/cuda/machine_code.hpp"
#include "sim/field/turbulence/turbulence.hpp"
#include "tests/support/process.hpp"

namespace gyro {
namespace {

/// For each kernel whose name holds `part`, how often each instruction occurs. A load from the bank of
/// `__constant__` variables, whatever its instruction, counts as "constant".
std::vector<std::map<std::string, int>> instructionsOf(const std::string& listing, std::string_view part) {
    std::vector<std::map<std::string, int>> kernels;
    bool wanted = false;
    for (const std::string_view line : splitLines(listing)) {
        const auto has = [&](std::string_view word) { return line.find(word) != std::string_view::npos; };
        if (has("Function :")) {
            wanted = has(part);
            if (wanted) kernels.emplace_back();
        }
        if (!wanted) continue;
        if (has("c[0x3]")) ++kernels.back()["constant"];
        if (has(" LDG.")) ++kernels.back()[has(".CONSTANT") ? "readonly" : "global"];
        if (has(" LDS")) ++kernels.back()["shared"];
        if (has(" TLD")) ++kernels.back()["texture"];
        if (has("MUFU.COS")) ++kernels.back()["cosine"];
    }
    return kernels;
}

std::vector<std::string> sourcesFor(std::int64_t modes) {
    TurbulenceSettings settings;
    settings.modes = modes;
    return literalSources(pack(drawModes(settings, 1, {0, 0, 1}), Trigonometry::Hardware));
}

}  // namespace

TEST(MachineCode, EachPlacementReadsFromWhereItsNameSays) {
    if (!isInstalled("cuobjdump") || !isInstalled("nvdisasm")) GTEST_SKIP() << "No cuobjdump and nvdisasm.";
    const std::string listing = ChildProcess({"cuobjdump", "--dump-sass", programPath()}).wait().out;
    if (instructionsOf(listing, "sumTiles").empty()) GTEST_SKIP() << "This build holds PTX only.";
    const std::map<std::string, std::vector<std::string>> sources{
        {"FromShared", {"shared"}},   {"FromGlobal", {"global"}},     {"FromReadOnly", {"readonly"}},
        {"FromTexture", {"texture"}}, {"FromConstant", {"constant"}}, {"FromSplit", {"constant", "global"}}};
    for (const auto& [reader, expected] : sources) {
        auto kernels = instructionsOf(listing, reader + "ENS_11LatticeWaveENS_14HardwareCosineELi4");
        ASSERT_FALSE(kernels.empty()) << reader;
        for (auto& counts : kernels) {
            // Every kernel also takes its points and tiles by plain loads, which the one for constant memory
            // shows.
            counts["global"] -= instructionsOf(listing, "FromConstantENS_11LatticeWave").front()["global"];
            for (const char* place : {"shared", "readonly", "texture", "constant"}) {
                EXPECT_EQ(counts[place] > 0, std::ranges::count(expected, place) > 0)
                    << reader << " and " << place;
            }
            if (std::ranges::count(expected, "global") > 0) {
                EXPECT_GE(counts["global"], 16) << reader;
            }
        }
    }
}

TEST(MachineCode, LiteralsAreInTheInstructions) {
    if (!hasNvrtc() || !isInstalled("cuobjdump") || !isInstalled("nvdisasm"))
        GTEST_SKIP() << "No NVRTC, cuobjdump or nvdisasm.";
    CompileJob job(sourcesFor(3), 90);
    const TemporaryFolder folder;
    const std::string listing =
        ChildProcess({"cuobjdump", "--dump-sass", folder.write("literal.cubin", job.images().front())})
            .wait()
            .out;
    auto counts = instructionsOf(listing, kLiteralKernelName).at(0);
    EXPECT_EQ(counts["cosine"], 3);
    EXPECT_EQ(counts["shared"] + counts["readonly"] + counts["texture"] + counts["constant"], 0);
    EXPECT_EQ(counts["global"], 6);  // The point, and the field so far.
}

TEST(FormulaSource, CompilesWithEveryOperation) {
    if (!hasNvrtc()) GTEST_SKIP() << "No NVRTC.";
    Program program;
    for (int code = 0; code <= static_cast<int>(Op::Unequal); ++code) {
        const bool takesTime = operandsOf(static_cast<Op>(code)) == 2 && code % 2 == 0;
        program.push_back({static_cast<Op>(code), kFirstResult,
                           static_cast<std::uint8_t>(code == 0 ? 0 : kFirstResult),
                           takesTime ? std::uint8_t{kTimeSlot} : Instruction::kNumber, -3});
    }
    for (std::uint8_t axis = 1; axis < 3; ++axis)
        program.push_back({Op::Copy, static_cast<std::uint8_t>(kFirstResult + axis), axis});
    for (const auto code : {CompileJob::Code::Whole, CompileJob::Code::Relocatable})
        EXPECT_TRUE(mentions(CompileJob({formulaSource(program, false)}, 75, code).images().front(),
                             {kFormulaKernelName}));
}

TEST(Literals, CompileInPiecesAndComeFromTheCacheTheSecondTime) {
    if (!hasNvrtc()) GTEST_SKIP() << "No NVRTC.";
    const TemporaryFolder cache;
    const std::string usualCache = platform::cacheFolder().parent_path().string();
    setenv("XDG_CACHE_HOME", cache.path().c_str(), 1);
    CompileJob first(sourcesFor(100), 75);
    const std::vector<std::string> images = first.images();
    ASSERT_GT(images.size(), 1U);
    EXPECT_EQ(first.piecesFromCache(), 0U);
    EXPECT_GT(elfSection(images.front(), ".text.sumLiterals").size(), 1000U);

    std::filesystem::resize_file(std::filesystem::directory_iterator(platform::cacheFolder())->path(), 500);
    CompileJob second(sourcesFor(100), 75);
    EXPECT_EQ(second.images().size(), images.size());
    EXPECT_EQ(second.piecesFromCache(), images.size() - 1) << "All but the damaged one.";

    CompileJob broken({"this is not CUDA"}, 75);
    EXPECT_THROW(broken.images(), Error);
    setenv("XDG_CACHE_HOME", usualCache.c_str(), 1);
}

}  // namespace gyro
