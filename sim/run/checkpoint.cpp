#include "sim/run/checkpoint.hpp"

#include "sim/base/error.hpp"
#include "sim/scene/compare.hpp"
#include "sim/scene/parameter.hpp"
#include "sim/scene/scene_reader.hpp"
#include "sim/scene/scene_writer.hpp"

namespace gyro {
namespace {

/// The first setting in which the physics of `asked` differs from that of `saved`; empty if there is none.
std::string firstDeparture(const Scene& saved, Scene asked) {
    for (const Parameter& file : filesOf(asked)) {
        const Value theirs = file.get(saved);
        if (!isAbsent(theirs) &&
            isSameInput(std::get<std::string>(theirs), std::get<std::string>(file.get(asked))))
            file.set(asked, theirs);
    }
    const Words settings = settingsBetween(withMethodsAndViewOf(saved, asked), asked);
    return settings.empty() ? "" : settings.front();
}

}  // namespace

CheckpointWriter::CheckpointWriter(const std::filesystem::path& path, const SceneBundle& scene,
                                   Simulation& simulation, Communicator& ranks)
    : ArchiveWriter(path, ranks) {
    if (ranks.isRoot()) {
        scene.write(file(), std::filesystem::absolute(path).parent_path());
        file().add("device", simulation.device().name());
    }
    AutoTuning tuning = autoTuningOf(simulation);
    value("choices", tuning);
    simulation.serialize(*this);
}

Checkpoint::Checkpoint(std::filesystem::path path, Communicator& ranks)
    : path_(std::move(path)), archive_(path_) {
    if (ranks.isRoot()) archive_.verify();
    ranks.any(false);  // The others wait for that.
    scene_ = bundledScene(archive_, path_);
}

Scene Checkpoint::sceneAs(const std::string& fileOrPreset, const Words& settings) {
    Scene asked = fileOrPreset.empty() ? bundledScene(archive_, path_, settings)
                                       : loadScene(fileOrPreset, settings).scene;
    if (!fileOrPreset.empty() && !firstDeparture(scene_, asked).empty()) {
        Words all = bundledSettings(archive_);
        all.insert(all.end(), settings.begin(), settings.end());
        asked = atPlace("--resume: among the first run's settings",
                        [&] { return loadScene(fileOrPreset, all).scene; });
    }
    if (const std::string departure = firstDeparture(scene_, asked); !departure.empty()) {
        throw InputError(
            "--resume {}: it is a run of another scene, without {}. To go on with its own, name no scene and "
            "set no key.",
            path_.string(), departure);
    }
    return withMethodsAndViewOf(scene_, asked);
}

Scene Checkpoint::pinned(const Scene& scene, const std::string& deviceName) {
    std::vector<AutoTuning> tuning = archive_.list<AutoTuning>("choices");
    if (tuning.size() != 1 || tuning.front().placement > static_cast<std::int64_t>(Placement::PairedTensor))
        archive_.refuse("choices");
    const bool isSameLaunch = scene.launch == scene_.launch && archive_.text("device") == deviceName;
    if (!isSameLaunch) tuning.front().placement = 0;
    return tuning.front().appliedTo(scene);
}

void Checkpoint::restore(Simulation& simulation) {
    ArchiveReader reader(archive_, simulation.partition().index == 0);
    simulation.serialize(reader);
}

}  // namespace gyro
