#pragma once

#include "sim/live/snapshot.hpp"

namespace gyro {

/// The particles with these ids, each with the field at its own place.
std::vector<Inspection> inspect(const Stepper& stepper, std::span<const std::int64_t> ids);

}  // namespace gyro
