#include "sim/field/turbulence/pairing.hpp"

#include <numbers>
#include <numeric>

#include "sim/base/text.hpp"
#include "sim/compute/random.hpp"
#include "sim/field/turbulence/lattice.hpp"

namespace gyro {
namespace {

/// On average. The q must be shorter than a band's shortest p, so in wider bands the modes would huddle
/// around the longer p.
constexpr double kWidestBand = 4;
/// The longest waves scatter fast particles, and need many directions. So the first band has at most about
/// this width in log k.
constexpr double kFirstWidth = 0.4;
/// The p keep this factor from the shortest wave, which leaves room for the q.
constexpr double kMargin = 1.15;
constexpr double kNarrowestSpectrum = 2;

std::size_t bandsOf(const TurbulenceSettings& settings) {
    return (static_cast<std::size_t>(settings.modes) + PairedBand::kModes - 1) / PairedBand::kModes;
}

double rangeOfP(const TurbulenceSettings& settings) {
    return settings.longest / settings.shortest / kMargin;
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
    const auto count = static_cast<double>(bands.size());
    const double range = std::log(rangeOfP(settings));
    const double evenness = std::min(1.0, kFirstWidth * count / range);
    const auto edgeBefore = [&](std::size_t band) {
        const double share = static_cast<double>(band) / count;
        return std::exp(range * std::lerp(square(share), share, evenness)) / settings.longest;
    };
    for (std::size_t i = 0; i < bands.size(); ++i) {
        const double room = 0.9 * (1 / settings.shortest - edgeBefore(i + 1));
        RandomStream random(seed, Purpose::Pairing, i);
        bands[i] = drawBand(edgeBefore(i), edgeBefore(i + 1), std::min(0.5 * edgeBefore(i), room), random);
    }
    return bands;
}

}  // namespace gyro
