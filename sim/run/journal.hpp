#pragma once

#include <filesystem>
#include <memory>

#include "sim/base/stopwatch.hpp"
#include "sim/diagnostics/flow_files.hpp"
#include "sim/diagnostics/orbits.hpp"
#include "sim/diagnostics/record_file.hpp"
#include "sim/run/checkpoint.hpp"
#include "sim/run/run.hpp"

namespace gyro {

/// All that a run gathers on its way, besides the simulation's own state.
struct RunHistory {
    /// It follows the particles `ids`, and those that the `resumed` run did, which may be null.
    RunHistory(Simulation& running, Communicator& sharing, const std::filesystem::path& folder,
               std::vector<std::int64_t> ids, Checkpoint* resumed);

    /// Call after each step. `done` runs from 0 to 1.
    void record(double done);

    void save(CheckpointWriter& checkpoint);
    double wallSeconds() const { return earlierSeconds + watch.seconds(); }

    Simulation& simulation;
    Communicator& ranks;
    std::vector<DiffusionRow> diffusion;
    std::vector<std::int64_t> followed;
    std::vector<OrbitPoint> orbits;       ///< This rank's. The first also has all from before a checkpoint.
    std::unique_ptr<RecordFile> records;  ///< Null unless they are kept.
    std::unique_ptr<FlowLog> flowLog;     ///< The root's, where there is a flow.
    std::vector<std::string> warnings;
    double earlierSeconds = 0;
    Stopwatch watch;
};

}  // namespace gyro
