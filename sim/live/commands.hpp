#pragma once

#include <variant>

#include "sim/bench/benches.hpp"
#include "sim/diagnostics/orbits.hpp"
#include "sim/live/frame_rate.hpp"
#include "sim/live/instruments.hpp"
#include "sim/run/checkpoint.hpp"

// What the window may ask of the simulation thread, and what it hears back besides snapshots.

namespace gyro {

/// `scene`, shown as `other` is.
inline Scene withViewOf(Scene scene, const Scene& other) {
    scene.view = other.view;
    return scene;
}

namespace command {

struct Edit {
    Scene scene;
    std::uint64_t revision = 0;
    bool restart = false;
    std::shared_ptr<Checkpoint> resumed{};  ///< With a restart, the state to start from.
    bool isOfView = false;  ///< Only its view is meant. The timeline may have changed the rest meanwhile.
};

struct SaveCheckpoint {
    std::filesystem::path file;
    ViewSettings view;
};

struct Pause {
    bool paused = true;
};

/// One step, and then a pause.
struct Step {};

struct Reset {};

/// Pauses, and goes to a step of the timeline.
struct Seek {
    std::int64_t step = 0;
};

/// Leaves the present trails as ghosts and holds the framing and the colours, or ends that.
struct Keep {
    bool keeps = true;
};

/// Every snapshot then has the field at this point.
struct Probe {
    std::optional<Vec3d> point;
};

/// Runs until the scene's own duration, and pauses there.
struct RunToEnd {};

struct SetSpeed {
    double stepsPerSecond = kFramesPerSecond;  ///< Infinite for as fast as it can.
};

/// Follows the particle nearest to a line of sight, if one is within `tolerance` radians of it.
struct Pick {
    Vec3d eye, direction;
    double tolerance = 0;
};

struct Unfollow {
    std::int64_t id = 0;
};

/// Tries all six strategies on the present scene, one after the other.
struct Compare {};

/// Times each read path of the table, from now on.
struct TimePaths {};

/// Draws the fluid at a point of the world along, at a velocity in the flow's own unit.
struct Stir {
    Vec3d point, velocity;
};

}  // namespace command

using Command = std::variant<command::Edit, command::Pause, command::Step, command::Reset, command::RunToEnd,
                             command::SetSpeed, command::Pick, command::Unfollow, command::Compare,
                             command::TimePaths, command::Stir, command::Seek, command::Keep, command::Probe,
                             command::SaveCheckpoint, CpuOptions, SliceRequest>;

/// An edit that was not applied, or a failure that paused the run.
struct Refusal {
    std::string message;
    std::uint64_t revision = 0;
    Scene running;
    bool paused = false;
    bool isOfGpu = false;
};

/// A long task that an edit has started.
struct Progress {
    std::string task;
    double done = 0;
};

/// A row of a benchmark, or else its end.
struct BenchReport {
    std::uint64_t number = 0;
    std::optional<BenchRow> row;
    std::string problem;  ///< Why it ended early.
};

struct Reports {
    std::vector<BenchReport> bench;
    std::vector<Refusal> refusals;
    std::vector<std::string> news;
    std::vector<OrbitPoint> orbitPoints;     ///< A point replaces those of its orbit that are not earlier.
    std::vector<OrbitPoint> replayedPoints;  ///< These only add to an orbit that does not reach so far.
};

}  // namespace gyro
