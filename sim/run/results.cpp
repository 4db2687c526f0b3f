#include "sim/run/results.hpp"

#include <nlohmann/json.hpp>

#include <array>
#include <map>

#include "sim/base/error.hpp"
#include "sim/diagnostics/emission_files.hpp"
#include "sim/io/csv.hpp"
#include "sim/io/files.hpp"
#include "sim/io/npy.hpp"
#include "sim/scene/parameter.hpp"
#include "sim/scene/scene_writer.hpp"

namespace gyro {
namespace {

namespace fs = std::filesystem;

void writeParticles(const fs::path& file, const Simulation& simulation, Communicator& ranks) {
    constexpr std::string_view kColumns =
        "[('id', '<i8'), ('x', '<f8'), ('y', '<f8'), ('z', '<f8'), ('ux', '<f8'), ('uy', '<f8'), ('uz', "
        "'<f8'), "
        "('status', '<i4'), ('life', '<u4')]";
    static_assert(sizeof(ParticleRecord) == 64);
    constexpr std::size_t kBatch = 1 << 16;
    const Particles& particles = simulation.particles();
    const auto give = [&](const ByteSink& write) {
        for (std::size_t first = 0; first < particles.count(); first += kBatch)
            write(bytesOf(particles.read(first, std::min(kBatch, particles.count() - first))));
    };
    if (!ranks.isRoot()) return ranks.collect(give, {});
    OutputFile out(file);
    out.write(npyHeader(kColumns, {simulation.population().count}));
    ranks.collect(give, [&](std::string_view bytes) { out.write(bytes); });
    out.commit();
}

/// All ranks', for the root.
EmissionTotals pooledTotals(Simulation& simulation, Communicator& ranks) {
    if (simulation.emission() == nullptr) return {};
    simulation.emission()->exchangeCounts(
        [&](const std::string& /*name*/, std::vector<std::uint64_t>& counts) {
            counts = ranks.sum(std::move(counts));
        });
    EmissionTotals totals = simulation.emissionTotals();
    totals.yields = ranks.sum(std::move(totals.yields));
    return totals;
}

/// Nothing of an earlier run may stay beside new results, but for files that may be the new run's input.
void removeEarlierResults(const fs::path& folder) {
    for (const std::string_view name : resultFiles()) {
        const bool mayBeInput = name == "scene.toml" || name == "modes.csv" || name == "starts.csv" ||
                                name == "rates-0.npy" || name.starts_with("obstacle");
        if (!mayBeInput && fs::is_regular_file(folder / name)) fs::remove(folder / name);
    }
    for (int frame = 1; fs::remove(folder / fmt::format("flow-{:04}.vti", frame));) ++frame;
}

void writeDiffusion(const fs::path& file, std::span<const DiffusionRow> rows) {
    std::string text = "t,dxx,dyy,dzz,dxx_error,dyy_error,dzz_error\n";
    for (const DiffusionRow& row : rows) {
        text +=
            csvRow({row.time, row.value.x, row.value.y, row.value.z, row.error.x, row.error.y, row.error.z});
    }
    writeFile(file, text);
}

/// Inputs from files are copied beside the scene, so that the folder alone repeats the run. A table is too
/// large for that.
void writeScene(const fs::path& folder, Simulation& simulation) {
    Scene scene = simulation.resolvedScene();
    writeModes(folder / "modes.csv", simulation.field().modes()->used);
    if (const Table* table = simulation.field().table();
        table != nullptr && table->bake() != nullptr && !table->bake()->background)
        writeModes(folder / "baked_modes.csv", table->bake()->bakedModes());
    if (!scene.field.turbulence.file.empty()) {
        scene.field.turbulence.file = fs::absolute(folder / "modes.csv").string();
        scene.field.turbulence.edits.clear();
    }
    if (scene.particles.enabled && !scene.particles.file.empty()) {
        scene.particles.file = fs::absolute(folder / "starts.csv").string();
        writeStarts(scene.particles.file, simulation.population().listed);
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

nlohmann::ordered_json regionsSummary(const Scene& scene, const EmissionTotals& totals) {
    auto list = nlohmann::ordered_json::array();
    for (const RegionTotals& region : totals.regions) {
        auto byProcess = nlohmann::ordered_json::object();
        for (std::size_t i = 0; i < kProcesses; ++i)
            byProcess[nameOf(static_cast<Process>(i))] = region.byProcess[i];
        list.push_back({{"name", regionName(scene.regions, list.size())},
                        {"path_length", region.path},
                        {"deposited", region.deposited},
                        {"radiated", region.radiated},
                        {"secondaries", region.secondaries},
                        {"by_process", byProcess}});
    }
    return list;
}

nlohmann::ordered_json emissionSummary(Simulation& simulation, const EmissionTotals& totals) {
    nlohmann::ordered_json summary{{"secondaries", totals.secondaries()},
                                   {"checksum", fmt::format("{:016x}", totals.checksum)},
                                   {"records", totals.records},
                                   {"weight", totals.weight}};
    if (const Emission* emission = simulation.emission()) {
        const auto [low, high] = emission->matter().view().bounds;
        summary["map"] = {{"low", {low.x, low.y, low.z}}, {"high", {high.x, high.y, high.z}}};
    }
    return summary;
}

nlohmann::ordered_json flowSummary(Flow& flow) {
    const FlowSample& end = flow.observe();
    const FlowBox& box = flow.setup().box;
    const Obstacle* obstacle = flow.obstacle();
    nlohmann::ordered_json summary{{"solid_cells", obstacle != nullptr ? obstacle->solidCells : 0},
                                   {"steps", flow.steps()},
                                   {"time", end.time},
                                   {"cell_size", box.cellSize},
                                   {"low", {box.low.x, box.low.y, box.low.z}},
                                   {"mass_error", end.massExcess}};
    if (obstacle != nullptr) {
        summary["force"] = {end.force.x, end.force.y, end.force.z};
        summary["frontal_area"] = obstacle->frontalArea;
    }
    return summary;
}

nlohmann::ordered_json tableSummary(const TableReport& table) {
    const Int3 nodes = table.shape.nodes;
    nlohmann::ordered_json summary{{"cells", {nodes.x, nodes.y, nodes.z}}, {"bytes", table.bytes}};
    if (table.bands.empty())
        summary.update({{"rms", table.statistics.rms}, {"divergence", table.statistics.divergence}});
    if (table.filterError) summary["filter_error"] = *table.filterError;
    for (const BandReport& band : table.bands) {
        summary["bands"].push_back({{"shortest", band.shortest},
                                    {"longest", band.longest},
                                    {"modes", band.modes},
                                    {"spacing", band.spacing},
                                    {"power_kept", band.powerKept},
                                    {"error", band.error},
                                    {"divergence", band.divergence},
                                    {"shift", band.shift}});
    }
    return summary;
}

std::string summaryOf(Simulation& simulation, const Moments& moments, const EmissionTotals& totals,
                      double wallSeconds, const std::vector<std::string>& warnings) {
    const Scales& scales = simulation.scales();
    const bool isFlowAlone = simulation.scene().isFlowAlone();
    nlohmann::ordered_json summary{
        {"version", GYRO_VERSION},
        {"backend", nameOf(simulation.device().backend())},
        {"device", simulation.device().name()},
        {"steps", isFlowAlone ? simulation.flow()->steps() : simulation.stepsTaken()},
        {"time", isFlowAlone ? simulation.flow()->time() : simulation.time()},
        {"wall_seconds", wallSeconds},
        {"particles",
         {{"count", simulation.population().count},
          {"flying", static_cast<std::int64_t>(moments.flying())},
          {"energy_drift", moments.drift.mean()}}},
        {"scales",
         {{"field", scales.field},
          {"gyro_radius", scales.gyroRadius},
          {"gyro_period", scales.gyroPeriod},
          {"correlation_length", scales.correlationLength}}},
        {"emission", emissionSummary(simulation, totals)},
        {"regions", regionsSummary(simulation.scene(), totals)},
        {"warnings", warnings},
    };
    if (simulation.flow() != nullptr) summary["flow"] = flowSummary(*simulation.flow());
    if (const Table* table = simulation.field().table()) summary["table"] = tableSummary(*table->report());
    return summary.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

}  // namespace

void prepareFolder(const fs::path& folder, std::span<const std::string_view> files, bool force) {
    std::error_code problem;
    fs::create_directories(folder, problem);
    if (problem)
        throw InputError("--out {}: the folder cannot be made: {}.", folder.string(), problem.message());
    for (const std::string_view name : files) {
        if (!force && fs::exists(folder / name, problem)) {
            throw InputError(
                "--out {}: {} is already there. Choose another folder, or add --force to overwrite it.",
                folder.string(), name);
        }
    }
    const OutputFile trial(folder / files.front());
}

std::span<const std::string_view> resultFiles() {
    static constexpr auto kFiles = std::to_array<std::string_view>(
        {"summary.json", "scene.toml",    "particles.npy",   "modes.csv",    "diffusion.csv",
         "starts.csv",   "orbits.csv",    "secondaries.npy", "spectrum.csv", "spectrum.msa",
         "light.msa",    "xray.msa",      "lines.csv",       "yields.csv",   "emission_map.npy",
         "rates-0.npy",  "flow.csv",      "velocity.npy",    "magnetic.npy", "tracers.npy",
         "flow.pvd",     "flow-0000.vti", "obstacle.stl",    "obstacle.obj", "baked_modes.csv"});
    return kFiles;
}

RunSummary writeResults(const fs::path& folder, RunHistory& history) {
    Simulation& simulation = history.simulation;
    Communicator& ranks = history.ranks;
    const Moments moments = measureAll(simulation, ranks);
    const EmissionTotals totals = pooledTotals(simulation, ranks);
    std::vector<OrbitPoint> orbits = ranks.gather(history.orbits);
    std::vector<std::string> warnings = simulation.warnings(moments);
    warnings.insert(warnings.end(), history.warnings.begin(), history.warnings.end());
    const std::string summary = summaryOf(simulation, moments, totals, history.wallSeconds(), warnings);

    if (ranks.isRoot()) removeEarlierResults(folder);
    if (history.records) history.records->commit(ranks);
    writeParticles(folder / "particles.npy", simulation, ranks);
    if (!ranks.isRoot()) return {};
    if (history.flowLog) history.flowLog->commit();
    if (simulation.emission() != nullptr) writeEmission(folder, totals, simulation.emission()->tallies());
    writeDiffusion(folder / "diffusion.csv", history.diffusion);
    if (!orbits.empty()) writeOrbits(folder / "orbits.csv", std::move(orbits));
    writeScene(folder, simulation);
    writeFile(folder / "summary.json", summary);
    return {totals.secondaries(), warnings};
}

}  // namespace gyro
