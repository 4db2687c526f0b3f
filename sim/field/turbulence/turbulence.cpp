#include "sim/field/turbulence/turbulence.hpp"

#include <algorithm>

#include "sim/compute/random.hpp"
#include "sim/field/turbulence/lattice.hpp"
#include "sim/field/turbulence/pairing.hpp"

namespace gyro {
namespace {

/// The energy of a mode among others evenly spaced in log k, up to a factor:
/// ΔV / (1 + (kL)^g) after Giacalone & Jokipii (1999), where ΔV goes as k^d for wave vectors that fill
/// d dimensions and g = index + d - 1. It is written so that L = 0 gives the pure power law, k^(1 - index).
double energyOf(double k, double firstK, int dimensions, const TurbulenceSettings& settings) {
    const double powerLaw = std::pow(k / firstK, 1 - settings.index);
    if (settings.bendOver == 0) return powerLaw;
    return powerLaw / (1 + std::pow(k * settings.bendOver, -(settings.index + dimensions - 1)));
}

/// A mode of wavenumber `k` and unit amplitude.
Mode orient(Geometry geometry, double k, Vec3d axis, RandomStream& random) {
    Mode mode;
    mode.phase = random.angle();
    if (geometry == Geometry::TwoDimensional) {
        const Vec3d along = perpendicular(axis, random.angle());
        mode.k = along * k;
        mode.b = cross(axis, along);
    } else {
        const Vec3d along = geometry == Geometry::Slab ? axis : random.onSphere();
        mode.k = along * k;
        mode.b = perpendicular(along, random.angle());
    }
    return roundedTransverse(mode);
}

/// Appends `count` modes of one geometry, which hold `share` of the field's energy.
void appendModes(std::vector<Mode>& modes, std::int64_t count, double share, Geometry geometry,
                 const TurbulenceSettings& settings, std::uint64_t seed, Vec3d axis) {
    const int dimensions = geometry == Geometry::Slab ? 1 : (geometry == Geometry::TwoDimensional ? 2 : 3);
    const double firstK = kTwoPi / settings.longest;
    const std::size_t first = modes.size();
    std::vector<double> energies;
    double total = 0;
    for (std::int64_t i = 0; i < count; ++i) {
        const double along = count > 1 ? static_cast<double>(i) / static_cast<double>(count - 1) : 0;
        const double k = firstK * std::pow(settings.longest / settings.shortest, along);
        RandomStream random(seed, Purpose::Mode, modes.size());
        modes.push_back(orient(geometry, k, axis, random));
        total += energies.emplace_back(energyOf(k, firstK, dimensions, settings));
    }
    for (std::size_t i = 0; i < energies.size(); ++i) {
        const double part = total > 0 ? energies[i] / total : 1.0 / static_cast<double>(count);
        modes[first + i].b = modes[first + i].b * (settings.rms * std::sqrt(2 * share * part));
    }
}

/// As many as `settings` ask for, from the longest wave on. Some pairs fall outside the spectrum. If too few
/// are left, the shortest waves take a second mode each, which costs nothing to sum.
std::vector<Mode> pairedWaveVectors(std::span<const PairedBand> bands, const TurbulenceSettings& settings) {
    const auto count = static_cast<std::size_t>(settings.modes);
    std::vector<Mode> modes;
    for (std::size_t i = 0; i < PairedBand::kModes * bands.size() && modes.size() < count; ++i) {
        const Vec3d k = bands[i % bands.size()].waveVectorOf(i / bands.size());
        const double wavelength = kTwoPi / length(k);
        if (wavelength >= settings.shortest && wavelength <= settings.longest) modes.push_back({k, {}});
    }
    const auto sort = [&] {
        std::ranges::stable_sort(modes, {}, [](const Mode& mode) { return dot(mode.k, mode.k); });
    };
    sort();
    for (std::size_t i = 0, found = modes.size(); modes.size() < count; ++i)
        modes.push_back(modes[found - 1 - i % found]);
    sort();
    return modes;
}

/// They are not evenly spaced in log k, so each has the energy of its share of that. The share is the mean of
/// some neighbours', which keeps the amplitudes even.
std::vector<Mode> pairedModes(std::span<const PairedBand> bands, const TurbulenceSettings& settings,
                              std::uint64_t seed) {
    const auto count = static_cast<std::size_t>(settings.modes);
    const double firstK = kTwoPi / settings.longest;
    std::vector<Mode> modes = pairedWaveVectors(bands, settings);
    const auto borderBefore = [&](std::size_t i) {
        if (i == 0 || i == count) return std::log(i == 0 ? firstK : kTwoPi / settings.shortest);
        return std::log(length(modes[i - 1].k) * length(modes[i].k)) / 2;
    };
    constexpr std::size_t kNeighbours = 16;
    double total = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t first = i / kNeighbours * kNeighbours;
        const std::size_t end = std::min(first + kNeighbours, count);
        const double share =
            std::fabs(borderBefore(end) - borderBefore(first)) / static_cast<double>(end - first);
        const double middle = std::exp(borderBefore(first) + share * (static_cast<double>(i - first) + 0.5));
        const double energy = share * energyOf(middle, firstK, 3, settings);
        RandomStream random(seed, Purpose::Mode, i);
        modes[i].phase = random.angle();
        modes[i].b = perpendicular(unit(modes[i].k), random.angle()) * std::sqrt(energy);
        total += energy;
    }
    for (Mode& mode : modes) mode.b = mode.b * (total > 0 ? settings.rms * std::sqrt(2 / total) : 0);
    return modes;
}

}  // namespace

std::vector<Mode> drawModes(const TurbulenceSettings& settings, std::uint64_t seed, Vec3d axis) {
    if (const std::vector<PairedBand> bands = drawPairing(settings, seed); !bands.empty())
        return pairedModes(bands, settings, seed);
    std::vector<Mode> modes;
    modes.reserve(static_cast<std::size_t>(settings.modes));
    if (settings.geometry != Geometry::Composite) {
        appendModes(modes, settings.modes, 1, settings.geometry, settings, seed, axis);
        return modes;
    }
    const std::int64_t slabs = settings.modes / 2;
    const double slabShare = slabs > 0 ? settings.slabShare : 0;
    appendModes(modes, slabs, slabShare, Geometry::Slab, settings, seed, axis);
    appendModes(modes, settings.modes - slabs, 1 - slabShare, Geometry::TwoDimensional, settings, seed, axis);
    return modes;
}

}  // namespace gyro
