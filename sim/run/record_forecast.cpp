#include "sim/run/record_forecast.hpp"

#include "sim/base/stopwatch.hpp"
#include "sim/emission/emission.hpp"
#include "sim/run/assemble.hpp"

namespace gyro {

RecordForecast forecastRecords(Simulation& simulation) {
    constexpr double kTrialSeconds = 1;
    constexpr std::uint64_t kEnoughRecords = 1'000'000;
    struct TooMany : std::exception {};

    Scene scene = resolvedSceneOf(simulation);
    scene.field.turbulence.placement = Placement::Auto;
    scene.emission.strategy = Strategy::Balanced;
    scene.emission.buffer = 1 << 16;
    scene.emission.mapCells = 1;
    // All sources shrink by one factor, so that each keeps its share of the records.
    const double affordable = simulation.device().backend() == Backend::Cuda ? 1 << 16 : 1 << 12;
    const double factor =
        std::min(1.0, affordable / std::max(1.0, static_cast<double>(simulation.particleCount())));
    for (std::size_t i = 0; i < scene.sourceCount(); ++i)
        scene.source(i).count = std::llround(std::ceil(factor * static_cast<double>(scene.source(i).count)));

    for (double thinning = 1;; thinning *= 256, scene.emission.thinning *= 256) {
        Simulation trial(simulation.device(), scene);
        std::uint64_t records = 0;
        const SecondaryListener listener = watchSecondaries(trial, [&](const RecordBatch& batch) {
            records += batch.count;
            if (records > kEnoughRecords && scene.emission.thinning < 1'000'000'000) throw TooMany();
        });
        try {
            const std::int64_t steps = trial.scales().steps;
            for (const Stopwatch watch; trial.stepsTaken() < steps && watch.seconds() < kTrialSeconds;) {
                trial.takeStep(trial.stepsTaken() + 1);
            }
            const double share = static_cast<double>(trial.stepsTaken()) / static_cast<double>(steps);
            const double more = static_cast<double>(simulation.particleCount()) /
                                std::max(1.0, static_cast<double>(trial.particleCount()));
            return {static_cast<double>(records) * thinning * more / share, share};
        } catch (const TooMany&) {
            continue;
        }
    }
}

}  // namespace gyro
