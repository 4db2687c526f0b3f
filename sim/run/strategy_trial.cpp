#include "sim/run/strategy_trial.hpp"

#include "sim/base/error.hpp"
#include "sim/base/stopwatch.hpp"
#include "sim/emission/emission.hpp"
#include "sim/scene/parameter.hpp"

namespace gyro {

std::string nameOf(Strategy strategy) {
    return emissionKeys().nameOf("strategy", strategy);
}

StrategyTrial tryStrategy(Device& device, Scene scene, Strategy strategy, std::optional<std::int64_t> steps) {
    constexpr double kEnoughSeconds = 0.15;
    constexpr double kMaxSeconds = 2;
    if (!scene.hasEmission()) throw InputError("the scene has no region, so there is nothing to compare.");
    scene.emission.strategy = strategy;
    Simulation simulation(device, scene);
    simulation.field().waitUntilReady();

    std::optional<Stopwatch> emitting;
    const SecondaryListener listener = watchSecondaries(simulation, [&](const RecordBatch& /*batch*/) {
        if (!emitting) emitting.emplace();
        device.throwIfInterrupted();
    });
    const auto isDone = [&, all = Stopwatch()] {
        if (steps) return simulation.stepsTaken() == *steps;
        return simulation.stepsTaken() == simulation.scales().steps || all.seconds() > kMaxSeconds ||
               (emitting && emitting->seconds() > kEnoughSeconds);
    };
    while (!isDone()) {
        simulation.takeStep(simulation.stepsTaken() + 1);
        device.throwIfInterrupted();
    }
    const EmissionTotals totals = emissionTotalsOf(simulation, 0);
    return {strategy, simulation.stepsTaken(), emissionOf(simulation)->cost(), totals.records,
            totals.checksum};
}

}  // namespace gyro
