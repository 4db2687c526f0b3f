#pragma once

#include "sim/run/run_history.hpp"

namespace gyro {

/// The names of all files that writeResults may write. A # stands for any number.
Words resultFiles();

/// Makes `folder`, and proves that it can be written before any time is spent on a run.
/// Unless `force` is set, it refuses a folder that holds any of `files`.
void prepareFolder(const std::filesystem::path& folder, const Words& files, bool force);

/// Removes what killed runs left of the results that they were writing into `folder`.
void removeAbandonedResults(const std::filesystem::path& folder);

/// What a finished run tells its user.
struct RunSummary {
    std::uint64_t secondaries = 0;
    Words warnings;
};

/// All ranks take part. summary.json is written last, so a folder that has one is whole.
RunSummary writeResults(const std::filesystem::path& folder, const RunHistory& history);

}  // namespace gyro
