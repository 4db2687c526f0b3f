#include "sim/field/turbulence/spectrum.hpp"

#include <algorithm>

#include "sim/base/constants.hpp"
#include "sim/field/turbulence/turbulence.hpp"

namespace gyro {

Curve energySpectrum(std::span<const Mode> modes, std::size_t bins) {
    const ModeStatistics statistics = statisticsOf(modes);
    if (statistics.longest == 0) return {};
    const double firstK = kTwoPi / statistics.longest;
    const double width =
        std::max(std::log(statistics.longest / statistics.shortest), 0.1) / static_cast<double>(bins);
    std::vector<double> energies(bins);
    for (const Mode& mode : modes) {
        const double k = length(mode.k);
        if (k > 0)
            energies[std::min(bins - 1,
                              static_cast<std::size_t>(std::max(0.0, std::log(k / firstK) / width)))] +=
                dot(mode.b, mode.b) / 2;
    }
    Curve curve;
    for (std::size_t bin = 0; bin < bins; ++bin) {
        if (energies[bin] == 0) continue;
        const double k = firstK * std::exp((static_cast<double>(bin) + 0.5) * width);
        curve.x.push_back(kTwoPi / k);
        curve.y.push_back(energies[bin] / (k * width));
    }
    return curve;
}

Curve anisotropyAgainstModes(TurbulenceSettings settings, std::uint64_t seed, Vec3d axis) {
    settings.rms = 1;
    Curve curve;
    for (settings.modes = 1; settings.modes <= 65'536; settings.modes *= 4) {
        const unsigned draws = settings.modes <= 4096 ? 12 : 3;
        double squares = 0;
        for (unsigned draw = 0; draw < draws; ++draw)
            squares += square(anisotropyOf(drawModes(settings, seed + draw, axis)));
        curve.x.push_back(static_cast<double>(settings.modes));
        curve.y.push_back(std::sqrt(squares / draws));
    }
    return curve;
}

}  // namespace gyro
