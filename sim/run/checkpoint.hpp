#pragma once

#include <filesystem>
#include <memory>

#include "sim/parallel/archives.hpp"
#include "sim/parallel/communicator.hpp"
#include "sim/run/auto_tuning.hpp"
#include "sim/run/scene_bundle.hpp"
#include "sim/run/simulation.hpp"

namespace gyro {

/// An archive that starts with a simulation's scene and its whole state. Diagnostics may add sections before
/// commit().
class CheckpointWriter final : public ArchiveWriter {
public:
    CheckpointWriter(const std::filesystem::path& path, const SceneBundle& scene, Simulation& simulation,
                     Communicator& ranks = Communicator::alone());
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
