#include "sim/run/results.hpp"

#include <nlohmann/json.hpp>

#include <map>

#include "sim/diagnostics/flow_tables.hpp"
#include "sim/diagnostics/measurement.hpp"
#include "sim/flow/flow_action.hpp"
#include "sim/run/assemble.hpp"
#include "sim/scene/parameter.hpp"
#include "sim/scene/scene_writer.hpp"

namespace gyro {
namespace {

namespace fs = std::filesystem;

/// The scene with all that was left to the program filled in, and with the files of `withCopies`.
Scene sceneToSave(const Simulation& simulation, const Scene& withCopies) {
    Scene scene = resolvedSceneOf(simulation);
    for (const Parameter& file : filesOf(withCopies)) file.set(scene, file.get(withCopies));
    if (!scene.field.turbulence.file.empty())
        scene.field.turbulence.edits.clear();  // modes.csv has them applied.
    return scene;
}

nlohmann::ordered_json summaryHead(const RunHistory& history) {
    const Simulation& simulation = history.simulation();
    const Flow* flowAlone = simulation.scene().isFlowAlone() ? flowOf(simulation) : nullptr;
    return {{"version", GYRO_VERSION},
            {"backend", nameOf(simulation.device().backend())},
            {"device", simulation.device().name()},
            {"steps", flowAlone != nullptr ? flowAlone->steps() : simulation.stepsTaken()},
            {"time", resultTimeOf(simulation)},
            {"wall_seconds", history.wallSeconds()}};
}

}  // namespace

Scene stageInputs(const fs::path& folder, const Simulation& simulation) {
    const fs::path staging = ResultFolder::stagingIn(folder);
    const auto placeOf = [&](const std::string& name) { return fs::absolute(folder / name).string(); };
    Scene scene = simulation.scene();
    if (!scene.field.turbulence.file.empty()) scene.field.turbulence.file = placeOf("modes.csv");
    for (std::size_t i = 0; i < scene.sourceCount(); ++i) {
        if (scene.source(i).file.empty()) continue;
        const std::string name = i == 0 ? "starts.csv" : fmt::format("starts-{}.csv", i);
        writeStarts(staging / name, simulation.sources()[i]->population());
        scene.source(i).file = placeOf(name);
    }
    std::map<std::string, std::map<std::string, std::string>>
        copies;  // By their stem, and by their original.
    const auto copyAs = [&](const std::string& stem, std::string& file, const std::string& extension) {
        if (file.empty()) return;
        const auto [copy, isNew] =
            copies[stem].try_emplace(file, fmt::format("{}-{}{}", stem, copies[stem].size(), extension));
        if (isNew) writeFile(staging / copy->second, readFile(file));
        file = placeOf(copy->second);
    };
    for (RegionSettings& region : scene.regions) {
        copyAs("rates", region.file, ".npy");
        if (region.hasMesh()) copyAs("mesh", region.mesh, fs::path(region.mesh).extension().string());
    }
    for (FieldPart& part : scene.field.parts) {
        if (auto* wire = std::get_if<WirePart::Settings>(&part.settings))
            copyAs("wire", wire->file, fs::path(wire->file).extension().string());
    }
    if (scene.flow.enabled && scene.obstacle.enabled && !scene.obstacle.file.empty()) {
        const std::string name = "obstacle" + fs::path(scene.obstacle.file).extension().string();
        writeFile(staging / name, readFile(scene.obstacle.file));
        scene.obstacle.file = placeOf(name);
    }
    return scene;
}

ResultFolder::Intent intentOf(const RunHistory& history, const std::string& sceneFile) {
    Scene scene = history.simulation().scene();
    ResultFolder::Intent intent{history.files(), {sceneFile}, {}};
    intent.files.emplace_back("scene.toml");
    for (const Parameter& file : filesOf(scene))
        intent.inputs.emplace_back(std::get<std::string>(file.get(scene)));
    for (const TableSettings* table : scene.field.tables()) intent.tables.emplace_back(table->file);
    return intent;
}

double resultTimeOf(const Simulation& simulation) {
    const Flow* flow = flowOf(simulation);
    return simulation.scene().isFlowAlone() ? flow->time() * ResultUnits::of(*flow).time : simulation.time();
}

nlohmann::ordered_json summaryOf(const RunHistory& history) {
    Simulation& simulation = history.simulation();
    const std::vector<Moments> moments = MomentsMeter().measure(simulation, history.ranks());
    nlohmann::ordered_json summary = summaryHead(history);
    for (Diagnostic* diagnostic : history.diagnostics()) diagnostic->summarise(moments, summary);
    Words warnings = pooledWarnings(simulation.warnings(moments), history.ranks());
    std::ranges::move(history.warnings(), std::back_inserter(warnings));
    summary["warnings"] = warnings;
    return summary;
}

RunSummary writeResults(const fs::path& folder, ResultFolder* results, const RunHistory& history,
                        const Scene& withCopies) {
    nlohmann::ordered_json summary = summaryOf(history);
    for (Diagnostic* diagnostic : history.diagnostics()) diagnostic->write();
    if (results == nullptr) return {};
    const fs::path staging = ResultFolder::stagingIn(folder);
    writeFile(staging / "scene.toml", toToml(sceneToSave(history.simulation(), withCopies),
                                             fs::absolute(folder / "scene.toml").parent_path()));
    summary["files"] = results->stagedFiles();
    writeFile(staging / "summary.json",
              summary.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
    return {summary["emission"]["secondaries"], summary["warnings"].get<Words>(), results->publish()};
}

}  // namespace gyro
