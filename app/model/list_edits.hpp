#pragma once

#include "sim/scene/scene_tables.hpp"

namespace gyro {

// What the window does to the items of any list. `path` is an item's, such as "region.3".

/// The item's own name, or else its type or noun with its number, such as "dipole 2".
std::string itemName(const TableRef& item);

/// If another item of its list has its name, adds a number to it.
void makeNameUnique(Scene& scene, const std::string& path);

/// Moves a new item to `center`, and gives its lengths and its magnetic field values that suit a view of
/// `radius` metres in a field of `tesla`.
void fitToView(Scene& scene, const std::string& path, Vec3d center, double radius, double tesla);

/// `value` to so many significant digits of the unit that it is shown in.
double tidied(double value, Unit unit, int digits);

}  // namespace gyro
