#include "app/cli/checkpoint_file.hpp"

#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/run/checkpoint.hpp"

namespace gyro {

CheckpointFile::CheckpointFile(const Options& options, const Scene& scene, std::vector<std::string> settings)
    : path_(std::filesystem::path(options.out) / "checkpoint.gyro"), scene_(scene, std::move(settings)) {
    std::error_code ignored;
    isResumed_ = std::filesystem::equivalent(path_, options.resume, ignored);
    if (options.ranks->isRoot() && !isResumed_ && !options.force && std::filesystem::exists(path_, ignored)) {
        throw InputError(
            "--out {}: checkpoint.gyro is already there. Add {} to go on from it, or --force to overwrite "
            "it.",
            options.out, resumeFlag());
    }
}

void CheckpointFile::write(RunHistory& history) {
    CheckpointWriter checkpoint(path_, scene_, history.simulation(), history.ranks());
    history.save(checkpoint);
    checkpoint.commit();
    isWritten_ = true;
    sinceWritten_.lap();
}

void CheckpointFile::removeIfSpent() const {
    std::error_code ignored;
    if (isWritten_ || !isResumed_) std::filesystem::remove(path_, ignored);
}

std::string CheckpointFile::resumeFlag() const {
    return "--resume " + shellWord(path_.string());
}

}  // namespace gyro
