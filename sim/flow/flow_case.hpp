#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sim/flow/flow_settings.hpp"
#include "sim/flow/start.hpp"

namespace gyro {

/// A flow's keys with its case's own values wherever they are absent. Only `courant` may stay absent.
FlowSettings filledIn(const FlowSettings& flow);
/// The same for the obstacle, which is enabled if the case has one.
ObstacleSettings filledIn(const ObstacleSettings& given, const FlowSettings& flow);

/// The box of a flow, in units of L, and its place in the particles' world.
struct FlowBox {
    Int3 cells;
    double cellSize = 1;
    Vec3d low;
    Vec3d origin;
    double metres = 1;

    static FlowBox of(const FlowSettings& flow, const ObstacleSettings& obstacle);

    bool isFlat() const { return cells.z == 1; }
    Vec3d size() const { return vecCast<double>(cells) * cellSize; }
    Vec3d toWorld(Vec3d point) const { return origin + point * metres; }
    Vec3d fromWorld(Vec3d point) const { return (point - origin) / metres; }
    Solid inWorld() const { return {toWorld(low + size() / 2), size() * (metres / 2), {}, Shape::Box}; }
    bool operator==(const FlowBox&) const = default;
};

/// The obstacle's shape in units of L. A mesh's is the box of `meshExtent`.
Solid solidOf(const FlowInputs& inputs, Vec3d meshExtent = {1, 1, 1});

/// All that the solver needs to know of a scene, but for the obstacle.
struct FlowSetup {
    FlowBox box;
    bool magnetic = false;
    double speed = 0;        ///< U, in cells a step.
    double stepTime = 0;     ///< In L/U.
    std::int64_t steps = 0;  ///< In the flow's duration.
    Fluid fluid;
    Faces faces;
    InitialFlow start;
    Launch3D launch;
    std::vector<std::string> warnings;

    /// `runningSpeed` is that of a flow which is to go on.
    static FlowSetup of(const FlowInputs& inputs, std::optional<double> runningSpeed = std::nullopt);

    Int3 periodic() const;
};

/// Halves a flow's grid until it has at most this many cells.
void coarsen(FlowSettings& flow, double maxCells);

/// Refuses keys that contradict each other.
void checkFlow(const FlowSettings& given, const Checker& checker);

}  // namespace gyro
