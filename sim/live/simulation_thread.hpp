#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "sim/base/triple_buffer.hpp"
#include "sim/live/live_run.hpp"

namespace gyro {

/// Runs a scene on its own thread: commands go in between steps, and snapshots come out. No call here waits
/// for a step. The thread never touches OpenGL, and has the device to itself until it is destroyed.
class SimulationThread {
public:
    /// Throws if the scene cannot start.
    SimulationThread(Device& device, const Scene& scene);
    SimulationThread(const SimulationThread&) = delete;
    SimulationThread& operator=(const SimulationThread&) = delete;
    ~SimulationThread();

    /// Of several edits in a row, only the last is applied.
    void send(Command order);

    /// The newest snapshot, or null if none has come since the last call. It stays valid until another is
    /// returned.
    const Snapshot* takeSnapshot() { return snapshots_.take(); }

    Reports takeReports();

    /// Runs a benchmark in the simulation's place. Its reports carry `number`. An edit ends it early, and so
    /// does the next call, whose order may be empty.
    void measure(std::optional<BenchOrder> order, std::uint64_t number = 0);

    /// Empty unless a table is being read or baked.
    std::optional<Progress> progress();

    /// Gives that up. Its edit is refused, and the scene runs on as it was.
    void cancel() { cancelled_ = true; }

private:
    void loop(const std::stop_token& stop);
    void runBenchIfDue(const std::stop_token& stop);
    void execute(const Command& order, const std::stop_token& stop);
    void work(const std::vector<Command>& orders, const std::stop_token& stop);
    std::vector<Command> waitForCommands(const std::stop_token& stop);

    Device& device_;
    LiveRun run_;
    TripleBuffer<Snapshot> snapshots_;
    Stopwatch sinceSnapshot_;

    std::mutex mutex_;
    std::condition_variable_any arrived_;
    std::vector<Command> queue_;
    Reports reports_;
    std::optional<Progress> progress_;
    std::optional<BenchOrder> dueBench_;
    std::uint64_t benchNumber_ = 0;
    std::atomic<bool> cancelled_ = false, endsBench_ = false;
    std::atomic<bool> urgent_ = false;  ///< A command is waiting that makes the step in hand pointless.
    std::atomic<bool> isPauseDue_ = false;

    std::jthread thread_;
};

}  // namespace gyro
