#include "app/cli/checkpoint_file.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "sim/base/error.hpp"
#include "sim/base/platform.hpp"
#include "sim/base/text.hpp"
#include "sim/base/units.hpp"
#include "sim/diagnostics/orbits.hpp"
#include "sim/emission/emission.hpp"
#include "sim/flow/flow_action.hpp"
#include "sim/run/checkpoint.hpp"
#include "sim/run/record_forecast.hpp"
#include "sim/run/results.hpp"
#include "sim/run/run.hpp"

namespace gyro {

namespace {

void announceRecords(Simulation& simulation, const std::filesystem::path& folder) {
    const auto [records, shareOfRun] = forecastRecords(simulation);
    if (records == 0 && shareOfRun < 1) {
        return fmt::print(stderr,
                          "gyrolume: secondaries.npy takes 120 bytes a record. Their number is not known "
                          "yet, as the start of the run emits none.\n");
    }
    const double bytes = std::min(records * sizeof(Secondary), 1e19);
    const std::string basis =
        shareOfRun < 1 ? fmt::format(", judging by the first {:.2g}% of the run", 100 * shareOfRun) : "";
    fmt::print(stderr, "gyrolume: secondaries.npy will take about {} for {:.2g} records{}.\n",
               formatBytes(static_cast<std::size_t>(bytes)), records, basis);
    std::error_code ignored;
    if (const std::uintmax_t room = std::filesystem::space(folder, ignored).available;
        bytes > static_cast<double>(room)) {
        warn(std::vector{fmt::format("the disk has only {} free. emission.thinning makes the file smaller.",
                                     formatBytes(room))});
    }
}

/// Says all that can be known before the first step.
void announce(Simulation& simulation, const Options& options) {
    const Scene& scene = simulation.scene();
    describeBake(simulation.field());
    warn(simulation.scales().warnings);
    if (!scene.hasParticles() && !scene.flow.enabled)
        warn(std::vector<std::string>{
            "the scene has no [particles], [[source]] or [flow], so nothing moves."});
    if (scene.flow.enabled && !options.ranks->isAlone())
        warn(std::vector<std::string>{"a flow is not split, so every rank computes all of it."});
    if (scene.emission.records && !scene.regions.empty()) announceRecords(simulation, options.out);
}

void report(RunHistory& history, const RunSummary& summary, const Options& options) {
    Simulation& simulation = history.simulation();
    warnAfterRun(simulation, summary.warnings);
    if (emissionOf(simulation) != nullptr)
        fmt::print("Secondaries: {}.\n", formatCount(static_cast<std::int64_t>(summary.secondaries)));
    std::string what = fmt::format(
        "{} took {} to t = {}",
        formatCount(static_cast<std::int64_t>(simulation.particleCount()), "particle"),
        formatCount(simulation.stepsTaken(), "step"), formatQuantity(simulation.time(), Unit::Second));
    if (const Flow* flow = flowOf(simulation); simulation.scene().isFlowAlone())
        what = fmt::format("{} took {} to t = {:.6g} L/U",
                           formatCount(volumeOf(flow->setup().box.cells), "cell"),
                           formatCount(flow->steps(), "step"), flow->time());
    const std::string ranks =
        history.ranks().isAlone() ? "" : fmt::format("{} ranks of ", history.ranks().partition().parts);
    fmt::print("{} in {} on {}{}. The results are in {}.\n", what, formatDuration(history.wallSeconds()),
               ranks, simulation.device().name(), options.out);
}

std::string progressOf(const Simulation& simulation) {
    const std::int64_t done = simulation.stepsOfRunDone();
    const std::int64_t all = simulation.scales().steps;
    // A flow alone takes many steps of its own in each of these.
    if (simulation.scene().isFlowAlone()) return fmt::format("{}% of the flow's duration", 100 * done / all);
    return fmt::format("step {} of {}", formatCount(done), formatCount(all));
}

/// Tells whether it reached the end. If a signal stopped it, the checkpoint holds all that was done.
bool runWithCheckpoints(RunHistory& history, CheckpointFile& checkpoint, double secondsBetween) {
    Simulation& simulation = history.simulation();
    Communicator& ranks = history.ranks();
    if (emissionOf(simulation) != nullptr) emissionOf(simulation)->finishEveryStep();
    if (ranks.isAlone())
        simulation.device().setInterrupt(platform::isStopRequested);  // Ranks must stop at the same step.
    std::optional<ProgressBar> progress;
    if (ranks.isRoot()) progress.emplace();
    bool hasEnded = true;
    try {
        const double start =
            static_cast<double>(simulation.stepsOfRunDone()) / static_cast<double>(simulation.scales().steps);
        runSteps(simulation, ranks, history.diagnostics(), [&](double done) {
            if (progress) progress->update((done - start) / (1 - start));
            if (done == 1 || !ranks.any(platform::isStopRequested() || checkpoint.age() >= secondsBetween))
                return;
            if (ranks.any(platform::isStopRequested())) throw Interrupted();
            checkpoint.write(history);
        });
    } catch (const Interrupted&) {
        hasEnded = false;
    } catch (const std::exception&) {
        progress.reset();
        if (checkpoint.isOfThisRun())
            fmt::print(stderr, "gyrolume: {} goes on from the last checkpoint.\n", checkpoint.resumeFlag());
        throw;
    }
    simulation.device().setInterrupt({});
    if (!hasEnded) checkpoint.write(history);
    return hasEnded;
}

}  // namespace

void simulate(const Options& options) {
    if (!options.namesScene && options.resume.empty())
        throw InputError("simulate needs a SCENE, or --resume FILE. See gyrolume simulate --help.");
    platform::catchStopSignals();
    Communicator& ranks = *options.ranks;
    std::unique_ptr<Checkpoint> resumed;
    if (!options.resume.empty()) resumed = std::make_unique<Checkpoint>(options.resume, ranks);
    const Scene scene = resumed ? resumed->sceneAs(options.namesScene ? options.scene : "", options.settings)
                                : sceneOf(options);
    CheckpointFile checkpoint(options, scene,
                              resumed ? bundledSettings(resumed->archive()) : options.settings);

    if (ranks.isRoot()) {  // Before agree(), so that no rank on another machine has begun a file.
        removeAbandonedParts(checkpoint.path());
        removeAbandonedResults(options.out);
    }

    const std::unique_ptr<Device> device = deviceOf(options);
    Simulation simulation(*device, resumed ? resumed->pinned(scene, device->name()) : scene, 0,
                          ranks.partition());
    agree(simulation, ranks);
    checkOrbitIds(simulation, options.orbits, "--orbits");
    prepareFolder(options.out, resultFiles(), options.force);
    if (ranks.isRoot()) announce(simulation, options);
    if (resumed) resumed->restore(simulation);
    RunHistory history(simulation, ranks, options.out, options.orbits, resumed.get());
    resumed.reset();

    if (!runWithCheckpoints(history, checkpoint, options.checkpointSeconds)) {
        if (ranks.any(false); !ranks.isRoot())
            return;  // No rank may leave before the first has the file whole.
        throw Stopped("stopped after {}. {} goes on from there.", progressOf(simulation),
                      checkpoint.resumeFlag());
    }
    const RunSummary summary = writeResults(options.out, history);
    if (!ranks.isRoot()) return;
    checkpoint.removeIfSpent();
    report(history, summary, options);
}

}  // namespace gyro
