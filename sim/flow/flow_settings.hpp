#pragma once

#include "sim/compute/launch_settings.hpp"
#include "sim/geometry/solid.hpp"
#include "sim/schema/keys.hpp"

namespace gyro {

enum class FlowCase : std::uint8_t { Cavity, TaylorGreen, Cylinder, Tunnel, OrszagTang, Hartmann, Box };
enum class Storage : std::uint8_t { Fp32, Fp16 };

/// In the flow's own units, except for the values that place it in the particles' world.
struct FlowSettings {
    bool enabled = false;
    FlowCase kind = FlowCase::Cavity;
    std::optional<Vec3d> cells;
    std::optional<double> reynolds, magneticReynolds, duration;
    double subgrid = 0;
    double hartmann = 10;
    Vec3d meanField, force;
    double wave = 0;
    std::optional<Words> boundaries;
    std::int64_t tracers = 0;
    std::optional<std::int64_t> frames;

    Storage storage = Storage::Fp32;
    Vec3d ghost{1, 1, 1};
    std::optional<double> courant;
    std::optional<Vec3d> threads, blocks;

    double length = 1;
    double speed = 1;
    double field = 1e-3;
    Vec3d origin;
    double timeScale = 1;
    bool operator==(const FlowSettings&) const = default;
};

struct ObstacleSettings {
    bool enabled = false;
    std::optional<Shape> shape;
    std::string file;
    std::optional<Vec3d> center;
    std::optional<double> size;
    Vec3d proportions{1, 1, 1};
    Vec3d rotation;
    bool operator==(const ObstacleSettings&) const = default;
};

/// All of a scene that a flow depends on.
struct FlowInputs {
    FlowSettings flow;
    ObstacleSettings obstacle;
    LaunchSettings launch;
    std::uint64_t seed = 0;
};

const Keys<FlowSettings>& flowKeys();
const Keys<ObstacleSettings>& obstacleKeys();

}  // namespace gyro
