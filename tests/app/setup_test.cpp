#include "sim/base/platform.hpp"
#include "tests/support/results.hpp"

namespace gyro {
namespace {

/// Runs cmake/setup.sh in a checkout whose path has a space. Scripts stand in for conda, the toolkit and the
/// driver, and the build itself is left out.
class SetUpScript : public testing::Test {
protected:
    void SetUp() override {
        std::filesystem::create_directories(folder.path("bin"));
        std::filesystem::copy(GYRO_SOURCE_FOLDER "/cmake", folder.path("cmake"));
        std::filesystem::copy(GYRO_SOURCE_FOLDER "/environment.yml", folder.path());
        standIn("nvidia-smi", "echo 'CUDA Version: 12.4'");
        standIn(
            "nvcc",
            R"([ "$1" = --version ] && echo 'release 12.0' || { echo 'error: unsupported GNU version'; exit 1; })");
        standIn("conda", fmt::format(R"(echo "$*" >> "$root/calls"; mkdir -p "$4/bin"
            printf '#!/bin/sh\n[ "$1" = --fresh ] && echo "$*" || exec "{}" "$@"' > "$4/bin/cmake"; chmod +x "$4/bin/cmake")",
                                     GYRO_CMAKE));
    }

    void standIn(const std::string& name, const std::string& script) const {
        std::filesystem::permissions(folder.write("bin/" + name, "#!/bin/bash\n" + script + "\n"),
                                     std::filesystem::perms::owner_all);
    }

    Outcome run() const {
        return ChildProcess(
                   {"bash", "-euc",
                    R"(export root=${0%/} XDG_DATA_HOME=$(mktemp -d) GYROLUME_CONDA=conda CUDACXX=nvcc
            trap 'rm -rf "$XDG_DATA_HOME"' EXIT
            unset GYROLUME_CUDA GYROLUME_CMAKE_ARGS; PATH=$root/bin:$PATH build=$root/build/default tools=
            mkdir -p "$build"; source "$root/cmake/setup.sh"; set_up; set_up
            cat "$root/calls" "$build/setup.log"; echo "environment: $environment.")",
                    folder.path()})
            .wait();
    }

    TemporaryFolder folder;
};

TEST_F(SetUpScript, TakesCondasToolkitWhereTheSystemsFails) {
    const Outcome outcome = run();
    ASSERT_TRUE(succeeds(outcome));
    EXPECT_TRUE(mentions(outcome.err, {"unsupported GNU version", "is not used"}));
    EXPECT_TRUE(
        mentions(outcome.out, {"--override-channels", "gxx=12", "cuda-version>=12,<=12.4 cuda-nvcc"}));
    EXPECT_EQ(std::ranges::count(readFile(folder.path("calls")), '\n'), 2);
    EXPECT_EQ(std::ranges::count(outcome.out.substr(outcome.out.rfind("environment: ")), ' '), 1);
}

TEST_F(SetUpScript, BuildsForTheCpuWhereThereIsNoDriverToFitAToolkitTo) {
    standIn("nvidia-smi", "exit 1");
    EXPECT_TRUE(mentions(run().out, {"-DGYRO_CUDA=OFF"}));
}

TEST_F(SetUpScript, ShowsWhyCondaFailed) {
    standIn("conda", "echo 'no space left'; exit 1");
    EXPECT_TRUE(mentions(run().err, {"no space left"}));
}

TEST_F(SetUpScript, BuildsNoMachineCodeForACardBeforeTuring) {
    standIn("nvcc", R"(printf 'sm_61\nsm_86\n')");
    const std::string script =
        folder.write("ask.cmake", R"(include(${CMAKE_CURRENT_LIST_DIR}/cmake/TryCuda.cmake)
        gyro_gpu_generations(${CMAKE_CURRENT_LIST_DIR}/bin/nvcc "61;86;120" chosen)
        message(STATUS "chosen ${chosen}."))");
    EXPECT_TRUE(mentions(ChildProcess({GYRO_CMAKE, "-P", script}).wait().out,
                         {"older than Turing", "chosen 86-real;75-virtual."}));
}

TEST(OldOpenGl, GivesWayToSoftware) {
    const TemporaryFolder folder;
    const Words render{programPath(), "render", "gyration", "--backend",         "cpu",
                       "--size",      "64x64",  "--out",    folder.path("a.png")};
    if (ChildProcess(Words{"env", "GYROLUME_SOFTWARE_GL=1", "MESA_GL_VERSION_OVERRIDE=4.2"} + render)
                .wait()
                .status == 0 ||
        ChildProcess(render).wait().status != 0)
        GTEST_SKIP() << "It needs Mesa as the only driver.";
    const Outcome outcome = ChildProcess(Words{"env", "MESA_GL_VERSION_OVERRIDE=4.2"} + render).wait();
    EXPECT_TRUE(succeeds(outcome));
    EXPECT_TRUE(mentions(outcome.err, {"software OpenGL"}));
}

TEST(Slurm, WithNoMpiIsWarnedOf) {
    const TemporaryFolder folder;
    EXPECT_TRUE(mentions(ChildProcess({"env", "SLURM_STEP_NUM_TASKS=4", programPath(), "simulate", "gyration",
                                       "--out", folder.path()})
                             .wait()
                             .err,
                         {"4 tasks", "--mpi=pmix"}));
}

}  // namespace

}  // namespace gyro
