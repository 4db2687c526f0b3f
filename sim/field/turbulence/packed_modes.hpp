#pragma once

#include <variant>
#include <vector>

#include "sim/field/turbulence/turbulence_settings.hpp"
#include "sim/field/turbulence/waves.hpp"

namespace gyro {

/// Modes laid out for a kernel, in the fastest form that does not alter them.
struct PackedModes {
    std::variant<std::vector<LatticeWave>, std::vector<FreeWave>, std::vector<ExactWave>> waves;
    std::vector<Tile> tiles;
    double scale = 1;  ///< Tesla for each unit of amplitude, so that floats hold a field of any strength.

    std::size_t size() const;
    std::size_t bytesPerWave() const;
    const void* data() const;
};

PackedModes pack(std::span<const Mode> modes, Trigonometry trigonometry);

}  // namespace gyro
