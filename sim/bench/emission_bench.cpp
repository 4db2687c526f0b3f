#include "sim/bench/emission_bench.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/bench/bandwidth.hpp"
#include "sim/core/text.hpp"
#include "sim/core/units.hpp"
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
    EmissionBench(Device& device, bool quick, const RowSink& sink)
        : device_(device), budget_(quick ? 0 : 0.25), sink_(sink), fill_(measureFillBandwidth(device)) {}

    void measure(const std::string& name, Scene scene) {
        Simulation simulation(device_, scene);
        runSteps(simulation);
        const EmissionTotals expected = simulation.emissionTotals();
        // No strategy is held back by the buffer: where memory allows, it holds a whole step's records.
        if (!scene.emission.buffer && device_.backend() == Backend::Cuda && simulation.scales().steps == 1) {
            scene.emission.buffer = static_cast<std::int64_t>(
                std::clamp<std::size_t>(expected.records, simulation.emission()->capacity(),
                                        std::max(simulation.emission()->capacity(),
                                                 device_.availableBytes() / 2 / sizeof(Secondary))));
        }
        for (const Strategy strategy : kSixStrategies) measure(name, simulation, scene, strategy, expected);
        measure(name, simulation, scene, Strategy::Auto, expected);
    }

private:
    static void runSteps(Simulation& simulation) {
        simulation.reset();
        for (std::int64_t step = 1; step <= simulation.scales().steps; ++step) simulation.takeStep(step);
    }

    void measure(const std::string& name, Simulation& simulation, Scene scene, Strategy strategy,
                 const EmissionTotals& expected) {
        scene.emission.strategy = strategy;
        simulation.apply(scene);
        Emission& emission = *simulation.emission();
        std::vector<double> times;
        emission.setTallying(false);
        for (double spent = 0; times.size() < (budget_ > 0 && spent < 4 * budget_ ? 4U : 1U) ||
                               (spent < budget_ && times.size() < 50);) {
            runSteps(simulation);
            spent += times.emplace_back(emission.cost().seconds);
        }
        const Timing timing = medianOf(times);
        emission.setTallying(true);
        runSteps(simulation);

        const EmissionCost cost = emission.cost();
        const auto bytes = static_cast<double>(expected.records * sizeof(Secondary));
        sink_({"emission",
               name + " " + nameOf(strategy),
               device_.name(),
               timing.seconds,
               bytes / timing.seconds / 1e9,
               "GB/s",
               fill_ / 1e9,
               expected.records > 0 && simulation.emissionTotals() == expected,
               {},
               timing.spread,
               fmt::format("{}, {} launches, {}, {} with the tallies",
                           formatCount(static_cast<std::int64_t>(expected.records), "record"), cost.launches,
                           formatBytes(cost.bytes), formatQuantity(cost.seconds, Unit::Second))});
    }

    Device& device_;
    double budget_;
    const RowSink& sink_;
    double fill_;
};

}  // namespace

void benchEmission(Device& device, std::span<const std::string> settings, bool quick, const RowSink& sink) {
    const bool onGpu = device.backend() == Backend::Cuda;
    const std::size_t primaries = std::size_t{1} << (onGpu ? 20 : (quick ? 13 : 15));
    EmissionBench bench(device, quick, sink);
    const auto slab = [&](const char* name, double rate, double coreRate) {
        bench.measure(name, parseScene(slabScene(primaries, rate, coreRate), name, ".", settings).scene);
    };
    slab("sparse", 0.02, 0);
    slab("dense", 32, 0);
    slab("skewed", 0.5, 60'000);

    for (const Preset& preset : presets()) {
        Scene scene = loadScene(preset.name).scene;
        if (scene.regions.empty() || scene.flow.enabled) continue;
        std::vector<std::string> all{fmt::format(
            "particles.count={}",
            std::max<std::int64_t>(scene.particles.count / (onGpu ? 1 : 64) / (quick ? 4 : 1), 16))};
        all.insert(all.end(), settings.begin(), settings.end());
        bench.measure(preset.name, loadScene(preset.name, all).scene);
    }
}

}  // namespace gyro
