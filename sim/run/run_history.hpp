#pragma once

#include "sim/base/stopwatch.hpp"
#include "sim/diagnostics/diagnostic.hpp"
#include "sim/run/checkpoint.hpp"

namespace gyro {

/// All that a run of `simulate` gathers on its way, besides the simulation's own state: its diagnostics and
/// its time.
class RunHistory {
public:
    /// It goes on from the history in `resumed`, which may be null.
    RunHistory(Simulation& simulation, Communicator& ranks, const std::filesystem::path& folder,
               OrbitChoice orbits, SectionReader* resumed);

    void addWarning(std::string warning) { warnings_.push_back(std::move(warning)); }
    void save(ArchiveWriter& checkpoint) const;

    Simulation& simulation() const { return simulation_; }
    Communicator& ranks() const { return ranks_; }
    std::vector<Diagnostic*> diagnostics() const;
    /// Its own and its diagnostics'.
    Words warnings() const;
    /// That its diagnostics may write. A # stands for any number.
    const Words& files() const { return files_; }
    double wallSeconds() const { return earlierSeconds_ + watch_.seconds(); }

private:
    Simulation& simulation_;
    Communicator& ranks_;
    std::vector<std::unique_ptr<Diagnostic>> diagnostics_;
    Words warnings_, files_;
    double earlierSeconds_ = 0;
    Stopwatch watch_;
};

}  // namespace gyro
