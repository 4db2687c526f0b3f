#pragma once

#include "sim/run/run_history.hpp"

namespace gyro {

/// A run of `simulate` that a script steps, edits and saves at will.
class ScriptedRun {
public:
    /// It is given the share of the call that is done, and tells whether to stop.
    using Watcher = std::function<bool(double done)>;

    /// `folder` is for its own use. A table that lies in `arrays` is copied into the results.
    ScriptedRun(std::shared_ptr<Device> device, const Scene& scene, std::filesystem::path folder,
                std::filesystem::path arrays);

    /// Without `count`, it runs to the end. It throws Interrupted if `watcher` stops it.
    void step(std::optional<std::int64_t> count, const Watcher& watcher);
    /// If it throws, the run is as it was.
    void edit(const Scene& scene);
    /// Writes what `simulate` writes, and returns its notes. The run can go on afterwards.
    Words save(const std::filesystem::path& out, bool force);
    std::string summary();

    Simulation& simulation() { return simulation_; }
    const std::shared_ptr<Device>& device() const { return device_; }

private:
    /// Diagnostics hold on to the parts of a simulation, and write only once. So after an edit or a save, new
    /// ones take over from what the old ones have left in a journal, as they would after a checkpoint.
    std::filesystem::path writeJournal() const;
    void renewHistory(SectionReader* journal);
    void addOwnWarnings(RunHistory& history) const;
    /// An output can refuse a scene only once its simulation exists, so this tries it on a second one.
    void checkOutputsOf(const Scene& scene) const;

    std::shared_ptr<Device> device_;
    Simulation simulation_;
    std::filesystem::path folder_, arrays_;
    std::unique_ptr<RunHistory> history_;
    bool wasEditedInFlight_ = false, hasLostRows_ = false;
};

}  // namespace gyro
