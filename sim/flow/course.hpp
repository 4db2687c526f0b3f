#pragma once

#include "sim/flow/obstacle.hpp"

namespace gyro {

/// Where an obstacle is at each step, and how it moves, in lattice units.
///
/// A sudden start would ring with sound. So its own motion sets in smoothly, and in a stream its surface
/// first lets the fluid through and then closes.
class Course {
public:
    /// What the scene does not say. Its bytes are a part of the checkpoint format.
    struct State {
        double startSteps = 0;
        double since = 0;  ///< The step of the last edit.
        Vec3d shift;       ///< How far it had been towed by then.
        Rotation turn;
        Vec3d lag, lagTurn;  ///< From the pose that the edit asked for to the one that it had.
        double lagSteps = 0;
    };

    Course() = default;
    Course(const FlowSetup& setup, const Obstacle& obstacle, const ObstacleSettings& settings);

    /// Goes on from where `earlier` is at `step`. If the scene has moved the obstacle, it glides there, and
    /// takes the fluid along.
    void takeOverFrom(const Course& earlier, std::int64_t step);

    Solid poseAt(double step) const;
    /// Of the body. With `ofSurface`, the fluid that it still lets through is added.
    ObstacleMotion motionAt(double step, bool ofSurface) const;
    /// The step whose pose the cells have during `step`. They follow the pose in moves of an eighth of a
    /// cell.
    double placingStepOf(std::int64_t step) const;
    /// Over how many steps the forces are averaged. The cells that it covers and uncovers make them rough.
    int stepsInAverage() const;

    State state;

private:
    /// Cells a step by which its outline moves, in all or by the scene's own motion.
    double outlineSpeed(bool withLag) const;
    double travelledUntil(double step) const;

    Solid solid_;
    Vec3d velocity_, spin_, stream_;
    double speed_ = 0;  ///< U.
};

}  // namespace gyro
