#include "sim/run/journal.hpp"

namespace gyro {

RunHistory::RunHistory(Simulation& running, Communicator& sharing, const std::filesystem::path& folder,
                       std::vector<std::int64_t> ids, Checkpoint* resumed)
    : simulation(running), ranks(sharing) {
    // The window's checkpoints have no journal.
    SectionReader* archive =
        resumed != nullptr && resumed->archive().has("journal.diffusion") ? &resumed->archive() : nullptr;
    const Scene& scene = simulation.scene();
    if (scene.emission.records && !scene.regions.empty())
        records = std::make_unique<RecordFile>(simulation, folder / "secondaries.npy");
    if (simulation.flow() != nullptr && ranks.isRoot())
        flowLog = std::make_unique<FlowLog>(*simulation.flow(), scene.flow, folder, archive);
    if (resumed != nullptr && archive == nullptr) {
        warnings.emplace_back(simulation.stepsOfRunDone() >= simulation.scales().steps
                                  ? "the window had passed run.duration when it saved this checkpoint, so no "
                                    "step was left. The results are its state."
                                  : "this run began in the window. Its tables start at the checkpoint, and "
                                    "scene.toml does not repeat edits that were made in flight.");
    }
    if (archive != nullptr) {
        diffusion = archive->list<DiffusionRow>("journal.diffusion");
        followed = archive->list<std::int64_t>("journal.followed");
        for (const double seconds : archive->list<double>("journal.seconds")) earlierSeconds += seconds;
        if (ranks.isRoot()) orbits = archive->list<OrbitPoint>("journal.orbits");
        if (ranks.isRoot() && records)
            archive->stream("journal.records", [this](std::string_view bytes) { records->append(bytes); });
    }
    std::erase_if(ids, [this](std::int64_t id) { return std::ranges::count(followed, id) > 0; });
    recordOrbits(simulation, ids, orbits);
    followed.insert(followed.end(), ids.begin(), ids.end());
}

void RunHistory::record(double done) {
    recordOrbits(simulation, followed, orbits);
    if (flowLog) flowLog->record(done);
}

void RunHistory::save(CheckpointWriter& checkpoint) {
    static_assert(sizeof(DiffusionRow) == 72 && sizeof(OrbitPoint) == 72);
    const auto addOnce = [&]<typename T>(const std::string& name, const std::vector<T>& values) {
        checkpoint.addList(name, ranks.isRoot() ? values : std::vector<T>());
    };
    addOnce("journal.diffusion", diffusion);
    addOnce("journal.followed", followed);
    addOnce("journal.seconds", std::vector{wallSeconds()});
    checkpoint.addList("journal.orbits", orbits);
    if (records) checkpoint.add("journal.records", [this](const ByteSink& write) { records->replay(write); });
    if (flowLog) flowLog->save(checkpoint.archive());
}

}  // namespace gyro
