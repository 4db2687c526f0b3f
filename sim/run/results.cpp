#include "sim/run/results.hpp"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <map>
#include <regex>

#include "sim/diagnostics/measurement.hpp"
#include "sim/flow/flow_action.hpp"
#include "sim/run/assemble.hpp"
#include "sim/scene/scene_writer.hpp"

namespace gyro {
namespace {

namespace fs = std::filesystem;

/// Files that a run writes and that may also be its input.
const Words& inputCopies() {
    static const Words names{"scene.toml",  "modes.csv",    "starts.csv",  "starts-#.csv",
                             "rates-#.npy", "obstacle.stl", "obstacle.obj"};
    return names;
}

/// The names in `folder` that match one of `patterns` followed by the regular expression `suffix`.
/// They are sorted, with the first pattern first.
Words namesMatching(const fs::path& folder, const Words& patterns, const std::string& suffix = "") {
    const std::string anyOf =
        replaceAll(replaceAll(fmt::format("{}", fmt::join(patterns, "|")), ".", "[.]"), "#", "[0-9]+");
    const std::regex pattern("(" + anyOf + ")" + suffix);
    Words names;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        if (std::regex_match(entry.path().filename().string(), pattern))
            names.push_back(entry.path().filename().string());
    }
    std::ranges::sort(names, {},
                      [&](const std::string& name) { return std::pair(name != patterns.front(), name); });
    return names;
}

/// Nothing of an earlier run may stay beside new results, except files that may be the new run's input.
void removeEarlierResults(const fs::path& folder) {
    const Words kept = namesMatching(folder, inputCopies());

    for (const std::string& name : namesMatching(folder, resultFiles())) {
        if (std::ranges::count(kept, name) == 0 && fs::is_regular_file(folder / name))
            fs::remove(folder / name);
    }
}

/// Inputs from files are copied beside the scene, so that the folder alone repeats the run. A table is too
/// large for that.
void writeScene(const fs::path& folder, const Simulation& simulation) {
    Scene scene = resolvedSceneOf(simulation);
    if (TurbulenceSettings& waves = scene.field.turbulence; !waves.file.empty()) {
        waves.file = fs::absolute(folder / "modes.csv").string();
        waves.edits.clear();
    }
    for (std::size_t i = 0; i < scene.sourceCount(); ++i) {
        std::string& file = scene.source(i).file;
        if (file.empty()) continue;
        file = fs::absolute(folder / (i == 0 ? "starts.csv" : fmt::format("starts-{}.csv", i))).string();
        writeStarts(file, simulation.sources()[i]->population().listed);
    }
    // All are read before any is written, as one may lie where another's copy goes.
    std::map<std::string, std::string> copies;
    std::map<std::string, std::string> contents;
    for (RegionSettings& region : scene.regions) {
        if (region.file.empty()) continue;
        const auto [copy, isNew] = copies.try_emplace(
            region.file, fs::absolute(folder / fmt::format("rates-{}.npy", copies.size())).string());
        if (isNew) contents[copy->second] = readFile(region.file);
        region.file = copy->second;
    }
    for (const auto& [file, bytes] : contents) writeFile(file, bytes);
    if (scene.flow.enabled && scene.obstacle.enabled && !scene.obstacle.file.empty()) {
        const fs::path copy =
            fs::absolute(folder / "obstacle").replace_extension(fs::path(scene.obstacle.file).extension());
        writeFile(copy, readFile(scene.obstacle.file));
        scene.obstacle.file = copy.string();
    }
    saveScene(scene, folder / "scene.toml");
}

nlohmann::ordered_json summaryHead(const RunHistory& history) {
    const Simulation& simulation = history.simulation();
    const Flow* flowAlone = simulation.scene().isFlowAlone() ? flowOf(simulation) : nullptr;
    return {{"version", GYRO_VERSION},
            {"backend", nameOf(simulation.device().backend())},
            {"device", simulation.device().name()},
            {"steps", flowAlone != nullptr ? flowAlone->steps() : simulation.stepsTaken()},
            {"time", flowAlone != nullptr ? flowAlone->time() : simulation.time()},
            {"wall_seconds", history.wallSeconds()}};
}

}  // namespace

Words resultFiles() {
    Words names = inputCopies();
    names.insert(names.begin(), "summary.json");
    for (const DiagnosticType& type : diagnosticTypes())
        names.insert(names.end(), type.files.begin(), type.files.end());
    return names;
}

void prepareFolder(const fs::path& folder, const Words& files, bool force) {
    std::error_code problem;
    fs::create_directories(folder, problem);
    if (problem)
        throw InputError("--out {}: the folder cannot be made: {}.", folder.string(), problem.message());
    if (const Words present = namesMatching(folder, files); !force && !present.empty()) {
        throw InputError(
            "--out {}: {} is already there. Choose another folder, or add --force to overwrite it.",
            folder.string(), present.front());
    }
    const OutputFile trial(folder / files.front());
}

void removeAbandonedResults(const fs::path& folder) {
    for (const fs::path part : namesMatching(folder, resultFiles(), "[.][0-9]+[.]part"))
        removeAbandonedParts(folder / part.stem().stem());
}

RunSummary writeResults(const fs::path& folder, const RunHistory& history) {
    Simulation& simulation = history.simulation();
    const std::vector<Moments> moments = MomentsMeter().measure(simulation, history.ranks());
    nlohmann::ordered_json summary = summaryHead(history);
    for (Diagnostic* diagnostic : history.diagnostics()) diagnostic->summarise(moments, summary);
    Words warnings = simulation.warnings(moments);
    warnings.insert(warnings.end(), history.warnings().begin(), history.warnings().end());
    summary["warnings"] = warnings;

    if (history.ranks().isRoot()) removeEarlierResults(folder);
    for (Diagnostic* diagnostic : history.diagnostics()) diagnostic->write();
    if (!history.ranks().isRoot()) return {};
    writeScene(folder, simulation);
    writeFile(folder / "summary.json",
              summary.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
    return {summary["emission"]["secondaries"], warnings};
}

}  // namespace gyro
