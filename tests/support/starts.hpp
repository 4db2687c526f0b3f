#pragma once

#include "sim/particles/population.hpp"

namespace gyro {

inline void writeStarts(const std::filesystem::path& file, std::span<const Start> starts) {
    Population electrons;
    electrons.listed.assign(starts.begin(), starts.end());
    writeStarts(file, electrons);
}

}  // namespace gyro
