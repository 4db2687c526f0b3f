#pragma once

#include <cstdint>
#include <filesystem>
#include <span>

namespace gyro {

/// Writes spectrum.csv and spectrum.msa, from the counts of all channels. Where the photons are too hard for
/// spectrum.msa to keep the finest channels, light.msa and xray.msa hold those.
void writeSpectra(const std::filesystem::path& folder, std::span<const std::uint64_t> counts,
                  std::uint64_t forcing);

}  // namespace gyro
