#pragma once

#include <string_view>

#include "sim/geometry/mesh.hpp"

namespace gyro {

/// Whether it is four digits that describe a wing.
bool isNacaProfile(std::string_view digits);

/// A wing of NACA's four-digit series (Report 460), with a closed trailing edge. Its chord runs along x, and
/// its `span`, in chords, along z.
Mesh nacaWing(std::string_view digits, double span);

}  // namespace gyro
