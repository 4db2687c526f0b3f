#pragma once

#include <map>

#include "sim/live/simulation_thread.hpp"

namespace gyro {

/// The window's end of the simulation thread: it sends scenes and commands, and holds what has come back.
class Playback {
public:
    /// Throws if the first scene cannot start.
    Playback(Device& device, const Scene& first);

    /// Takes in the newest snapshot, and tells whether there was a new one.
    bool takeSnapshot();
    /// Takes in the followed orbits and any pause that the thread reports, and returns all of its reports.
    Reports takeReports();

    const Snapshot& snapshot() const { return *snapshot_; }
    Backend backend() const { return backend_; }
    const std::string& deviceName() const { return deviceName_; }
    /// A followed particle's path from when it was picked up to the snapshot.
    std::span<const OrbitPoint> orbitOf(std::int64_t id) const;

    /// With a restart, `resumed` is the state to start from.
    void submit(const Scene& scene, bool restart, std::shared_ptr<Checkpoint> resumed = nullptr);
    /// Submits only the view of `scene`.
    void submitView(const Scene& scene);
    /// Counts the scenes that were submitted.
    std::uint64_t revision() const { return revision_; }
    /// Whether the snapshot reflects every edit.
    bool isUpToDate() const { return snapshot_->run > 0 && snapshot_->revision == revision_; }
    /// Whether an edit has been waiting for a while.
    bool isBehind() const { return !isUpToDate() && sinceEdit_.seconds() > 0.5; }
    /// Empty unless a table is being read or baked.
    std::optional<Progress> progress() { return thread_.progress(); }
    void cancel() { thread_.cancel(); }

    bool isPaused() const { return paused_; }
    void setPaused(bool paused);
    void step();
    /// Pauses at a step of the timeline.
    void seek(std::int64_t step);
    /// Whether trails are kept as ghosts, for comparison.
    bool isKeeping() const { return isKeeping_; }
    void keep(bool keeps);
    /// Counts the times that something was kept.
    std::uint64_t keepings() const { return keepings_; }
    double speed() const { return speed_; }
    void setSpeed(double stepsPerSecond);
    /// Runs until the scene's own duration, and pauses there.
    void runToEnd();
    bool isRunningToEnd() const { return isRunningToEnd_; }
    void send(Command order) { thread_.send(std::move(order)); }
    /// Runs a benchmark in the simulation's place, or with no order, stops one.
    void measure(std::optional<BenchOrder> order, std::uint64_t number = 0) {
        thread_.measure(std::move(order), number);
    }

private:
    void takeOrbits(const std::vector<OrbitPoint>& points, bool areReplayed);

    Backend backend_;
    std::string deviceName_;
    SimulationThread thread_;
    Snapshot nothingYet_;
    const Snapshot* snapshot_ = &nothingYet_;
    std::uint64_t revision_ = 0;
    Stopwatch sinceEdit_;
    bool paused_ = false, isRunningToEnd_ = false, isKeeping_ = false;
    std::uint64_t keepings_ = 0;
    double speed_ = 0;
    std::vector<std::int64_t> followed_;
    std::map<std::int64_t, std::vector<OrbitPoint>> orbits_;
};

}  // namespace gyro
