#pragma once

#include <cstddef>
#include <cstdint>

#include "sim/base/host_device.hpp"

namespace gyro {

/// The spectrum is a few bands of even channels. Each band's channels count from zero energy and are a whole
/// number of the last band's, so a finer band can be summed exactly into a coarser one.
struct Band {
    double width;            ///< Of a channel, in eV.
    std::size_t first, end;  ///< The channels that it covers.
    std::size_t offset;      ///< Of its channel 0 among all counters.
};

inline constexpr int kBands = 4;
inline constexpr std::size_t kLightChannels = 4000, kRayChannels = 200'000;
inline constexpr std::size_t kChannels = kLightChannels + (kBands - 1) * kRayChannels;

/// Light up to 20 eV, then up to 2 MeV, 200 MeV and 20 GeV.
GYRO_HOST_DEVICE Band bandAt(int band) {
    if (band == 0) return {0.005, 0, kLightChannels, 0};
    if (band == 1) return {10, 2, kRayChannels, kLightChannels};
    if (band == 2) return {1e3, 2000, kRayChannels, kLightChannels + kRayChannels};
    return {1e5, 2000, kRayChannels, kLightChannels + 2 * kRayChannels};
}

/// The last channel also takes all that lies above it.
GYRO_HOST_DEVICE std::size_t channelOf(double energyEv) {
    for (int index = 0; index < kBands; ++index) {
        const Band band = bandAt(index);
        const double place = energyEv * (1 / band.width);
        if (place < static_cast<double>(band.end)) {
            const auto channel = static_cast<std::size_t>(place);
            return band.offset + (channel > band.first ? channel : band.first);
        }
    }
    return kChannels - 1;
}

/// The histogram of secondaries per primary has a bin for each count up to 15, and then eight to an octave.
inline constexpr std::size_t kYieldBins = std::size_t{8} * 62;

GYRO_HOST_DEVICE std::size_t yieldBinOf(std::uint64_t count) {
    std::size_t octave = 0;
    for (; count >= 16; count /= 2) ++octave;
    return 8 * octave + count;
}

/// The least count in a bin.
inline std::uint64_t minYieldIn(std::size_t bin) {
    return bin < 16 ? bin : (8 + bin % 8) << (bin / 8 - 1);
}

}  // namespace gyro
