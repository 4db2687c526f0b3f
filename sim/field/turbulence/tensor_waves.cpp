#include "sim/field/turbulence/tensor_waves.hpp"

#include <algorithm>
#include <map>

#include "sim/base/constants.hpp"
#include "sim/base/half.hpp"
#include "sim/field/turbulence/lattice.hpp"
#include "sim/field/turbulence/waves.hpp"

namespace gyro {
namespace {

constexpr int kOctavesPerTensorBand = 3;

/// The last digit holds at most 2^these turns of a band's waves. On the lattice, all of them then repeat
/// within its range.
constexpr int kFreeTurnBits = 3,
              kLatticeTurnBits = kLatticeBits + kOctavesPerTensorBand - 1 - kLatticeDigitBits;

/// The most that two signed bytes hold.
constexpr double kLargestAmplitude = 127 * 256 + 127;

/// The waves of its band have under 2^this turns a metre.
int bandExponentOf(const Mode& mode) {
    int octave = 0;
    std::frexp(largestOf(mode.k) / kTwoPi * (1 + 1e-12), &octave);
    return static_cast<int>(std::ceil(static_cast<double>(octave) / kOctavesPerTensorBand)) *
           kOctavesPerTensorBand;
}

std::uint32_t asHalf(double value) {
    Half half{};
    store(half, static_cast<float>(value));
    return half.bits;
}

/// A half and what it leaves over, which together keep 22 bits.
std::uint32_t asTwoHalves(double value) {
    const std::uint32_t high = asHalf(value);
    return asHalf(value - load(Half{static_cast<std::uint16_t>(high)})) << 16 | high;
}

/// The turns in a number of last digits, less whole ones.
double turnsIn(double turnsPerDigit, int bits) {
    const double turns = std::ldexp(turnsPerDigit, bits);
    return turns - std::rint(turns);
}

class TensorPacker {
public:
    explicit TensorPacker(TensorWaves& waves) : waves_(waves) {}

    /// The strongest comes first.
    void addTile(std::span<const Mode> modes, int exponent) {
        const double quantum = largestOf(modes.front().b) / kLargestAmplitude;
        TensorTile tile{
            groups_, 0, exponent, static_cast<float>(quantum / waves_.scale * 256 / kCosineUnit), {}};
        Vec3d offset;
        for (std::size_t first = 0; first < modes.size(); first += kWavesPerGroup, ++tile.groups) {
            const std::span<const Mode> some =
                modes.subspan(first, std::min<std::size_t>(kWavesPerGroup, modes.size() - first));
            std::vector<Mode> group(some.begin(), some.end());
            group.resize(kWavesPerGroup);
            addPhases(std::span(group).first(8), exponent);
            addPhases(std::span(group).last(8), exponent);
            offset += addAmplitudes(group, quantum);
        }
        for (int axis = 0; axis < 3; ++axis)
            tile.offset[axis] = static_cast<std::int32_t>(std::lround(offset[axis]));
        groups_ += tile.groups;
        waves_.tiles.push_back(tile);
    }

private:
    /// Lane 4 w + a holds the coefficients of wave w for axis a, where axis 3 is the wave's own phase.
    void addPhases(std::span<const Mode> eight, int exponent) {
        if (waves_.isOnLattice) {
            for (const Mode& mode : eight) addOnLattice(mode, exponent);
            return;
        }
        for (const int firstPair : {0, 4}) {
            for (const Mode& mode : eight) {
                for (int word = 0; word < 16; ++word)
                    waves_.words.push_back(freeCoefficient(mode, word / 4, firstPair + word % 4, exponent));
            }
        }
    }

