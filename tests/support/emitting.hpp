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

/// All that a run leaves. The records are in the order of their primary and index.
struct Emitted {
    EmissionTotals totals;
    std::vector<Secondary> records;
    std::vector<ParticleRecord> particles;
    std::vector<std::uint64_t> map;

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
    return emitted;
}

/// Succeeds within 4.5 standard deviations of a Poisson count.
inline testing::AssertionResult isPoissonAbout(std::uint64_t count, double mean) {
    if (std::fabs(static_cast<double>(count) - mean) <= 4.5 * std::sqrt(mean))
        return testing::AssertionSuccess();
    return testing::AssertionFailure() << count << " where " << mean << " were expected";
}

}  // namespace gyro
