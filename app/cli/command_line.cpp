#include "app/cli/command_line.hpp"

#include <CLI/CLI.hpp>

#include <thread>

#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "render/gl.hpp"
#include "render/image.hpp"
#include "sim/base/error.hpp"
#include "sim/base/platform.hpp"
#include "sim/base/text.hpp"
#include "sim/bench/benches.hpp"
#include "sim/parallel/mpi_communicator.hpp"

namespace gyro {
namespace {

constexpr int kFailed = 1;
constexpr int kBadInput = 2;
constexpr std::string_view kCpuAdvice = "--backend cpu runs the same scene without it.";

void addCommonOptions(CLI::App& app, Options& options) {
    app.add_option("--set", options.settings,
                   "Set a scene key, such as field.turbulence.modes=512; may be repeated")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    app.add_option_function<std::string>(
           "--backend",
           [&options](const std::string& name) {
               options.backend =
                   name == "cuda" ? Backend::Cuda : (name == "cpu" ? Backend::Cpu : Backend::Auto);
           },
           "Where the physics runs; auto takes an NVIDIA GPU if there is one")
        ->check(CLI::IsMember({"auto", "cuda", "cpu"}));
    app.add_option("--threads", options.threads, "Threads of the CPU back end; the default is every core")
        ->check(CLI::Range(1, 4096));
}

void addGraphicsOptions(CLI::App& app, Options& options, const char* sizeHelp) {
    app.add_option_function<std::string>(
           "--size",
           [&options](const std::string& text) {
               options.size = atPlace("--size", [&] { return parseSize(text); });
           },
           sizeHelp)
        ->type_name("WxH");
    app.add_option_function<std::string>(
           "--theme",
           [&options](const std::string& name) {
               options.theme = name == "light" ? Theme::Light : Theme::Dark;
           },
           "A light ground suits projectors and print")
        ->check(CLI::IsMember({"dark", "light"}));
    app.add_flag_callback(
        "--no-interop", [&options] { options.interop = false; }, "Copy from CUDA to OpenGL through the host");
}

void addClassOptions(CLI::App& app, Options& options) {
    app.add_flag("--present", options.presents, "Start in full screen, with large type");
    app.add_option("--recording", options.recording,
                   "The output of bench --json, to show beside this machine's figures")
        ->type_name("FILE");
}

/// Adds the subcommands. Parsing sets `chosen` to the one that was named.
void addCommands(CLI::App& app, Options& options, void (*&chosen)(const Options&)) {
    const auto add = [&](const char* name, const char* help, void (*command)(const Options&),
                         bool takesScene) {
        CLI::App* sub = app.add_subcommand(name, help)->callback([&chosen, command] { chosen = command; });
        if (takesScene)
            sub->add_option("SCENE", options.scene, "A scene file or a preset's name")->required();
        addCommonOptions(*sub, options);
        return sub;
    };
    const auto addFolder = [&](CLI::App* sub) {
        sub->add_option("--out", options.out, "The folder for the results")->type_name("DIR")->required();
        sub->add_flag("--force", options.force, "Overwrite earlier results");
        return sub;
    };

    CLI::App* sub =
        addFolder(add("simulate", "Run to the end with no graphics, and write the results", simulate, false));
    sub->add_option("SCENE", options.scene, "A scene file or a preset's name")
        ->each([&options](const std::string& /*name*/) { options.namesScene = true; });
    sub->add_option("--orbits", options.orbits,
                    "Write orbits.csv for these particles, such as 0,7 or 10-19 or all. A range or all may "
                    "have a stride, as in all:100")
        ->type_name("IDS")
        ->delimiter(',')
        ->allow_extra_args(false);
    sub->add_option("--orbit-every", options.orbitEvery,
                    "Write only every Nth step of the orbits, and the last")
        ->type_name("N")
        ->check(CLI::Range(std::int64_t{1}, std::int64_t{1} << 50));
    sub->add_option("--resume", options.resume, "Go on from a checkpoint, which needs no SCENE")
        ->type_name("FILE");
    sub->add_option("--checkpoint-every", options.checkpointSeconds,
                    "The time between checkpoints; the default is 300")
        ->type_name("SECONDS")
        ->check(CLI::Range(0.0, 1e9));

    sub = add("render", "Draw the end of the run, or film all of it, with no display", render, true);
    sub->add_option("--out", options.out, "The picture (.png) or the video (.mp4) to write")
        ->type_name("FILE")
        ->required();
    sub->add_option("--frames", options.frames, "The most frames of a video; the default is 300")
        ->check(CLI::Range(1, 1'000'000));
    sub->add_option("--fps", options.framesPerSecond, "A video's frames a second; the default is 30")
        ->check(CLI::Range(1, 240));
    addGraphicsOptions(*sub, options, "The picture's size; the default is 1920x1080");

    sub = add("probe", "Print the field at given points, as CSV", probe, true);
    sub->add_option("--points", options.points, "A CSV file of x,y,z rows, in metres")
        ->type_name("FILE")
        ->required();
    sub->add_option("--time", options.time, "The time of the field, such as 2us; the default is 0")
        ->type_name("T");
    sub->add_flag("--electric", options.electric, "Print E after B");

    sub = addFolder(add("sweep", "Measure the diffusion coefficient and the scene's own figures against keys",
                        sweep, true));
    sub->add_option(
           "--vary", options.vary,
           "A key and its values, such as particles.energy=1MeV,3MeV; repeat it for every combination")
        ->type_name("KEY=A,B,C")
        ->allow_extra_args(false)
        ->required();
    sub->add_option("--realisations", options.realisations, "Seeds for each value")
        ->check(CLI::Range(1, 1'000'000));

    sub = add("bench", "Measure speed, and check the results", bench, false);
    std::vector<std::string> names{"frame"};
    for (const Benchmark& benchmark : benchmarks()) names.emplace_back(benchmark.name);
    sub->add_option("NAME", options.bench, "The benchmark; all if none is named")
        ->check(CLI::IsMember(names));
    sub->add_flag("--csv", options.csv, "Print CSV")
        ->excludes(sub->add_flag("--json", options.json, "Print JSON"));
    sub->add_option("--only", options.only,
                    "Measure only the variants that begin with these words; may be repeated")
        ->type_name("WORDS")
        ->allow_extra_args(false);
    sub->add_flag("--quick", options.quick, "Repeat less");
    sub->add_option("--scene", options.scene, "The scene whose frames are timed")->type_name("SCENE");
    addGraphicsOptions(*sub, options, "The size of the frames");

    sub = add("chart", "Print a recording's shares of their ceilings, as SVG", chart, false);
    sub->add_option("RECORDING", options.recording, "The output of bench --json")->required();
    sub->add_option("--only", options.only,
                    "A benchmark and the first words of its variants, such as \"flow fp16\"; may be repeated")
        ->type_name("WORDS")
        ->allow_extra_args(false);

    sub = add("lesson", "Open a lesson, or list them", lesson, false);
    sub->add_option("LESSON", options.lesson, "A lesson's file or name");
    sub->add_flag("--walk", options.walks,
                  "Run every step with no window, and print the text with its figures");
    addClassOptions(*sub, options);
    addGraphicsOptions(*sub, options, "The window's size");

    sub = add("info", "Show the version, devices, back ends and presets", info, false);
    sub->add_flag("--keys", options.keys, "List every scene key instead");
    sub->add_flag("--materials", options.materials, "List the materials that have a name instead");
}

std::string explain(const CLI::ParseError& error, const CLI::App& app, const Options& options) {
    // A misspelt command is taken for the window's scene, and the parser then blames the word after it.
    std::vector<std::string> commands;
    for (const CLI::App* command : app.get_subcommands({})) commands.push_back(command->get_name());
    const std::string nearest = app.get_subcommands().empty() ? suggest(options.scene, commands) : "";
    if (!nearest.empty()) return fmt::format("there is no command {}.{}", inQuotes(options.scene), nearest);
    return fmt::format("{}. See gyrolume --help.", replaceAll(error.what(), "gyrolume: ", ""));
}

int complain(Communicator& ranks, std::string_view message, int status) {
    std::fflush(stdout);
    // Bad input strikes all ranks alike. The first then ends the job before the others have repeated its
    // words.
    if (!ranks.isRoot()) std::this_thread::sleep_for(std::chrono::seconds(1));
    say(stderr, "gyrolume: {}{}\n", ranks.isAlone() ? "" : fmt::format("rank {}: ", ranks.partition().index),
        message);
    ranks.abandon(status);
    return status;
}

}  // namespace

int runCommandLine(int argc, const char* const* argv) {
    platform::surviveFileSizeLimit();
    Options options;
    std::unique_ptr<Communicator> ranks;
    void (*chosen)(const Options&) = openWindow;
    CLI::App app("A real-time particle laboratory. With no command, it opens the window.", "gyrolume");
    try {
        app.set_version_flag("--version", "gyrolume " GYRO_VERSION);
        app.require_subcommand(0, 1);
        const CLI::Option* scene =
            app.add_option("SCENE", options.scene, "A scene file, a preset's name or a checkpoint");
        app.add_flag("--full-size", options.fullSize, "Do not scale a heavy preset down");
        addCommonOptions(app, options);
        addGraphicsOptions(app, options, "The window's size");
        addClassOptions(app, options);
        addCommands(app, options, chosen);
        app.parse(argc, argv);
        if (chosen != openWindow && scene->count() > 0)
            throw InputError("the command goes first, and then the scene.");

        if (chosen == simulate || chosen == sweep) {
            options.ranks = (ranks = joinRanks()).get();
            if (const std::string tasks = platform::environment("SLURM_STEP_NUM_TASKS");
                ranks->isAlone() && parseNumber(tasks) > 1)
                warn(
                    Words{fmt::format("srun has started {} tasks with no MPI, so each does the whole run. To "
                                      "share it, add --mpi=pmix.",
                                      tasks)});
        }
        chosen(options);
        if (std::fflush(stdout) != 0) throw Error("standard output could not be written.");
        return 0;
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        return complain(*options.ranks, explain(error, app, options), kBadInput);
    } catch (const Stopped& stop) {
        return complain(Communicator::alone(), stop.what(), kFailed);
    } catch (const gl::TooOld& error) {
        platform::restartWithSoftwareOpenGl(argv);
        return complain(*options.ranks, error.what(), kFailed);
    } catch (const GpuFailure& error) {
        return complain(*options.ranks, fmt::format("{} {}", error.what(), kCpuAdvice), kFailed);
    } catch (const GpuOutOfMemory& error) {
        return complain(*options.ranks, fmt::format("{} {}", error.what(), kCpuAdvice), kBadInput);
    } catch (const Interrupted&) {
        return complain(*options.ranks, "stopped, with nothing written.", kFailed);
    } catch (const InputError& error) {
        return complain(*options.ranks, error.what(), kBadInput);
    } catch (const std::bad_alloc&) {
        return complain(*options.ranks, "this scene needs more memory than the machine has.", kBadInput);
    } catch (const std::exception& error) {
        return complain(*options.ranks, error.what(), kFailed);
    }
}

}  // namespace gyro
