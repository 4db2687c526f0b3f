#include "app/commands/commands.hpp"
#include "app/commands/console.hpp"
#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/core/units.hpp"
#include "sim/run/results.hpp"

namespace gyro {

void simulate(const Options& options) {
    const Scene scene = sceneOf(options);
    const std::unique_ptr<Device> device = openDevice(options.backend, options.threads);
    Simulation simulation(*device, scene);
    const auto count = static_cast<std::int64_t>(simulation.particles().count());
    for (const std::int64_t id : options.orbits) {
        if (id < 0 || id >= count)
            throw InputError("--orbits: there is no id {} among {}, counted from 0.", id,
                             formatCount(count, "particle"));
    }
    prepareFolder(options.out, resultFiles(), options.force);
    warn(simulation.scales().warnings);
    if (!scene.particles.enabled)
        warn(std::vector<std::string>{"the scene has no [particles] table, so nothing moves."});

    const Stopwatch watch;
    ProgressBar progress;
    std::vector<OrbitPoint> orbits;
    recordOrbits(simulation, options.orbits, orbits);
    const std::vector<DiffusionRow> diffusion = runToEnd(simulation, [&](double done) {
        recordOrbits(simulation, options.orbits, orbits);
        progress.update(done);
    });
    progress.clear();
    warnAfterRun(simulation);
    writeResults(options.out, simulation, diffusion, std::move(orbits), watch.seconds());
    fmt::print("{} took {} to t = {} in {} on {}. The results are in {}.\n", formatCount(count, "particle"),
               formatCount(simulation.stepsTaken(), "step"), formatQuantity(simulation.time(), Unit::Second),
               formatDuration(watch.seconds()), device->name(), options.out);
}

}  // namespace gyro
