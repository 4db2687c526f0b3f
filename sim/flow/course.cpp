#include "sim/flow/course.hpp"

#include <algorithm>

namespace gyro {
namespace {

Rotation turnedBy(const Rotation& rotation, Vec3d angle) {
    return angle == Vec3d{} ? rotation : rotation.then(unit(angle), length(angle));
}

/// The axis, times the angle, that turns `from` into `to`.
Vec3d angleBetween(const Rotation& from, const Rotation& to) {
    const Vec3d sine = (cross(from.x, to.x) + cross(from.y, to.y) + cross(from.z, to.z)) / 2;
    return unit(sine) *
           std::atan2(length(sine), (dot(from.x, to.x) + dot(from.y, to.y) + dot(from.z, to.z) - 1) / 2);
}

}  // namespace

Course::Course(const FlowSetup& setup, const Obstacle& obstacle, const ObstacleSettings& settings)
    : solid_(inCellsOf(setup.box, obstacle.solid)),
      velocity_(settings.velocity * setup.speed),
      spin_(settings.spin * setup.stepTime),
      speed_(setup.speed) {
    const Int3 cells = setup.box.cells;
    if (setup.start.hasInflow)
        stream_ = vecCast<double>(setup.faces.velocityOf(
            Side::Inflow, static_cast<float>(std::clamp(solid_.center.y / cells.y, 0.0, 1.0))));
    // Sound crosses the box several times meanwhile, unless it is so wide that it hardly rings.
    const double halfPassage = obstacle.size / 2 / setup.stepTime;
    state.startSteps = std::clamp(7.0 * std::max(cells.y, cells.z), 3 * halfPassage, 5 * halfPassage);
}

double Course::travelledUntil(double step) const {
    const double t = state.startSteps > 0 ? std::min(step / state.startSteps, 1.0) : 1;
    return state.startSteps * t * t * t * t * (2.5 + t * (t - 3)) + std::max(0.0, step - state.startSteps);
}

void Course::takeOverFrom(const Course& earlier, std::int64_t step) {
    const auto now = static_cast<double>(step);
    state.startSteps = earlier.state.startSteps;
    state.since = now;
    if (solid_.half != earlier.solid_.half || solid_.shape != earlier.solid_.shape) return;
    if (solid_ == earlier.solid_) {
        const double travelled = earlier.travelledUntil(now) - earlier.travelledUntil(earlier.state.since);
        state.shift = earlier.state.shift + earlier.velocity_ * travelled;
        state.turn = turnedBy(earlier.state.turn, earlier.spin_ * travelled);
    }
    const Solid from = earlier.poseAt(now);
    const Solid to = poseAt(now);
    const Vec3d lag = from.center - to.center;
    const Vec3d lagTurn = solid_.shape == Shape::Sphere ? Vec3d{} : angleBetween(to.rotation, from.rotation);
    const double path = length(lag) + length(lagTurn) * length(solid_.half);
    if (path < 1e-9) return;
    state.lag = lag;
    state.lagTurn = lagTurn;
    state.lagSteps = std::max(path / std::min(speed_, 0.06), 0.5 * solid_.half.x / speed_);
}

Solid Course::poseAt(double step) const {
    const double travelled = travelledUntil(step) - travelledUntil(state.since);
    const double behind = state.lagSteps > 0 ? std::max(0.0, 1 - (step - state.since) / state.lagSteps) : 0;
    Solid pose = solid_;
    pose.center += state.shift + velocity_ * travelled + state.lag * behind;
    const bool isRound = solid_.shape == Shape::Sphere ||
                         (solid_.shape == Shape::Cylinder && length(cross(spin_, solid_.rotation.z)) < 1e-15);
    const Rotation& own = solid_.rotation;
    if (!isRound)
        pose.rotation =
            turnedBy({state.turn.toWorld(own.x), state.turn.toWorld(own.y), state.turn.toWorld(own.z)},
                     spin_ * travelled);
    pose.rotation = turnedBy(pose.rotation, state.lagTurn * behind);
    return pose;
}

ObstacleMotion Course::motionAt(double step, bool ofSurface) const {
    const double t = state.startSteps > 0 ? std::min(step / state.startSteps, 1.0) : 1;
    const double begun = t * t * t * (10 + t * (6 * t - 15));
    const double catchingUp = step - state.since < state.lagSteps ? 1 / state.lagSteps : 0;
    return {
        poseAt(step).center,
        vecCast<float>(velocity_ * begun - state.lag * catchingUp + stream_ * (ofSurface ? 1 - begun : 0)),
        vecCast<float>(spin_ * begun - state.lagTurn * catchingUp)};
}

double Course::outlineSpeed(bool withLag) const {
    const bool turns = poseAt(state.startSteps + state.since + state.lagSteps + 1).rotation !=
                       poseAt(state.startSteps + state.since + state.lagSteps + 2).rotation;
    return length(velocity_) + (turns ? length(spin_) * length(solid_.half) : 0) +
           (withLag ? (length(state.lag) + length(state.lagTurn) * length(solid_.half)) / state.lagSteps : 0);
}

double Course::placingStepOf(std::int64_t step) const {
    const double elapsed = static_cast<double>(step) - state.since;
    const bool lags = elapsed < state.lagSteps;
    const double speed = outlineSpeed(lags);
    if (speed == 0) return state.since + state.lagSteps;
    const double period = std::max(1.0, std::floor(0.125 / speed));
    return state.since + (std::floor(elapsed / period) + 0.5) * period;
}

int Course::stepsInAverage() const {
    const double speed = outlineSpeed(false);
    return speed > 0 ? static_cast<int>(std::clamp(std::round(1 / speed), 2.0, 64.0)) : 2;
}

}  // namespace gyro
