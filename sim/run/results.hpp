#pragma once

#include "sim/run/result_folder.hpp"
#include "sim/run/run_history.hpp"

namespace gyro {

/// Copies the files that the run has read into the staging folder, so that the results alone repeat it. A
/// table is too large for that. Returns the scene as it is to be saved, which points to where the copies will
/// lie in `folder`.
Scene stageInputs(const std::filesystem::path& folder, const Simulation& simulation);

/// What a run reads and may write. `sceneFile` may name a preset.
ResultFolder::Intent intentOf(const RunHistory& history, const std::string& sceneFile);

/// In seconds, or for a flow alone in the units of its results.
double resultTimeOf(const Simulation& simulation);
/// All of summary.json but its list of files. All ranks take part.
nlohmann::ordered_json summaryOf(const RunHistory& history);

/// What a finished run tells its user.
struct RunSummary {
    std::uint64_t secondaries = 0;
    Words warnings, notes;
};

/// All ranks take part; only the root has `results`. `withCopies` is what stageInputs() returned.
RunSummary writeResults(const std::filesystem::path& folder, ResultFolder* results, const RunHistory& history,
                        const Scene& withCopies);

}  // namespace gyro
