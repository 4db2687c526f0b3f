#pragma once

#include <fmt/format.h>

#include <cstdio>
#include <span>

#include "app/cli/options.hpp"
#include "sim/base/stopwatch.hpp"
#include "sim/run/simulation.hpp"

// What the commands say on standard error.

namespace gyro {

/// Writes a message, and carries on if that fails: a full or closed log must not end a run.
template <typename... Args>
void say(std::FILE* stream, fmt::format_string<Args...> format, Args&&... args) {
    std::fputs(fmt::format(format, std::forward<Args>(args)...).c_str(), stream);
}

void warn(std::span<const std::string> warnings);

/// Those of `all` that only a finished run could give.
void warnAfterRun(const Simulation& simulation, std::span<const std::string> all);

/// Loads the scene that the command line names, and prints its warnings.
Scene sceneOf(const Options& options);

/// The device that the command line names. It shows the progress of reading or baking a table.
std::unique_ptr<Device> deviceOf(const Options& options);

/// Says what baking cost, if the field is baked.
void describeBake(const Field& field);

/// On a terminal, a bar with the time left. Elsewhere, one line if the run will be long.
class ProgressBar {
public:
    explicit ProgressBar(std::string_view task = "");
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar() { clear(); }

    /// `done` runs from 0 to 1.
    void update(double done);

    /// Takes the bar off the screen until the next update.
    void clear();

private:
    std::string task_;
    bool onTerminal_, shown_ = false;
    Stopwatch total_, sinceShown_;
};

/// "8 s", "3 min 20 s", "2 h 5 min".
std::string formatDuration(double seconds);

}  // namespace gyro
