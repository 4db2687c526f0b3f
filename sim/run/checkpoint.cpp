#include "sim/run/checkpoint.hpp"

#include "sim/base/error.hpp"
#include "sim/scene/compare.hpp"
#include "sim/scene/parameter.hpp"
#include "sim/scene/scene_reader.hpp"
#include "sim/scene/scene_writer.hpp"

namespace gyro {
namespace {

/// Most counters are zero, so only the others are stored.
struct StoredCount {
    std::uint64_t index, count;
};

/// Calls `visit(first, bytes)` for runs of whole items.
void inPieces(std::size_t count, std::size_t bytesEach, const Archive::Mover& visit) {
    const std::size_t max = std::max<std::size_t>(1, kPieceBytes / bytesEach);
    std::string piece;
    for (std::size_t first = 0; first < count; first += max) {
        piece.resize(std::min(max, count - first) * bytesEach);
        visit(first, piece);
    }
}

class Restorer final : public Archive {
public:
    Restorer(SectionReader& archive, const Simulation& simulation)
        : archive_(archive),
          ids_(simulation.population().ids),
          total_(simulation.population().count),
          isRoot_(simulation.partition().index == 0) {}

    bool isRestoring() const override { return true; }

    void items(const std::string& name, Scope scope, std::size_t count, std::size_t bytesEach,
               const Mover& move) override {
        const bool isShared = scope == Scope::PerParticle;
        if (archive_.sizeOf(name) != (isShared ? total_ : count) * bytesEach) archive_.refuse(name);
        inPieces(count, bytesEach, [&](std::size_t first, std::span<char> piece) {
            archive_.read(name, ((isShared ? ids_.first : 0) + first) * bytesEach, piece);
            move(first, piece);
        });
    }

    void counts(const std::string& name, std::vector<std::uint64_t>& values) override {
        std::ranges::fill(values, 0);
        if (!isRoot_) return;
        for (const auto [index, count] : archive_.list<StoredCount>(name)) {
            if (index >= values.size()) archive_.refuse(name);
            values[index] = count;
        }
    }

private:
    SectionReader& archive_;
    IdRange ids_;
    std::size_t total_;
    bool isRoot_;
};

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
    : ranks_(ranks) {
    if (ranks.isRoot()) {
        archive_ = std::make_unique<SectionWriter>(path);
        scene.write(*archive_, std::filesystem::absolute(path).parent_path());
        archive_->add("device", simulation.device().name());
    }
    AutoTuning choices = simulation.choices();
    value("choices", choices);
    simulation.serialize(*this);
}

void CheckpointWriter::add(const std::string& name, const std::function<void(const ByteSink&)>& give) {
    if (archive_) archive_->begin(name);
    ranks_.collect(give, [this](std::string_view bytes) {
        if (archive_) archive_->write(bytes);
    });
}

void CheckpointWriter::items(const std::string& name, Scope scope, std::size_t count, std::size_t bytesEach,
                             const Mover& move) {
    add(name, [&](const ByteSink& write) {
        if (scope == Scope::Whole && !ranks_.isRoot()) return;
        inPieces(count, bytesEach, [&](std::size_t first, std::span<char> piece) {
            move(first, piece);
            write({piece.data(), piece.size()});
        });
    });
}

void CheckpointWriter::counts(const std::string& name, std::vector<std::uint64_t>& values) {
    values = ranks_.sum(std::move(values));
    std::vector<StoredCount> stored;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (values[i] != 0) stored.push_back({i, values[i]});
    }
    addList(name, stored);
}

void CheckpointWriter::commit() {
    if (archive_) archive_->commit();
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
    std::vector<AutoTuning> choices = archive_.list<AutoTuning>("choices");
    if (choices.size() != 1 || choices.front().placement > static_cast<std::int64_t>(Placement::Tensor))
        archive_.refuse("choices");
    const bool isSameLaunch = scene.launch == scene_.launch && archive_.text("device") == deviceName;
    if (!isSameLaunch) choices.front().placement = 0;
    return choices.front().appliedTo(scene);
}

void Checkpoint::restore(Simulation& simulation) {
    Restorer restorer(archive_, simulation);
    simulation.serialize(restorer);
}

}  // namespace gyro
