// What the window does to a flow.

#pragma once

#include "sim/geometry/solid.hpp"
#include "sim/scene/scene.hpp"

namespace gyro {

/// Takes on the flow of the case's preset, with no more cells than the scene's flow has. Its place in the
/// particles' world stays.
void switchCase(Scene& scene, FlowCase kind);

/// Adds a flow that fills a view of `radius` metres around `center`, and that moves at a pace which suits
/// particles whose step is `step` seconds.
void addFlow(Scene& scene, Vec3d center, double radius, double step);

/// Makes a mesh the obstacle of the scene's tunnel.
void putInTunnel(Scene& scene, const std::string& file);

/// Moves the obstacle as a handle has moved its shape in the world, from `before` to `after`.
void moveObstacle(Scene& scene, const Solid& before, const Solid& after);

}  // namespace gyro
