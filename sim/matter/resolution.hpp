#pragma once

#include <optional>
#include <span>

#include "sim/base/constants.hpp"
#include "sim/schema/keys.hpp"

namespace gyro {

/// The keys of anything that measures a spectrum.
struct Resolution {
    std::optional<double> resolution, resolutionAt;

    bool operator==(const Resolution&) const = default;
};

// clang-format off
/// `Settings` derives from Resolution. `measures` tells whether it has a spectrum.
template <typename Settings, typename Test>
void declareResolutionKeys(Keys<Settings>& keys, Test measures) {
    keys.add("resolution", "Resolution", &Settings::resolution).absentIs("perfect").in(Unit::Joule).within(1e-3 * kElectronVolt, 1e12 * kElectronVolt)
        .logSlider().onlyIf(measures).help("Blurs the spectrum by a Gaussian with this full width at half maximum. Default: it is not blurred.");
    keys.add("resolution_at", "Resolution at", &Settings::resolutionAt).absentIs("all energies").in(Unit::Joule).within(1e-3 * kElectronVolt, 1e12 * kElectronVolt)
        .logSlider().onlyIf([measures](const Settings& own) { return measures(own) && own.resolution.has_value(); })
        .help("The energy at which the resolution holds. The width then grows as the root of the energy. Default: one width at all energies.");
}
// clang-format on

/// The bins from the first that holds anything to the last.
struct Histogram {
    std::vector<double> edges, counts;  ///< There is one more edge than there are counts.
};

/// What was counted at one energy, in eV.
struct SpectrumBar {
    double energy = 0, count = 0;

    bool operator==(const SpectrumBar&) const = default;
};

/// `bars` rise in energy. The result has `bins` even bins from zero, as a multichannel analyser has.
Histogram asMeasured(std::span<const SpectrumBar> bars, const Resolution& settings, std::size_t bins = 4096);

}  // namespace gyro
