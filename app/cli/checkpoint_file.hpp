#pragma once

#include "app/cli/options.hpp"
#include "sim/base/stopwatch.hpp"
#include "sim/run/run_history.hpp"
#include "sim/run/scene_bundle.hpp"

namespace gyro {

/// The checkpoint that `simulate` keeps in its folder of results.
class CheckpointFile {
public:
    /// Refuses to replace another run's, unless the options force it.
    CheckpointFile(const Options& options, const Scene& scene, std::vector<std::string> settings);

    void write(RunHistory& history);

    /// The one that the user named stays, unless this run has replaced it.
    void removeIfSpent() const;

    const std::filesystem::path& path() const { return path_; }
    bool isOfThisRun() const { return isWritten_ || isResumed_; }
    double age() const { return sinceWritten_.seconds(); }
    std::string resumeFlag() const;

private:
    std::filesystem::path path_;
    SceneBundle scene_;
    bool isResumed_ = false, isWritten_ = false;
    Stopwatch sinceWritten_;
};

}  // namespace gyro
