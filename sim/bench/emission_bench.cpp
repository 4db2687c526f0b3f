#include "sim/emission/emission.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "sim/base/text.hpp"
#include "sim/base/units.hpp"
#include "sim/bench/bandwidth.hpp"
#include "sim/bench/benches.hpp"
#include "sim/compute/kernel_facts.hpp"
#include "sim/run/run.hpp"
#include "sim/run/strategy_trial.hpp"
#include "sim/scene/presets.hpp"
#include "sim/scene/scene_reader.hpp"

namespace gyro {
namespace {

/// A beam of 1 m² crosses a slab in one step. In the skewed case, one primary in 1024 also meets a hot core.
std::string slabScene(std::size_t primaries, double rate, double coreRate) {
    std::string text = fmt::format(R"(
        run = {{ integrator = "boris", duration = "5 ns", steps = 1 }}
        particles = {{ count = {}, source = "beam", width = 1.1283791670955126 }}
        [[region]]
        center = [0.6, 0, 0]
        size = [1, 2, 2]
        rate = {})",
                                   primaries, rate);
    if (coreRate > 0)
        text += fmt::format("\n[[region]]\ncenter = [0.6, 0, 0]\nsize = [1, 0.03125, 0.03125]\nrate = {}",
                            coreRate);
    return text;
}

class EmissionBench {
public:
    explicit EmissionBench(const BenchRun& run)
        : run_(run), device_(run.device), fill_(measureFillBandwidth(device_)) {}

    void measure(const std::string& name, Scene scene) {
        if (!run_.wants(name)) return;
        Simulation simulation(device_, scene);
        runSteps(simulation);
        const EmissionTotals expected = emissionTotalsOf(simulation);
        // No strategy is held back by the buffer: where memory allows, it holds a whole step's records.
        if (!scene.emission.buffer && device_.backend() == Backend::Cuda && simulation.scales().steps == 1) {
            scene.emission.buffer = static_cast<std::int64_t>(
                std::clamp<std::size_t>(expected.records, emissionOf(simulation)->capacity(),
                                        std::max(emissionOf(simulation)->capacity(),
                                                 device_.availableBytes() / 2 / sizeof(Secondary))));
        }
        for (const Strategy strategy : kSixStrategies) measure(name, simulation, scene, strategy, expected);
        measure(name, simulation, scene, Strategy::Auto, expected);
    }

private:
    static void runSteps(Simulation& simulation) {
        simulation.reset();
        for (std::int64_t step = 1; step <= simulation.scales().steps; ++step) {
            simulation.takeStep(step);
            simulation.device().throwIfInterrupted();
        }
    }

    void measure(const std::string& name, Simulation& simulation, Scene scene, Strategy strategy,
                 const EmissionTotals& expected) {
        if (!run_.wants(name + " " + nameOf(strategy))) return;
        scene.emission.strategy = strategy;
        simulation.apply(scene);
        Emission& emission = *emissionOf(simulation);
        emission.setTallying(false);
        const auto timed = [&] {
            runSteps(simulation);
            return emission.cost().seconds;
        };
        const Timing timing = repeatUntilSteady(device_, timed, run_.quick ? 0 : 0.1);
        emission.setTallying(true);
        runSteps(simulation);

        const EmissionCost cost = emission.cost();
        const auto bytes = static_cast<double>(expected.records * sizeof(Secondary));
        run_.sink(
            {"emission",
             name + " " + nameOf(strategy),
             device_.name(),
             timing.seconds,
             bytes / timing.seconds / 1e9,
             "GB/s",
             fill_ / 1e9,
             expected.records > 0 && emissionTotalsOf(simulation) == expected,
             {},
             timing.spread,
             fmt::format("{}, {} launches, {}, {} with the tallies",
                         formatCount(static_cast<std::int64_t>(expected.records), "record"), cost.launches,
                         formatBytes(cost.bytes), formatQuantity(cost.seconds, Unit::Second))});
    }

    const BenchRun& run_;
    Device& device_;
    double fill_;
};

}  // namespace

void benchEmission(const BenchRun& run) {
    const bool onGpu = run.isOnGpu();
    const std::vector<std::string>& settings = run.settings;
    // The slowest strategy's one launch must stay short on a small card too.
    const std::size_t primaries =
        onGpu ? std::min<std::size_t>(std::bit_floor(static_cast<unsigned>(processorsOf(run.device))), 128)
                    << 13
              : (run.quick ? 1 << 13 : 1 << 15);
    EmissionBench bench(run);
    const auto slab = [&](const char* name, double rate, double coreRate) {
        bench.measure(name, parseScene(slabScene(primaries, rate, coreRate), name, ".", settings).scene);
    };
    slab("sparse", 0.02, 0);
    slab("dense", 32, 0);
    slab("skewed", 0.5, 60'000);

    for (const Preset& preset : presets()) {
        Scene scene = loadScene(preset.name).scene;
        if (!scene.hasEmission() || scene.emission.follow || scene.flow.enabled) continue;
        std::vector<std::string> all{fmt::format(
            "particles.count={}",
            std::max<std::int64_t>(scene.particles.count / (onGpu ? 1 : 64) / (run.quick ? 16 : 1), 16))};
        all.insert(all.end(), settings.begin(), settings.end());
        bench.measure(preset.name, loadScene(preset.name, all).scene);
    }
}

}  // namespace gyro
