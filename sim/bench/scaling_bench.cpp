// Whether ten times as much of something takes no more than eleven times the time and the memory.

#include <fmt/format.h>

#include "sim/base/text.hpp"
#include "sim/bench/benches.hpp"
#include "sim/emission/emission.hpp"
#include "sim/run/simulation.hpp"
#include "sim/scene/scene_reader.hpp"

namespace gyro {
namespace {

struct StepCost {
    Timing timing;
    double bytes = 0;
};

StepCost costOfStep(const BenchRun& run, const std::string& text) {
    const auto before = static_cast<double>(run.device.bytesInBuffers);
    Simulation simulation(run.device, parseScene(text, "bench scaling", ".", run.settings).scene);
    const auto step = [&] {
        if (emissionOf(simulation) != nullptr) simulation.reset();
        simulation.advanceTo(simulation.time() + simulation.scales().openStep);
    };
    const Timing timing = timeRepeatedly(run.device, step, run.quick ? 0.02 : 0.3);
    return {timing, static_cast<double>(run.device.bytesInBuffers) - before};
}

void compare(const BenchRun& run, const char* what, double amount,
             const std::function<std::string(double)>& sceneOf) {
    if (!run.wants(what)) return;
    const StepCost small = costOfStep(run, sceneOf(amount));
    const StepCost large = costOfStep(run, sceneOf(10 * amount));
    const auto size = [](double bytes) { return formatBytes(static_cast<std::size_t>(bytes)); };
    run.sink({"scaling",
              what,
              run.device.name(),
              large.timing.seconds,
              large.timing.seconds / small.timing.seconds,
              "times the time",
              {},
              {},
              {},
              large.timing.spread,
              fmt::format("from {:g}; memory from {} to {}", amount, size(small.bytes), size(large.bytes)),
              {{"bytes_before", small.bytes}, {"bytes", large.bytes}}});
}

}  // namespace

void benchScaling(const BenchRun& run) {
    // Even the smaller of each pair outgrows the caches, where there is room for the larger.
    const double particles =
        run.isOnGpu() ? std::min(1e6, static_cast<double>(run.device.availableBytes() >> 23) * 1e3) : 2e5;
    const auto waves = [](double count, double modes) {
        return fmt::format("run.integrator = 'boris'\nparticles.count = {}\nfield.turbulence.modes = {}",
                           count, modes);
    };
    compare(run, "particles", particles,
            [&](double count) { return waves(count, run.isOnGpu() ? 14'336 : 128); });
    compare(run, "modes", 14'336,
            [&](double modes) { return waves(run.isOnGpu() ? particles : 1024, modes); });
    compare(run, "cells", 128 * 128 * (run.isOnGpu() ? std::ceil(particles / 4e3) : 48), [](double cells) {
        return fmt::format("flow = {{ case = 'box', wave = 0.5, cells = [128, 128, {}] }}",
                           cells / (128 * 128));
    });
    compare(run, "secondaries", 32, [&](double rate) {
        return fmt::format(
            "run = {{ integrator = 'boris', duration = '5 ns', steps = 1 }}\nparticles = {{ count = {}, "
            "source = 'beam' }}\n"
            "region = [{{ center = [0.6, 0, 0], rate = {} }}]",
            run.isOnGpu() ? particles : 1e4, rate);
    });
}

}  // namespace gyro
