#pragma once

#include <filesystem>

#include "sim/run/journal.hpp"

namespace gyro {

/// Makes `folder`, and proves that it can be written before any time is spent on a run.
/// Unless `force` is set, it refuses a folder that holds any of `files`.
void prepareFolder(const std::filesystem::path& folder, std::span<const std::string_view> files, bool force);

/// The names of all that writeResults may write.
std::span<const std::string_view> resultFiles();

/// What a finished run tells its user.
struct RunSummary {
    std::uint64_t secondaries = 0;
    std::vector<std::string> warnings;
};

/// summary.json goes last: a folder that has one is whole. All ranks take part.
RunSummary writeResults(const std::filesystem::path& folder, RunHistory& history);

}  // namespace gyro
