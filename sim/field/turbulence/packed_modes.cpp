#include "sim/field/turbulence/packed_modes.hpp"

#include <algorithm>
#include <map>

#include "sim/base/constants.hpp"
#include "sim/field/turbulence/lattice.hpp"

namespace gyro {
namespace {

/// Octaves of wavenumber that share a period. More would mean fewer changes of period, but each costs a
/// bit of the 32 that a position has: with three, a phase is good to 1e-5 rad.
constexpr int kOctavesPerBand = 3;
static_assert(kLatticeBits + kOctavesPerBand <= 16, "ShortWave holds a component of k in 16 bits.");

void appendTiles(std::vector<Tile>& tiles, std::size_t first, std::size_t end, int exponent) {
    for (; first < end; first += kWavesPerTile) {
        tiles.push_back({static_cast<int>(first),
                         static_cast<int>(std::min<std::size_t>(kWavesPerTile, end - first)), exponent});
    }
}

/// Leaves `packed` alone and answers false if any mode is off the lattice.
bool packOnLattice(std::span<const Mode> modes, PackedModes& packed) {
    std::map<int, std::vector<LatticeWave>> bands;
    for (const Mode& mode : modes) {
        const std::optional<LatticeVector> vector = asLatticeVector(mode.k);
        if (!vector) return false;
        const int finer = (vector->exponent % kOctavesPerBand + kOctavesPerBand) % kOctavesPerBand;
        bands[vector->exponent - finer].push_back({vecCast<Turns>(vector->n * (1 << finer)),
                                                   fractionOf(mode.phase / kTwoPi, 0),
                                                   vecCast<float>(mode.b / packed.scale)});
    }
    auto& waves = packed.waves.emplace<std::vector<LatticeWave>>();
    for (const auto& [exponent, band] : bands) {
        appendTiles(packed.tiles, waves.size(), waves.size() + band.size(), exponent);
        waves.insert(waves.end(), band.begin(), band.end());
    }
    return true;
}

}  // namespace

std::size_t PackedModes::size() const {
    return std::visit([](const auto& list) { return list.size(); }, waves);
}

std::size_t PackedModes::bytesPerWave() const {
    return std::visit([](const auto& list) { return sizeof list[0]; }, waves);
}

const void* PackedModes::data() const {
    return std::visit([](const auto& list) -> const void* { return list.data(); }, waves);
}

PackedModes pack(std::span<const Mode> modes, Trigonometry trigonometry) {
    PackedModes packed;
    if (trigonometry == Trigonometry::Double) {
        auto& waves = packed.waves.emplace<std::vector<ExactWave>>();
        for (const Mode& mode : modes) waves.push_back({mode.k, mode.phase, mode.b});
    } else {
        const double rms = statisticsOf(modes).rms;
        packed.scale = rms > 0 ? rms : 1;
        if (packOnLattice(modes, packed)) return packed;
        auto& waves = packed.waves.emplace<std::vector<FreeWave>>();
        for (const Mode& mode : modes)
            waves.push_back({mode.k / kTwoPi, mode.phase / kTwoPi, vecCast<float>(mode.b / packed.scale)});
    }
    appendTiles(packed.tiles, 0, modes.size(), 0);
    return packed;
}

}  // namespace gyro
