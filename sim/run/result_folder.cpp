#include "sim/run/result_folder.hpp"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <regex>

#include "sim/base/error.hpp"
#include "sim/diagnostics/diagnostic.hpp"
#include "sim/io/files.hpp"
#include "sim/run/scene_bundle.hpp"

namespace gyro {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSummary = "summary.json";
/// In the folder of finished results: the earlier files that are to go, one to a line.
constexpr const char* kRemovals = "removals";

/// All that is in `folder`, with the files of its snapshots in the place of their own folder.
std::set<std::string> namesIn(const fs::path& folder) {
    std::set<std::string> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder))
        names.insert(entry.path().filename().string());
    if (!fs::is_directory(folder / kSnapshotFolder)) return names;
    names.erase(kSnapshotFolder);
    for (const fs::directory_entry& entry : fs::directory_iterator(folder / kSnapshotFolder))
        names.insert((kSnapshotFolder / entry.path().filename()).string());
    return names;
}

std::set<std::string> namesMatching(const fs::path& folder, const Words& patterns) {
    const std::regex pattern(
        replaceAll(replaceAll(fmt::format("{}", fmt::join(patterns, "|")), ".", "[.]"), "#", "[0-9]+"));
    std::set<std::string> names = namesIn(folder);
    std::erase_if(names, [&](const std::string& name) { return !std::regex_match(name, pattern); });
    return names;
}

/// The first release kept no list of its files, but its summary and its scene tell what it wrote.
std::set<std::string> resultsOfFirstRelease(const fs::path& folder, const nlohmann::json& summary) {
    Words patterns{kSummary, "scene.toml", "particles.npy", "modes.csv", "diffusion.csv", "orbits.csv"};
    if (summary.contains("table")) patterns.emplace_back("baked_modes.csv");
    if (!summary.value("regions", nlohmann::json::array()).empty())
        patterns.insert(patterns.end(), {"spectrum.csv", "spectrum.msa", "light.msa", "xray.msa", "lines.csv",
                                         "yields.csv", "emission_map.npy", "secondaries.npy"});
    if (summary.contains("flow"))
        patterns.insert(patterns.end(),
                        {"flow.csv", "velocity.npy", "magnetic.npy", "tracers.npy", "flow.pvd"});
    std::set<std::string> names = namesMatching(folder, patterns);

    std::string mentions;
    for (const char* index : {"scene.toml", "flow.pvd"})
        mentions += names.contains(index) ? readFile(folder / index) : "";
    for (const std::string& name :
         namesMatching(folder, {"starts.csv", "rates-#.npy", "obstacle.stl", "obstacle.obj", "flow-#.vti"})) {
        if (mentions.find('"' + name + '"') != std::string::npos) names.insert(name);
    }
    return names;
}

bool isAnyOf(const fs::path& file, const std::vector<fs::path>& others) {
    std::error_code missing;
    return std::ranges::any_of(others,
                               [&](const fs::path& other) { return fs::equivalent(file, other, missing); });
}

}  // namespace

std::unique_ptr<platform::FolderLock> takeFolder(const fs::path& folder) {
    std::error_code problem;
    fs::create_directories(folder, problem);
    if (problem)
        throw InputError("--out {}: the folder cannot be made: {}.", folder.string(), problem.message());
    auto lock = std::make_unique<platform::FolderLock>(folder);
    if (lock->isHeldByAnother())
        throw InputError("--out {}: another run is writing there. Choose another folder.", folder.string());
    return lock;
}

ResultFolder::ResultFolder(fs::path folder)
    : folder_(std::move(folder)),
      staging_(stagingIn(folder_)),
      finished_(folder_ / ".gyrolume-finished"),
      lock_(takeFolder(folder_)) {
    wasInterrupted_ = fs::exists(finished_);
    if (wasInterrupted_) moveIntoPlace();
    std::error_code problem;
    fs::remove_all(staging_, problem);
    if (!fs::create_directory(staging_, problem))
        throw InputError("--out {}: cannot be written: {}.", folder_.string(), problem.message());
}

ResultFolder::~ResultFolder() {
    std::error_code ignored;
    fs::remove_all(staging_, ignored);
    if (!isMoving_) fs::remove_all(finished_, ignored);
}

