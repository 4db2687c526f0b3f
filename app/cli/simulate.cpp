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
#include "sim/push/pusher.hpp"
#include "sim/run/checkpoint.hpp"
#include "sim/run/record_forecast.hpp"
#include "sim/run/results.hpp"
#include "sim/run/run.hpp"

namespace gyro {

namespace {

void announceRecords(Simulation& simulation, const std::filesystem::path& folder) {
    const auto [records, shareOfRun] = forecastRecords(simulation);
    if (records == 0 && shareOfRun < 1) {
        return say(stderr,
                   "gyrolume: secondaries.npy takes 120 bytes a record. Their number is not known "
                   "yet, as the start of the run emits none.\n");
    }
    const double bytes = std::min(records * sizeof(Secondary), 1e19);
    const std::string basis =
        shareOfRun < 1 ? fmt::format(", judging by the first {:.2g}% of the run", 100 * shareOfRun) : "";
    say(stderr, "gyrolume: secondaries.npy will take about {} for {:.2g} records{}.\n",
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
    if (scene.flow.enabled && !options.ranks->isAlone() && !flowOf(simulation)->slab().isSplit)
        warn(
            std::vector<std::string>{"every rank computes all of the flow. It is split only if it has no "
                                     "particles, no tracers, and a layer for each rank."});
    if (scene.emission.records && scene.hasEmission()) announceRecords(simulation, options.out);
}

void report(RunHistory& history, const RunSummary& summary, const Options& options) {
    Simulation& simulation = history.simulation();
    warnAfterRun(simulation, summary.warnings);
    for (const std::string& note : summary.notes) say(stderr, "gyrolume: {}\n", note);
    if (emissionOf(simulation) != nullptr)
        say(stdout, "Secondaries: {}.\n", formatCount(static_cast<std::int64_t>(summary.secondaries)));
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
    say(stdout, "{} in {} on {}{}. The results are in {}.\n", what, formatDuration(history.wallSeconds()),
        ranks, simulation.device().name(), options.out);
}

std::string progressOf(const Simulation& simulation, std::int64_t done) {
    const std::int64_t all = simulation.scales().steps;
    // A flow alone takes many steps of its own in each of these.
    if (simulation.scene().isFlowAlone()) return fmt::format("{}% of the flow's duration", 100 * done / all);
    return fmt::format("step {} of {}", formatCount(done), formatCount(all));
}

/// Tells of a step that is too long while the run can still be stopped and mended.
class EarlyWarning {
public:
    void check(Simulation& simulation, Communicator& ranks) {
        if (hasWarned_ || !ranks.any(watch_.seconds() > secondsBetween_)) return;
        watch_.lap();
        const Words warnings = pooledWarnings(
            simulation.find<Pusher>()->warnings(simulation, MomentsMeter().measure(simulation, ranks)),
            ranks);
        hasWarned_ = ranks.any(!warnings.empty());
        if (ranks.isRoot()) warn(warnings);
        secondsBetween_ = std::max(1.0, 100 * watch_.lap());
    }

private:
    Stopwatch watch_;
    double secondsBetween_ = 1;
    bool hasWarned_ = false;
};

/// Returns nothing if it reached the end. If a signal stopped it, it returns the steps that the checkpoint
/// holds.
std::optional<std::int64_t> runWithCheckpoints(RunHistory& history, CheckpointFile& checkpoint,
                                               double secondsBetween) {
    Simulation& simulation = history.simulation();
    Communicator& ranks = history.ranks();
    // Ranks must stop at the same step, so only a single one gives way within a step.
    if (ranks.isAlone()) simulation.device().setInterrupt(platform::isStopRequested);
    const bool needsSpare = emissionOf(simulation) != nullptr && ranks.isAlone();
    if (needsSpare) emissionOf(simulation)->throwIfStepIsLost();
    std::optional<ProgressBar> progress;
    if (ranks.isRoot()) progress.emplace();
    EarlyWarning earlyWarning;
    try {
        const double start =
            static_cast<double>(simulation.stepsOfRunDone()) / static_cast<double>(simulation.scales().steps);
        if (needsSpare) checkpoint.renewSpare(history);
        runSteps(simulation, ranks, history.diagnostics(), [&](double done) {
            if (progress) progress->update((done - start) / (1 - start));
            if (done == 1) return;
            if (ranks.any(platform::isStopRequested() || checkpoint.age() >= secondsBetween)) {
                if (ranks.any(platform::isStopRequested())) throw Interrupted();
                checkpoint.write(history);
            }
            if (needsSpare) checkpoint.renewSpare(history);
            earlyWarning.check(simulation, ranks);
        });
    } catch (const StepLost&) {
        if (const std::optional<std::int64_t> steps = checkpoint.commitSpare()) return steps;
        throw Interrupted();
    } catch (const Interrupted&) {
        simulation.device().setInterrupt({});
        checkpoint.write(history);
        return simulation.stepsOfRunDone();
    }
    simulation.device().setInterrupt({});
    return std::nullopt;
}

/// Results that cannot be written, for want of memory or of disk, leave a checkpoint from which only the
/// writing remains.
void saveFinishedRun(RunHistory& history, CheckpointFile& checkpoint) {
    try {
        if (history.ranks().isAlone()) checkpoint.write(history);
    } catch (const std::exception& failure) {
        say(stderr, "gyrolume: no checkpoint could be written at the end: {}\n", failure.what());
    }
}

void runToResults(RunHistory& history, CheckpointFile& checkpoint, ResultFolder* results,
                  const Scene& withCopies, const Options& options) {
    if (const std::optional<std::int64_t> steps =
            runWithCheckpoints(history, checkpoint, options.checkpointSeconds)) {
        if (history.ranks().any(false); results == nullptr)
            return;  // No rank may leave before the first has the file whole.
        throw Stopped("stopped after {}. {} goes on from there.", progressOf(history.simulation(), *steps),
                      checkpoint.resumeFlag());
    }
    RunSummary summary;
    try {
        summary = writeResults(options.out, results, history, withCopies);
    } catch (const InputError&) {
        throw;  // The run itself is at fault, as when a flow has blown up.
    } catch (const std::exception&) {
        saveFinishedRun(history, checkpoint);
        throw;
    }
    if (results == nullptr) return;
    checkpoint.removeIfSpent();
    report(history, summary, options);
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
    const std::unique_ptr<Device> device = deviceOf(options);
    Simulation simulation(*device, resumed ? resumed->pinned(scene, device->name()) : scene, 0,
                          ranks.partition(), ranks);
    agree(simulation, ranks);
    const OrbitChoice orbits{parseOrbitIds(simulation, options.orbits), options.orbitEvery};

    const auto results = ranks.isRoot() ? std::make_unique<ResultFolder>(options.out) : nullptr;
    if (results) removeAbandonedParts(checkpoint.path());
    const Scene withCopies = results ? stageInputs(options.out, simulation) : scene;
    ranks.any(false);  // The others wait for the folder.
    if (resumed) resumed->restore(simulation);
    RunHistory history(simulation, ranks, ResultFolder::stagingIn(options.out), orbits,
                       resumed ? &resumed->archive() : nullptr);
    resumed.reset();
    if (results) {
        ResultFolder::Intent intent = intentOf(history, options.scene);
        std::ranges::move(results->stagedFiles(), std::back_inserter(intent.files));
        intent.replacesResults =
            options.force || (checkpoint.isResumed() && results->isLeftBy(checkpoint.path()));
        results->admit(std::move(intent));
        announce(simulation, options);
    }
    try {
        runToResults(history, checkpoint, results.get(), withCopies, options);
    } catch (const Stopped&) {
        throw;
    } catch (const std::exception&) {
        if (checkpoint.isOfThisRun())
            say(stderr, "gyrolume: {} goes on from the last checkpoint.\n", checkpoint.resumeFlag());
        throw;
    }
}

}  // namespace gyro
