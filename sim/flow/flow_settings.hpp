#pragma once

#include "sim/compute/launch_settings.hpp"
#include "sim/geometry/solid.hpp"
#include "sim/schema/keys.hpp"

namespace gyro {

enum class FlowCase : std::uint8_t { Cavity, TaylorGreen, Cylinder, Tunnel, OrszagTang, Hartmann, Box };
enum class Storage : std::uint8_t { Fp32, Fp16 };
enum class FlowUnits : std::uint8_t { Case, Si };
enum class ObstacleShape : std::uint8_t { Box, Sphere, Cylinder, Naca };

struct FlowProbe {
    Vec3d position;
    bool operator==(const FlowProbe&) const = default;
};

/// In the flow's own units, except for the values that place it in the particles' world.
struct FlowSettings {
    bool enabled = false;
    FlowCase kind = FlowCase::Cavity;
    std::optional<Vec3d> cells;
    std::optional<double> reynolds, viscosity, magneticReynolds, duration;
    double subgrid = 0;
    double hartmann = 10;
    Vec3d meanField, force;
    double wave = 0;
    std::optional<Words> boundaries;
    std::int64_t tracers = 0;
    std::optional<std::int64_t> frames;
    std::vector<FlowProbe> probes;
    FlowUnits units = FlowUnits::Case;
    double density = 1.204;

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
    std::optional<ObstacleShape> shape;
    std::string profile = "0012";
    std::string file;
    std::optional<Vec3d> center;
    std::optional<double> size;
    Vec3d proportions{1, 1, 1};
    Vec3d rotation;
    Vec3d velocity, spin;
    std::optional<double> referenceArea;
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
const Keys<FlowProbe>& flowProbeKeys();

}  // namespace gyro
