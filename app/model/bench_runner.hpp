#pragma once

#include "app/model/measurements.hpp"
#include "app/model/messages.hpp"
#include "app/model/playback.hpp"

namespace gyro {

/// Runs benchmarks on the simulation's thread, so that nothing else of ours disturbs them, and keeps their
/// rows.
class BenchRunner {
public:
    BenchRunner(Measurements measurements, Playback& playback, Messages& messages)
        : measurements_(std::move(measurements)), playback_(playback), messages_(messages) {}

    void measure(const BenchOrder& order) { playback_.measure(order, measurements_.begin(order)); }

    void stop() {
        measurements_.abandon();
        playback_.measure(std::nullopt);
    }

    void take(const BenchReport& report) {
        const bool wasRunning = measurements_.running().has_value();
        measurements_.take(report);
        if (wasRunning && !measurements_.running() && !report.problem.empty())
            messages_.complain(report.problem);
    }

    void loadRecording(const std::filesystem::path& file) {
        messages_.attempt([&] { measurements_.loadRecording(file); });
    }

    const Measurements& measurements() const { return measurements_; }

private:
    Measurements measurements_;
    Playback& playback_;
    Messages& messages_;
};

}  // namespace gyro
