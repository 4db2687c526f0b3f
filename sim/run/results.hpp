#pragma once

#include <filesystem>

#include "sim/run/flow_files.hpp"
#include "sim/run/orbits.hpp"
#include "sim/run/record_file.hpp"
#include "sim/run/run.hpp"

namespace gyro {

/// Makes `folder`, and proves that it can be written before any time is spent on a run.
/// Unless `force` is set, it refuses a folder that holds any of `files`.
void prepareFolder(const std::filesystem::path& folder, std::span<const std::string_view> files, bool force);

/// The names of all that writeResults may write.
std::span<const std::string_view> resultFiles();

/// summary.json goes last: a folder that has one is whole. The pointers may be null.
void writeResults(const std::filesystem::path& folder, Simulation& simulation,
                  std::span<const DiffusionRow> diffusion, std::vector<OrbitPoint> orbits,
                  RecordFile* records, FlowLog* flowLog, double wallSeconds);

}  // namespace gyro
