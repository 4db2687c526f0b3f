#pragma once

#include <filesystem>
#include <memory>

#include "sim/parallel/communicator.hpp"
#include "sim/run/scene_bundle.hpp"
#include "sim/run/simulation.hpp"

namespace gyro {

/// Writes a simulation's whole state. All ranks take part, and the file does not tell how large it was.
class CheckpointWriter final : private Archive {
public:
    CheckpointWriter(const std::filesystem::path& path, const SceneBundle& scene, Simulation& simulation,
                     Communicator& ranks = Communicator::alone());

    /// A further section, of what every rank's `give` writes.
    void add(const std::string& name, const std::function<void(const ByteSink&)>& give);

    template <typename T>
    void addList(const std::string& name, const std::vector<T>& values) {
        add(name, [&](const ByteSink& write) { write(bytesOf(values)); });
    }

    /// The root's, for sections of its own.
    SectionWriter& archive() { return *archive_; }

    void commit();

private:
    bool isRestoring() const override { return false; }
    void items(const std::string& name, Scope scope, std::size_t count, std::size_t bytesEach,
               const Mover& move) override;
    void counts(const std::string& name, std::vector<std::uint64_t>& values) override;

    Communicator& ranks_;
    std::unique_ptr<SectionWriter> archive_;
};

class Checkpoint {
public:
    /// Refuses a file that is not whole.
    explicit Checkpoint(std::filesystem::path path, Communicator& ranks = Communicator::alone());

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

    SectionReader& archive() { return archive_; }

private:
    std::filesystem::path path_;
    SectionReader archive_;
    Scene scene_;
};

}  // namespace gyro
