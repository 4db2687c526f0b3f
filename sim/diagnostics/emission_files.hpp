#pragma once

#include <filesystem>

#include "sim/emission/tallies.hpp"

namespace gyro {

/// Writes the spectra, lines.csv, yields.csv and emission_map.npy.
void writeEmission(const std::filesystem::path& folder, const EmissionTotals& totals, const Tallies& tallies);

}  // namespace gyro
