#include "sim/field/turbulence/pairing.hpp"

#include <numbers>
#include <numeric>

#include "sim/base/text.hpp"
#include "sim/compute/random.hpp"
#include "sim/field/turbulence/lattice.hpp"

namespace gyro {
namespace {

/// The q must be shorter than a band's shortest p. In a wider band, its modes would huddle around the longer
/// p.
constexpr double kWidestBand = 4;
/// The p keep this factor from each end of the spectrum, which leaves room for the q.
constexpr double kMargin = 1.15;
constexpr double kNarrowestSpectrum = 2;

std::size_t bandsOf(const TurbulenceSettings& settings) {
    return (static_cast<std::size_t>(settings.modes) + PairedBand::kModes - 1) / PairedBand::kModes;
}

double rangeOfP(const TurbulenceSettings& settings) {
    return settings.longest / settings.shortest / square(kMargin);
}

/// The p lie between `low` and `high`, and the q within `reach`, all in turns a metre.
PairedBand drawBand(double low, double high, double reach, RandomStream& random) {
    PairedBand band;
    std::frexp(1.01 * (high + reach), &band.exponent);
    band.exponent -= kLatticeBits;
    const auto rounded = [&](Vec3d turns) {
        Int3 whole;
        for (int a = 0; a < 3; ++a)
            whole[a] = static_cast<int>(std::lround(std::ldexp(turns[a], -band.exponent)));
        return whole;
    };
    // The directions follow an even spiral over half of a sphere, as k and -k give the same wave. The lengths
    // are even in log k, and shuffled.
    std::array<double, PairedBand::kP> ranks{};
    std::iota(ranks.begin(), ranks.end(), 0);
    for (std::size_t i = ranks.size(); i > 1; --i)
        std::swap(
            ranks[i - 1],
            ranks[std::min(i - 1, static_cast<std::size_t>(random.uniform() * static_cast<double>(i)))]);
    const Vec3d pole = random.onSphere();
    const double start = random.angle();
    for (std::size_t i = 0; i < band.p.size(); ++i) {
        const auto turn = static_cast<double>(i);
        const double height = (turn + 0.5) / PairedBand::kP;
        const Vec3d around = perpendicular(pole, start + kTwoPi * turn / std::numbers::phi);
        band.p[i] = rounded((pole * height + around * std::sqrt(1 - square(height))) * low *
                            std::pow(high / low, (ranks[i] + 0.5) / PairedBand::kP));
    }
    for (Int3& q : band.q) q = rounded(random.inBall() * reach);
    return band;
}

}  // namespace

Vec3d PairedBand::waveVectorOf(std::size_t mode) const {
    const Pair pair = pairOf(mode);
    return vecCast<double>(p[pair.p] + q[pair.q] * pair.sign) * std::ldexp(kTwoPi, exponent);
}

std::string whyNotPaired(const TurbulenceSettings& settings) {
    if (settings.sampling != Sampling::Paired || !settings.file.empty() || settings.modes == 0) return "";
    if (settings.geometry != Geometry::Isotropic) return "only isotropic modes can be paired";
    if (settings.longest < kNarrowestSpectrum * settings.shortest)
        return fmt::format("paired modes need wavelengths that span a factor of {}", kNarrowestSpectrum);
    const auto needed = std::int64_t{PairedBand::kModes} *
                        std::llround(std::ceil(std::log(rangeOfP(settings)) / std::log(kWidestBand)));
    return settings.modes >= needed
               ? ""
               : fmt::format("pairing needs {} for this range of wavelengths", formatCount(needed, "mode"));
}

std::vector<PairedBand> drawPairing(const TurbulenceSettings& settings, std::uint64_t seed) {
    if (settings.sampling != Sampling::Paired || !settings.file.empty() || !whyNotPaired(settings).empty())
        return {};
    std::vector<PairedBand> bands(bandsOf(settings));
    const double width = std::pow(rangeOfP(settings), 1 / static_cast<double>(bands.size()));
    for (std::size_t i = 0; i < bands.size(); ++i) {
        const double low = kMargin / settings.longest * std::pow(width, static_cast<double>(i));
        // The factor leaves room for the rounding.
        const double room = 0.94 * std::min(low - 1 / settings.longest, 1 / settings.shortest - low * width);
        RandomStream random(seed, Purpose::Pairing, i);
        bands[i] = drawBand(low, low * width, std::min(0.4 * low, room), random);
    }
    return bands;
}

}  // namespace gyro
