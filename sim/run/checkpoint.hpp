#pragma once

#include <filesystem>
#include <memory>

#include "sim/parallel/communicator.hpp"
#include "sim/run/scene_bundle.hpp"
#include "sim/run/simulation.hpp"

namespace gyro {

/// Writes a simulation's whole state. The whole team takes part, and the file does not tell how large it was.
class CheckpointWriter final : private State {
public:
    CheckpointWriter(const std::filesystem::path& path, const SceneBundle& scene, Simulation& simulation,
                     Team& team = Team::alone());

    /// A further section, of what every member's `give` writes.
    void add(const std::string& name, const std::function<void(const ByteSink&)>& give);

    template <typename T>
    void addList(const std::string& name, const std::vector<T>& values) {
        add(name, [&](const ByteSink& write) { write(bytesOf(values)); });
    }

    /// The first member's, for sections of its own.
    ArchiveWriter& archive() { return *archive_; }

    void commit();

private:
    bool isRestoring() const override { return false; }
    void items(const std::string& name, Scope scope, std::size_t count, std::size_t bytesEach,
               const Mover& move) override;
    void counts(const std::string& name, std::vector<std::uint64_t>& values) override;

    Team& team_;
    std::unique_ptr<ArchiveWriter> archive_;
};

class Checkpoint {
public:
    /// Refuses a file that is not whole.
    explicit Checkpoint(std::filesystem::path path, Team& team = Team::alone());

    const std::filesystem::path& path() const { return path_; }
    const Scene& scene() const { return scene_; }

    /// The scene to go on with, for a command line that names a scene (or "") and settings too. They may
    /// change how the work is done, and are refused if they change what is simulated. The first run's
    /// settings still hold.
    Scene sceneAs(const std::string& fileOrPreset, const Words& settings);

    /// `scene` with what the first run chose for itself, as far as that bears on this device.
    Scene pinned(const Scene& scene, const std::string& deviceName);

    /// Gives a new simulation of that scene the saved state.
    void restore(Simulation& simulation);

    ArchiveReader& archive() { return archive_; }

private:
    std::filesystem::path path_;
    ArchiveReader archive_;
    Scene scene_;
};

}  // namespace gyro
