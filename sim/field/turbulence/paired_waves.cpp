#include "sim/field/turbulence/paired_waves.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "sim/base/half.hpp"

namespace gyro {
namespace {

/// A band with fewer modes left is quicker as ordinary ones.
constexpr std::size_t kFewestInTile = 256;

struct HashOfVector {
    std::size_t operator()(Vec3d k) const {
        return std::hash<double>()(k.x + std::numbers::phi * k.y + std::numbers::e * k.z);
    }
};

void addWeights(PairedWeights& weights, PairedBand::Pair pair, const Mode& mode, double scale) {
    const Vec3f cosine = vecCast<float>(mode.b * (std::cos(mode.phase) / scale));
    const Vec3f sine = vecCast<float>(mode.b * (std::sin(mode.phase) / scale));
    const auto sign = static_cast<float>(pair.sign);
    float* withCosineOfQ = weights.of[pair.p][2 * pair.q];
    float* withSineOfQ = weights.of[pair.p][2 * pair.q + 1];
    for (int axis = 0; axis < 3; ++axis) {
        withCosineOfQ[axis] += cosine[axis];
        withCosineOfQ[3 + axis] -= sine[axis];
        withSineOfQ[axis] -= sign * sine[axis];
        withSineOfQ[3 + axis] -= sign * cosine[axis];
    }
}

PairedTile tileOf(const PairedBand& band, const PairedWeights& weights) {
    PairedTile tile{.p = {}, .q = {}, .exponent = band.exponent, .isWeak = false, .unit = 0x1p-100F};
    const auto packed = [](Int3 k) { return PairedVector{vecCast<Turns>(k)}; };
    std::ranges::transform(band.p, tile.p, packed);
    std::ranges::transform(band.q, tile.q, packed);
    for (const auto& row : weights.of) {
        for (const auto& column : row) {
            for (const float weight : column)
                tile.unit = std::max(tile.unit, std::fabs(weight) / TensorScales::kLargestWeight);
        }
    }
    return tile;
}

/// The weakest bands go uncorrected, as far as the error of the whole sum allows. `shares` are those of the
/// energy.
void markWeakBands(std::span<PairedTile> tiles, std::span<const double> shares) {
    constexpr double kErrorOfHalves = 3e-4, kErrorAllowed = 2.6e-5;
    std::vector<std::size_t> order(tiles.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return shares[i]; });
    double shareLeft = square(kErrorAllowed / kErrorOfHalves);
    for (const std::size_t i : order) {
        shareLeft -= shares[i];
        tiles[i].isWeak = shareLeft >= 0;
    }
}

std::uint32_t byteOf(float value) {
    return static_cast<std::uint8_t>(std::clamp(std::lround(value), -127L, 127L));
}

}  // namespace

PairedWaves packPaired(std::span<const Mode> modes, std::span<const PairedBand> pairing) {
    std::unordered_map<Vec3d, std::size_t, HashOfVector> places(pairing.size() * PairedBand::kModes);
    for (std::size_t place = 0; place < pairing.size() * PairedBand::kModes; ++place)
        places.emplace(pairing[place / PairedBand::kModes].waveVectorOf(place % PairedBand::kModes), place);

    PairedWaves waves;
    const double rms = statisticsOf(modes).rms;
    waves.scale = rms > 0 ? rms : 1;
    std::vector<std::vector<std::pair<std::size_t, const Mode*>>> members(pairing.size());
    for (const Mode& mode : modes) {
        if (const auto found = places.find(mode.k); found != places.end()) {
            members[found->second / PairedBand::kModes].emplace_back(found->second % PairedBand::kModes,
                                                                     &mode);
        } else {
            waves.others.push_back(mode);
        }
    }
    std::vector<double> shares;
    for (std::size_t band = 0; band < pairing.size(); ++band) {
        if (members[band].size() < kFewestInTile) {
            for (const auto& [place, mode] : members[band]) waves.others.push_back(*mode);
            continue;
        }
        PairedWeights& weights = waves.weights.emplace_back();
        double& share = shares.emplace_back();
        for (const auto& [place, mode] : members[band]) {
            addWeights(weights, PairedBand::pairOf(place), *mode, waves.scale);
            share += square(length(mode->b) / waves.scale) / 2;
        }
        waves.tiles.push_back(tileOf(pairing[band], weights));
    }
    markWeakBands(waves.tiles, shares);
    return waves;
}

std::vector<std::uint32_t> tensorWordsOf(const PairedWaves& waves) {
    constexpr std::size_t kLanesOfTile = std::size_t{PairedTile::kP} / 4 * 3 * 2 * kWarp;
    std::vector<std::uint32_t> words(4 * kLanesOfTile * waves.tiles.size());
    for (std::size_t i = 0; i < words.size() / 4; ++i) {
        const std::size_t tile = i / kLanesOfTile;
        const std::size_t lane = i % kWarp;
        const std::size_t eightQ = i / kWarp % 2;
        const std::size_t axis = i / kWarp / 2 % 3;
        const std::size_t fourP = i % kLanesOfTile / kWarp / 6;
        const auto& row = waves.weights[tile].of[4 * fourP + lane / 8];
        for (std::size_t part = 0; part < 4; ++part) {
            const std::size_t q = 8 * eightQ + 4 * (part / 2) + lane % 4;
            const float weight = row[2 * q + part % 2][3 * (lane / 4 % 2) + axis] / waves.tiles[tile].unit;
            Half half{};
            store(half, weight);
            words[4 * i + part / 2] |= std::uint32_t{half.bits} << 16 * (part % 2);
            words[4 * i + 2] |= byteOf((weight - load(half)) * TensorScales::kOfWeightRests) << 8 * part;
            words[4 * i + 3] |= byteOf(weight * TensorScales::kOfWeights) << 8 * part;
        }
    }
    return words;
}

}  // namespace gyro
