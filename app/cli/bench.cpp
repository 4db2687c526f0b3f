#include <fmt/format.h>

#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "app/cli/frame_bench.hpp"
#include "sim/base/error.hpp"
#include "sim/base/text.hpp"
#include "sim/bench/benches.hpp"

namespace gyro {

void bench(const Options& options) {
    const std::unique_ptr<Device> device = openDevice(options.backend, options.threads);
    std::vector<BenchRow> rows;
    const RowSink sink = [&](const BenchRow& row) {
        if (!options.json && !options.csv) {
            if (rows.empty() || rows.back().bench != row.bench)
                fmt::print("{}{} on {}\n{}", rows.empty() ? "" : "\n", row.bench, device->name(),
                           tableHeader());
            fmt::print("{}", tableLine(row));
            std::fflush(stdout);
        }
        rows.push_back(row);
    };

    const auto isWanted = [&](std::string_view name) {
        return options.bench.empty() || options.bench == name;
    };
    for (const Benchmark& benchmark : benchmarks()) {
        // With no name, --set is meant for the default scene.
        const bool takesSettings = !options.bench.empty() || benchmark.run == benchField;
        if (isWanted(benchmark.name))
            runBench(
                *device,
                {benchmark.name, options.only, takesSettings ? options.settings : Words(), options.quick},
                sink);
    }
    if (isWanted("frame")) benchFrame(*device, sceneOf(options), options, sink);
    if (rows.empty() && !options.only.empty())
        throw InputError("--only: no variant on this back end begins with {}.",
                         inQuotes(options.only.front()));
    if (options.json) fmt::print("{}", toJson(rows));
    if (options.csv) fmt::print("{}", toCsv(rows));
}

}  // namespace gyro