    /// An axis has the columns: the rest's two halves, and the digit's.
    void addOnLattice(const Mode& mode, int exponent) {
        const LatticeVector k = asLatticeVector(mode.k).value_or(LatticeVector{});
        for (int axis = 0; axis < 3; ++axis) {
            const double turns = std::ldexp(k.n[axis], k.exponent - exponent);
            waves_.words.push_back(asHalf(turns) * 0x1'0001);
            waves_.words.push_back(asHalf(turnsIn(turns, 0)) * 0x1'0001);
        }
        waves_.words.insert(waves_.words.end(), {asTwoHalves(std::remainder(mode.phase, kTwoPi)), 0});
    }

    /// An axis has the pairs of columns: the rest's high half, its low half, and the six digits.
    static std::uint32_t freeCoefficient(const Mode& mode, int axis, int pair, int exponent) {
        if (axis == 3) return pair == 0 ? asTwoHalves(std::remainder(mode.phase, kTwoPi)) : 0;
        const double radians = std::ldexp(mode.k[axis], -exponent);
        if (pair < 2) return pair == 0 ? asTwoHalves(radians) : asHalf(radians);
        return asTwoHalves(kTwoPi * turnsIn(radians / kTwoPi, (pair - 2) * kFreeDigitBits));
    }

    /// Lane 4 c + p holds column c for waves 2p and 2p + 1 of each eight: a byte for the low and the high
    /// byte of each cosine. Column 2a takes the product of the high bytes along axis a, and 2a + 1 the two
    /// mixed ones. That of the low bytes is left out, but for its mean. Returns the group's share of the
    /// offset.
    Vec3d addAmplitudes(std::span<const Mode> group, double quantum) {
        std::array<Vec3<long>, kWavesPerGroup> wholes;
        std::ranges::transform(group, wholes.begin(), [quantum](const Mode& mode) {
            return Vec3<long>{std::lround(mode.b.x / quantum), std::lround(mode.b.y / quantum),
                              std::lround(mode.b.z / quantum)};
        });
        const auto wholeOf = [&](std::size_t wave, int axis) { return axis < 3 ? wholes[wave][axis] : 0; };
        const auto highOf = [](long whole) { return (whole + 128) >> 8; };
        const auto bytesOf = [&](std::size_t wave, int column) {
            const long whole = wholeOf(wave, column / 2);
            const auto high = static_cast<std::uint32_t>(highOf(whole)) & 0xFF;
            return column % 2 == 0 ? high << 8 : (static_cast<std::uint32_t>(whole) & 0xFF) << 8 | high;
        };
        for (std::size_t word = 0; word < std::size_t{2} * kWarp; ++word) {
            const std::size_t wave = word % 2 * 8 + word / 2 % 4 * 2;
            const auto column = static_cast<int>(word / 8);
            waves_.words.push_back(bytesOf(wave + 1, column) << 16 | bytesOf(wave, column));
        }
        Vec3d offset;
        for (std::size_t wave = 0; wave < group.size(); ++wave) {
            for (int axis = 0; axis < 3; ++axis) {
                const long whole = wholeOf(wave, axis);
                offset[axis] += (kCosineZero * static_cast<double>(whole) -
                                 127.5 * static_cast<double>(whole - 256 * highOf(whole))) /
                                256;
            }
        }
        return offset;
    }

    TensorWaves& waves_;
    int groups_ = 0;
};

}  // namespace

TensorWaves packForTensors(std::span<const Mode> modes) {
    TensorWaves waves;
    const double rms = statisticsOf(modes).rms;
    waves.scale = rms > 0 ? rms : 1;
    std::map<int, std::vector<Mode>> bands;
    for (const Mode& mode : modes) {
        if (!asLatticeVector(mode.k)) waves.isOnLattice = false;
        if (largestOf(mode.b) > 0) bands[bandExponentOf(mode)].push_back(mode);
    }

    // A tile's amplitudes share one unit, so it ends where they have fallen to half.
    TensorPacker packer(waves);
    const auto strengthOf = [](const Mode& mode) { return largestOf(mode.b); };
    for (auto& [exponent, band] : bands) {
        std::ranges::stable_sort(band, std::greater(), strengthOf);
        for (auto first = band.begin(); first != band.end();) {
            const auto last = first + std::min<std::ptrdiff_t>(kWavesPerTile, band.end() - first);
            const auto end = std::find_if(
                first, last, [&](const Mode& mode) { return 2 * strengthOf(mode) < strengthOf(*first); });
            packer.addTile({first, end}, exponent - (waves.isOnLattice ? kLatticeTurnBits : kFreeTurnBits));
            first = end;
        }
    }
    if (waves.tiles.empty()) waves.tiles.emplace_back();
    return waves;
}

}  // namespace gyro
