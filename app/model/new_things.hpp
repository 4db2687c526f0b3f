#pragma once

#include <functional>

#include "sim/live/snapshot.hpp"

namespace gyro {

/// What a new thing has to suit.
struct Surroundings {
    Vec3d center;
    double radius = 1;  ///< Of the view.
    Vec3d magnetic;     ///< The smooth B at the first source.
    double tesla = 0;   ///< The rms of all of B there.
    double step = 1;

    static Surroundings of(const Snapshot& snapshot);
};

/// An entry of the Add menu.
struct NewThing {
    std::string group, label, help;
    /// Returns the new thing's path.
    std::function<std::string(Scene&, const Surroundings&)> add;
};

/// One for every kind of thing, and for every type of field part.
std::span<const NewThing> newThings();

}  // namespace gyro
