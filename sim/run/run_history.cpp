#include "sim/run/run_history.hpp"

namespace gyro {

RunHistory::RunHistory(Simulation& simulation, Communicator& ranks, const std::filesystem::path& folder,
                       OrbitChoice orbits, SectionReader* resumed)
    : simulation_(simulation), ranks_(ranks) {
    RunContext context{simulation, ranks, folder, simulation.scene().diagnostics, std::move(orbits)};
    context.snapshots = simulation.scene().run.snapshots;
    // A checkpoint that was saved from the window has no history.
    if (resumed != nullptr && resumed->has("journal.seconds")) {
        context.resumed = resumed;
        for (const double seconds : context.resumed->list<double>("journal.seconds"))
            earlierSeconds_ += seconds;
    } else if (resumed != nullptr) {
        warnings_.emplace_back(simulation.stepsOfRunDone() >= simulation.scales().steps
                                   ? "the window had passed run.duration when it saved this checkpoint, so "
                                     "no step was left. The results are its state."
                                   : "this run began in the window. Its tables start at the checkpoint, and "
                                     "scene.toml does not repeat edits that were made in flight.");
    }
    for (const DiagnosticType& type : diagnosticTypes()) {
        std::unique_ptr<Diagnostic> diagnostic = type.make(context);
        if (!diagnostic) continue;
        if (diagnostic->writesFiles()) files_.insert(files_.end(), type.files.begin(), type.files.end());
        diagnostics_.push_back(std::move(diagnostic));
    }
}

std::vector<Diagnostic*> RunHistory::diagnostics() const {
    std::vector<Diagnostic*> all;
    all.reserve(diagnostics_.size());
    for (const std::unique_ptr<Diagnostic>& diagnostic : diagnostics_) all.push_back(diagnostic.get());
    return all;
}

Words RunHistory::warnings() const {
    Words all = warnings_;
    for (const std::unique_ptr<Diagnostic>& diagnostic : diagnostics_)
        std::ranges::move(diagnostic->warnings(), std::back_inserter(all));
    return all;
}

void RunHistory::save(ArchiveWriter& checkpoint) const {
    checkpoint.addRootList("journal.seconds", std::vector{wallSeconds()});
    for (const std::unique_ptr<Diagnostic>& diagnostic : diagnostics_) diagnostic->save(checkpoint);
}

}  // namespace gyro
