#pragma once

#include <filesystem>
#include <memory>
#include <set>

#include "sim/base/platform.hpp"
#include "sim/base/text.hpp"

namespace gyro {

/// Makes `folder` and takes it for this process. Refuses one that another run holds.
std::unique_ptr<platform::FolderLock> takeFolder(const std::filesystem::path& folder);

/// The folder of one run of `simulate`. Results gather in a hidden folder inside it, and replace the earlier
/// ones only once they are whole. No file is replaced or removed unless an earlier summary.json names it.
class ResultFolder {
public:
    /// Takes the folder, and completes what a killed run left half moved. Only the root rank has one.
    explicit ResultFolder(std::filesystem::path folder);
    ResultFolder(const ResultFolder&) = delete;
    ResultFolder& operator=(const ResultFolder&) = delete;
    ~ResultFolder();

    /// Where a run writes its files.
    static std::filesystem::path stagingIn(const std::filesystem::path& folder) {
        return folder / ".gyrolume-unfinished";
    }

    struct Intent {
        Words files;  ///< That the run may write. A # stands for any number.
        std::vector<std::filesystem::path> inputs;
        std::vector<std::filesystem::path>
            tables;  ///< The inputs that the results point to, and do not copy.
        bool replacesResults = false;
    };
    /// Refuses a run that would cost a file of the user's, or earlier results that it may not replace.
    void admit(Intent intent);
    /// Whether any results here are those of the run that wrote `checkpoint`, or older.
    bool isLeftBy(const std::filesystem::path& checkpoint) const;

    /// The names of the staged files and summary.json, in order.
    Words stagedFiles() const;
    /// Moves the staged files into place, summary.json last. Returns a sentence for each earlier file of
    /// which it kept a copy.
    Words publish();

private:
    std::set<std::string> earlierResults() const;
    bool isUsersOwn(const std::string& name) const;
    std::string keepCopyOf(const std::string& name) const;
    void moveIntoPlace() const;

    std::filesystem::path folder_, staging_, finished_;
    std::unique_ptr<platform::FolderLock> lock_;
    Intent intent_;
    bool wasInterrupted_ = false, isMoving_ = false;
};

}  // namespace gyro