std::set<std::string> ResultFolder::earlierResults() const {
    if (!fs::is_regular_file(folder_ / kSummary)) return {};
    const auto summary = nlohmann::json::parse(readFile(folder_ / kSummary), nullptr, false);
    if (!summary.is_object() || !summary.contains("backend") || !summary.contains("wall_seconds")) return {};
    if (!summary.contains("files")) return resultsOfFirstRelease(folder_, summary);
    std::set<std::string> names;
    for (const std::string& name : namesIn(folder_)) {
        if (fs::is_regular_file(folder_ / name) &&
            std::ranges::count(summary["files"], nlohmann::json(name)) > 0)
            names.insert(name);
    }
    return names;
}

bool ResultFolder::isLeftBy(const fs::path& checkpoint) const {
    return wasInterrupted_ || !fs::exists(folder_ / kSummary) ||
           fs::last_write_time(folder_ / kSummary) < fs::last_write_time(checkpoint);
}

void ResultFolder::admit(Intent intent) {
    intent_ = std::move(intent);
    const std::set<std::string> earlier = earlierResults();
    if (!earlier.empty() && !intent_.replacesResults)
        throw InputError(
            "--out {}: summary.json is already there. Choose another folder, or add --force to overwrite it.",
            folder_.string());
    if (fs::exists(staging_ / kSnapshotFolder) && fs::is_regular_file(folder_ / kSnapshotFolder))
        throw InputError("--out {}: it has a file called {}, and this run needs a folder of that name.",
                         folder_.string(), kSnapshotFolder);
    for (const std::string& name : namesMatching(folder_, intent_.files)) {
        if (isAnyOf(folder_ / name, intent_.tables))
            throw InputError("--out {}: this run reads {}, and would write over it. Choose another folder.",
                             folder_.string(), name);
        if (!earlier.contains(name)) {
            throw InputError(
                "--out {}: {} is already there, and is not a result of gyrolume's, so not even --force "
                "replaces it. Choose another folder.",
                folder_.string(), name);
        }
    }
}

Words ResultFolder::stagedFiles() const {
    std::set<std::string> names = namesIn(staging_);
    names.insert(kSummary);
    return {names.begin(), names.end()};
}

/// An earlier result has become the user's if this run reads it, or if it was changed after it was written.
bool ResultFolder::isUsersOwn(const std::string& name) const {
    return isAnyOf(folder_ / name, intent_.inputs) ||
           fs::last_write_time(folder_ / name) > fs::last_write_time(folder_ / kSummary);
}

std::string ResultFolder::keepCopyOf(const std::string& name) const {
    std::string copy = name + ".bak";
    for (int number = 2; fs::exists(folder_ / copy); ++number) copy = fmt::format("{}.{}.bak", name, number);
    fs::copy_file(folder_ / name, folder_ / copy);
    return fmt::format("the earlier {} is kept as {}.", name, copy);
}

Words ResultFolder::publish() {
    const std::set<std::string> earlier = earlierResults();
    Words notes;
    for (const std::string& name : stagedFiles()) {
        // One that is not an earlier result has appeared during the run.
        if (fs::exists(folder_ / name) && (!earlier.contains(name) || isUsersOwn(name)) &&
            !isSameInput(folder_ / name, staging_ / name))
            notes.push_back(keepCopyOf(name));
    }
    std::string removals;
    for (const std::string& name : earlier) {
        if (!fs::exists(staging_ / name) && !isUsersOwn(name)) removals += name + '\n';
    }
    writeFile(staging_ / kRemovals, removals);

    // From this rename on, the next run completes the move if this one is killed.
    fs::remove_all(finished_);
    fs::rename(staging_, finished_);
    isMoving_ = true;
    moveIntoPlace();
    isMoving_ = false;
    return notes;
}

void ResultFolder::moveIntoPlace() const {
    if (!fs::exists(finished_ / kSummary)) return;
    fs::remove(folder_ / kSummary);
    const std::string removals = readFile(finished_ / kRemovals);
    const std::set<std::string> present = namesIn(folder_);
    for (const std::string_view name : splitLines(removals)) {
        if (present.contains(std::string(name))) fs::remove(folder_ / name);
    }
    if (const fs::path snapshots = folder_ / kSnapshotFolder;
        removals.find('/') != std::string::npos && fs::is_directory(snapshots) && fs::is_empty(snapshots))
        fs::remove(snapshots);
    for (const std::string& name : namesIn(finished_)) {
        if (name == kSummary || name == kRemovals) continue;
        fs::create_directories((folder_ / name).parent_path());
        fs::rename(finished_ / name, folder_ / name);
    }
    fs::rename(finished_ / kSummary, folder_ / kSummary);
}

}  // namespace gyro
