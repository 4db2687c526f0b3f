#pragma once

#include "sim/push/stepper.hpp"

namespace gyro {

/// The dtype of particles.npy and initial.npy.
inline constexpr std::string_view kParticleColumns =
    "[('id', '<i8'), ('x', '<f8'), ('y', '<f8'), ('z', '<f8'), ('ux', '<f8'), ('uy', '<f8'), ('uz', '<f8'), "
    "('status', '<i4'), ('life', '<u4'), ('source', '<i4'), ('t', '<f8')]";

/// Such rows for some of a source's particles on this rank, as they are now.
std::string presentRowsOf(const Stepper& stepper, const Particles& source, std::size_t first,
                          std::size_t count);

}  // namespace gyro
