#pragma once

#include <algorithm>

#include "sim/emission/record_reader.hpp"
#include "sim/io/npy.hpp"
#include "sim/run/run.hpp"
#include "tests/support/support.hpp"

namespace gyro {

/// A beam along x from the origin, and then `more`.
inline Scene beamWith(std::int64_t count, const std::string& energy, std::vector<std::string> more) {
    more.insert(more.begin(), {"particles.source=beam", "run.integrator=boris", "particles.energy=" + energy,
                               setting("particles.count", static_cast<double>(count))});
    return sceneWith(more);
}

inline constexpr double kMev = 1e6 * kElectronVolt;

/// A beam into a slab of `depth` metres, whose front is at half of that.
inline Scene slabOf(const std::string& material, double depth, std::int64_t count, double mev,
                    std::vector<std::string> more) {
    more.insert(more.begin(), {"region.0.material=" + material,
                               fmt::format("region.0.size=[{0},{1},{1}]", depth, 100 * depth),
                               fmt::format("region.0.center=[{},0,0]", depth), "run.steps=7",
                               setting("run.duration", 300 * depth / kLightSpeed)});
    return beamWith(count, fmt::format("{} MeV", mev), more);
}

/// All that a run leaves. The records are in the order of their primary and index.
struct Emitted {
    EmissionTotals totals;
    std::vector<Secondary> records;
    std::vector<ParticleRecord> particles;
    std::vector<std::uint64_t> map;
    std::vector<double> dose;         ///< Of the first map.
    std::vector<SpectrumBar> pulses;  ///< Of the first region that keeps them.
    std::vector<double> hits;         ///< By detector.

    bool operator==(const Emitted&) const = default;
};

enum class Keep : std::uint8_t { Totals, Records };

inline Emitted emit(Device& device, const Scene& scene, Keep keep = Keep::Totals, std::uint64_t origin = 0) {
    Simulation simulation(device, scene);
    emissionOf(simulation)->restartCountingFrom(origin);
    Emitted emitted;
    RecordReader reader(device);
    const auto append = [&](const std::vector<Secondary>& more) {
        emitted.records.insert(emitted.records.end(), more.begin(), more.end());
    };
    const SecondaryListener listener = watchSecondaries(simulation, [&](const RecordBatch& batch) {
        if (keep == Keep::Records) reader.read(batch, append);
    });
    for (std::int64_t step = 1; step <= simulation.scales().steps; ++step) simulation.takeStep(step);
    std::ranges::sort(emitted.records, {},
                      [](const Secondary& record) { return std::pair(record.primary, record.index); });
    emitted.totals = emissionTotalsOf(simulation);
    emitted.particles = particlesOf(simulation);
    emitted.map = emissionOf(simulation)->tallies().map();
    if (!scene.doses.empty()) emitted.dose = emissionOf(simulation)->tallies().doses().read(0);
    if (const PulseHeights& pulses = emissionOf(simulation)->pulseHeights(); !pulses.regions().empty())
        emitted.pulses = barsOfChannels(pulses.read(0));
    for (std::size_t i = 0; i < scene.detectors.size(); ++i)
        emitted.hits.push_back(simulation.find<Crossings>()->tallies().read(i).count);
    return emitted;
}

/// Succeeds within 4.5 standard deviations of a Poisson count.
inline testing::AssertionResult isPoissonAbout(std::uint64_t count, double mean) {
    if (std::fabs(static_cast<double>(count) - mean) <= 4.5 * std::sqrt(mean))
        return testing::AssertionSuccess();
    return testing::AssertionFailure() << count << " where " << mean << " were expected";
}

}  // namespace gyro
