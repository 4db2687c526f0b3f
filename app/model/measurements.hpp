#pragma once

#include <filesystem>

#include "sim/live/commands.hpp"

namespace gyro {

/// The benchmarks' rows that the window knows: those measured here, and a recording to set beside them.
class Measurements {
public:
    /// It starts with the built-in recording.
    explicit Measurements(const Device& device);

    /// Returns the number under which its reports will come.
    std::uint64_t begin(const BenchOrder& order);
    void abandon();
    void take(const BenchReport& report);

    const std::optional<BenchOrder>& running() const { return running_; }
    bool wasCompleted() const { return wasCompleted_; }

    std::span<const BenchRow> live() const { return live_; }
    std::span<const BenchRow> recorded() const { return recorded_; }

    /// The GPU of the recording, or else its processor.
    const std::string& recordedDevice() const { return recordedDevice_; }

    /// Reads the output of `bench --json`. If it throws, the last recording stays.
    void loadRecording(const std::filesystem::path& file);

    /// The live rows where the back end is a GPU, and otherwise the recorded ones.
    std::span<const BenchRow> ofGpu() const { return isOnGpu_ ? live() : recorded(); }
    std::string gpuLabel() const { return isOnGpu_ ? deviceName_ : recordedDevice_ + " (recorded)"; }

private:
    void setRecording(std::string_view json);

    bool isOnGpu_;
    std::string deviceName_, recordedDevice_;
    std::vector<BenchRow> live_, recorded_;
    std::optional<BenchOrder> running_;
    std::uint64_t number_ = 0;
    bool wasCompleted_ = false;
};

}  // namespace gyro
