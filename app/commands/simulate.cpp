#include "app/commands/commands.hpp"
#include "app/commands/console.hpp"
#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/core/units.hpp"
#include "sim/run/results.hpp"

namespace gyro {

namespace {

void announceRecords(Simulation& simulation, const std::filesystem::path& folder) {
    const auto [records, shareOfRun] = forecastRecords(simulation);
    if (records == 0 && shareOfRun < 1) {
        return fmt::print(stderr,
                          "gyrolume: secondaries.npy takes 120 bytes a record. Their number is not known "
                          "yet, as the start of the run emits none.\n");
    }
    const double bytes = std::min(records * sizeof(Secondary), 1e19);
    const std::string basis =
        shareOfRun < 1 ? fmt::format(", judging by the first {:.2g}% of the run", 100 * shareOfRun) : "";
    fmt::print(stderr, "gyrolume: secondaries.npy will take about {} for {:.2g} records{}.\n",
               formatBytes(static_cast<std::size_t>(bytes)), records, basis);
    std::error_code ignored;
    if (const std::uintmax_t room = std::filesystem::space(folder, ignored).available;
        bytes > static_cast<double>(room)) {
        warn(std::vector{fmt::format("the disk has only {} free. emission.thinning makes the file smaller.",
                                     formatBytes(room))});
    }
}

}  // namespace

void simulate(const Options& options) {
    const Scene scene = sceneOf(options);
    const std::unique_ptr<Device> device = deviceOf(options);
    Simulation simulation(*device, scene);
    const auto count = static_cast<std::int64_t>(simulation.particles().count());
    for (const std::int64_t id : options.orbits) {
        if (id < 0 || id >= count)
            throw InputError("--orbits: there is no id {} among {}, counted from 0.", id,
                             formatCount(count, "particle"));
    }
    prepareFolder(options.out, resultFiles(), options.force);
    describeBake(simulation.field());
    warn(simulation.scales().warnings);
    if (!scene.particles.enabled && !scene.flow.enabled)
        warn(std::vector<std::string>{"the scene has no [particles] or [flow] table, so nothing moves."});

    std::unique_ptr<RecordFile> records;
    if (scene.emission.records && !scene.regions.empty()) {
        announceRecords(simulation, options.out);
        records =
            std::make_unique<RecordFile>(simulation, std::filesystem::path(options.out) / "secondaries.npy");
    }

    const Stopwatch watch;
    const auto flowLog = simulation.flow() != nullptr
                             ? std::make_unique<FlowLog>(*simulation.flow(), scene.flow, options.out)
                             : nullptr;
    ProgressBar progress;
    std::vector<OrbitPoint> orbits;
    recordOrbits(simulation, options.orbits, orbits);
    const std::vector<DiffusionRow> diffusion = runToEnd(simulation, [&](double done) {
        recordOrbits(simulation, options.orbits, orbits);
        if (flowLog) flowLog->record(done);
        progress.update(done);
    });
    progress.clear();
    warnAfterRun(simulation);
    writeResults(options.out, simulation, diffusion, std::move(orbits), records.get(), flowLog.get(),
                 watch.seconds());
    if (simulation.emission() != nullptr) {
        fmt::print("Secondaries: {}.\n",
                   formatCount(static_cast<std::int64_t>(simulation.emissionTotals(0).secondaries())));
    }
    std::string what = fmt::format("{} took {} to t = {}", formatCount(count, "particle"),
                                   formatCount(simulation.stepsTaken(), "step"),
                                   formatQuantity(simulation.time(), Unit::Second));
    if (const Flow* flow = simulation.flow(); flow != nullptr && !scene.particles.enabled)
        what = fmt::format("{} took {} to t = {:.6g} L/U",
                           formatCount(volumeOf(flow->setup().box.cells), "cell"),
                           formatCount(flow->steps(), "step"), flow->time());
    fmt::print("{} in {} on {}. The results are in {}.\n", what, formatDuration(watch.seconds()),
               device->name(), options.out);
}

}  // namespace gyro
