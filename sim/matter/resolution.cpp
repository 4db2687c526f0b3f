#include "sim/matter/resolution.hpp"

#include <algorithm>
#include <cmath>

namespace gyro {

Histogram asMeasured(std::span<const SpectrumBar> bars, const Resolution& settings, std::size_t bins) {
    if (bars.empty()) return {};
    constexpr double kWidthOverDeviation = 2.354820045, kReach = 5;
    const auto deviationAt = [&](double energy) {
        return settings.resolution.value_or(0) / kElectronVolt / kWidthOverDeviation *
               (settings.resolutionAt ? std::sqrt(energy * kElectronVolt / *settings.resolutionAt) : 1);
    };
    const double width =
        1.02 * (bars.back().energy + kReach * deviationAt(bars.back().energy)) / static_cast<double>(bins);
    const auto binOf = [&](double energy) {
        return std::min(static_cast<std::size_t>(std::max(energy, 0.0) / width), bins - 1);
    };
    Histogram histogram{{}, std::vector<double>(bins)};
    for (std::size_t edge = 0; edge <= bins; ++edge)
        histogram.edges.push_back(width * static_cast<double>(edge));

    for (auto bar = bars.begin(); bar != bars.end();) {
        // Bars that lie far closer than the blur is wide are blurred as one.
        const double limit = bar->energy + deviationAt(bar->energy) / 8;
        double count = 0;
        double energy = 0;
        for (; bar != bars.end() && bar->energy <= limit; ++bar) {
            count += bar->count;
            energy += bar->count * bar->energy;
        }
        if (count == 0) continue;
        energy /= count;
        const double deviation = deviationAt(energy);
        const std::size_t last = binOf(energy + kReach * deviation);
        double below = 0;
        for (std::size_t bin = binOf(energy - kReach * deviation); bin <= last; ++bin) {
            const double upTo =
                bin < last
                    ? std::erfc((energy - histogram.edges[bin + 1]) / deviation / std::numbers::sqrt2) / 2
                    : 1;
            histogram.counts[bin] += count * (upTo - std::exchange(below, upTo));
        }
    }
    return histogram;
}

}  // namespace gyro
