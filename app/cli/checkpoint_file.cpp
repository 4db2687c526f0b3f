#include "app/cli/checkpoint_file.hpp"

#include <iomanip>

#include "app/cli/console.hpp"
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
    if (options.ranks->isRoot() && std::filesystem::exists(path_, ignored)) {
        std::string start;
        std::ifstream(path_) >> std::setw(16) >> start;
        if (start != "gyrolume")
            throw InputError(
                "--out {}: checkpoint.gyro is already there, and is no checkpoint. Choose another folder.",
                options.out);
    }
}

void CheckpointFile::renewSpare(RunHistory& history) {
    if (sinceSpare_.seconds() < secondsBetweenSpares_) return;
    sinceSpare_.lap();
    spare_.reset();
    try {
        auto spare = std::make_unique<CheckpointWriter>(path_, scene_, history.simulation());
        history.save(*spare);
        spare_ = std::move(spare);
        stepsOfSpare_ = history.simulation().stepsOfRunDone();
    } catch (const GpuFailure&) {
        throw;
    } catch (const Error& problem) {
        if (secondsBetweenSpares_ == 0)
            warn(Words{fmt::format("a signal during a long step may lose work: {}", problem.what())});
    }
    secondsBetweenSpares_ = std::max(1.0, 50 * sinceSpare_.lap());
}

std::optional<std::int64_t> CheckpointFile::commitSpare() {
    if (!spare_) return std::nullopt;
    spare_->commit();
    isWritten_ = true;
    return stepsOfSpare_;
}

void CheckpointFile::write(RunHistory& history) {
    spare_.reset();
    secondsBetweenSpares_ = 0;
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
