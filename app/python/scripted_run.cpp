#include "app/python/scripted_run.hpp"

#include <nlohmann/json.hpp>

#include "sim/run/results.hpp"
#include "sim/run/run.hpp"

namespace gyro {

namespace fs = std::filesystem;

ScriptedRun::ScriptedRun(std::shared_ptr<Device> device, const Scene& scene, fs::path folder, fs::path arrays)
    : device_(std::move(device)),
      simulation_(*device_, scene),
      folder_(std::move(folder)),
      arrays_(std::move(arrays)) {
    renewHistory(nullptr);
}

void ScriptedRun::step(std::optional<std::int64_t> count, const Watcher& watcher) {
    constexpr double kSecondsBetweenLooks = 0.05, kPatienceSeconds = 1;
    const std::int64_t first = simulation_.stepsReached();
    const std::int64_t last = count ? first + *count : simulation_.scales().steps;
    Stopwatch sinceLook;
    std::optional<Stopwatch> sinceStopped;
    const auto look = [&] {
        if (sinceStopped || sinceLook.seconds() < kSecondsBetweenLooks) return;
        sinceLook.lap();
        if (watcher(static_cast<double>(simulation_.stepsReached() - first) /
                    static_cast<double>(last - first)))
            sinceStopped.emplace();
    };
    // A stop waits for the step's end, unless that is long in coming. A step through matter cannot be given
    // up.
    device_->setInterrupt([&] {
        look();
        return sinceStopped && sinceStopped->seconds() > kPatienceSeconds &&
               !simulation_.scene().hasEmission();
    });
    const std::shared_ptr<void> onLeaving(nullptr, [this](void* /*nothing*/) { device_->setInterrupt({}); });
    runSteps(
        simulation_, Communicator::alone(), history_->diagnostics(),
        [&](double /*done*/) {
            look();
            if (sinceStopped) throw Interrupted();
        },
        last);
    device_->finish();
    if (sinceStopped) throw Interrupted();
}

fs::path ScriptedRun::writeJournal() const {
    fs::path path = folder_ / "journal.gyro";
    ArchiveWriter journal(path, Communicator::alone());
    history_->save(journal);
    journal.commit();
    return path;
}

void ScriptedRun::renewHistory(SectionReader* journal) {
    const fs::path folder = folder_ / "history";
    history_.reset();
    fs::remove_all(folder);
    fs::create_directories(folder);
    try {
        history_ =
            std::make_unique<RunHistory>(simulation_, Communicator::alone(), folder, OrbitChoice{}, journal);
    } catch (const InputError&) {
        if (journal == nullptr) throw;
        hasLostRows_ = true;  // The edit has added something that the journal knows nothing of.
        return renewHistory(nullptr);
    }
    addOwnWarnings(*history_);
}

void ScriptedRun::addOwnWarnings(RunHistory& history) const {
    if (wasEditedInFlight_)
        history.addWarning("the scene was edited in flight, so scene.toml does not repeat this run.");
    if (hasLostRows_) history.addWarning("an edit has added an output, so the tables start at that edit.");
}

void ScriptedRun::checkOutputsOf(const Scene& scene) const {
    const Scene& before = simulation_.scene();
    const bool areSourcesKept = scene.particles == before.particles && scene.sources == before.sources;
    if (scene.diagnostics == before.diagnostics && scene.run.snapshots == before.run.snapshots &&
        (areSourcesKept || scene.diagnostics == DiagnosticSettings()))
        return;
    const fs::path folder = folder_ / "trial";
    fs::remove_all(folder);
    fs::create_directories(folder);
    Simulation trial(*device_, scene);
    const RunHistory history(trial, Communicator::alone(), folder, {}, nullptr);
}

void ScriptedRun::edit(const Scene& scene) {
    checkOutputsOf(scene);
    SectionReader journal(writeJournal());
    const bool restarts = simulation_.apply(scene) || simulation_.stepsTaken() == 0;
    // Before the first step, an edit gives just the run that the edited scene gives.
    if (restarts) simulation_.reset();
    wasEditedInFlight_ = !restarts;
    hasLostRows_ = hasLostRows_ && !restarts;
    renewHistory(restarts ? nullptr : &journal);
}

Words ScriptedRun::save(const fs::path& out, bool force) {
    SectionReader journal(writeJournal());
    ResultFolder results(out);
    const fs::path staging = ResultFolder::stagingIn(out);
    Scene withCopies = stageInputs(out, simulation_);
    for (int copies = 0; TableSettings* table : withCopies.field.tables()) {
        if (!table->file.starts_with(arrays_.string())) continue;
        const std::string name = fmt::format("table-{}.npy", copies++);
        fs::copy_file(table->file, staging / name);
        table->file = fs::absolute(out / name).string();
    }
    ResultFolder::Intent intent = intentOf(*history_, "");
    std::ranges::move(results.stagedFiles(), std::back_inserter(intent.files));
    intent.replacesResults = force;
    results.admit(std::move(intent));

    Words notes;
    try {
        RunHistory finishing(simulation_, Communicator::alone(), staging, {}, &journal);
        addOwnWarnings(finishing);
        notes = writeResults(out, &results, finishing, withCopies).notes;
    } catch (...) {
        renewHistory(&journal);
        throw;
    }
    renewHistory(&journal);
    return notes;
}

std::string ScriptedRun::summary() {
    return summaryOf(*history_).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace gyro
