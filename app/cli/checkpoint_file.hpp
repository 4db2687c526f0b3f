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

    /// A step through regions cannot be taken back, and may last for hours. So a recent checkpoint is kept in
    /// reserve, with no name and not flushed to the disk. This renews it whenever that costs a small part of
    /// the time.
    void renewSpare(RunHistory& history);
    /// Names the spare, and tells how far its run had come. Absent if there is none.
    std::optional<std::int64_t> commitSpare();

    /// The one that the user named stays, unless this run has replaced it.
    void removeIfSpent() const;

    const std::filesystem::path& path() const { return path_; }
    bool isResumed() const { return isResumed_; }
    bool isOfThisRun() const { return isWritten_ || isResumed_; }
    double age() const { return sinceWritten_.seconds(); }
    std::string resumeFlag() const;

private:
    std::filesystem::path path_;
    SceneBundle scene_;
    bool isResumed_ = false, isWritten_ = false;
    Stopwatch sinceWritten_, sinceSpare_;
    std::unique_ptr<CheckpointWriter> spare_;
    std::int64_t stepsOfSpare_ = 0;
    double secondsBetweenSpares_ = 0;
};

}  // namespace gyro
