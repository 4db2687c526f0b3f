#pragma once

#include "sim/live/picture.hpp"
#include "sim/scene/scene.hpp"

namespace gyro {

/// A thing as its handles see it. It can be resized along each axis on which its solid has a size.
struct ThingPlacement {
    Solid solid;
    bool moves = true, turns = true;
};

/// It follows from the thing's keys, so a new type has handles too. Empty for a thing that is nowhere in
/// particular.
std::optional<ThingPlacement> placementOf(const Scene& scene, const std::string& path,
                                          const Picture& picture);

/// Sets the thing's keys as a handle has moved its solid, in figures that read well.
void place(Scene& scene, const std::string& path, const Solid& before, const Solid& after);

}  // namespace gyro
