#include "app/commands/commands.hpp"
#include "app/commands/console.hpp"
#include "app/commands/frame_bench.hpp"
#include "sim/bench/emission_bench.hpp"
#include "sim/bench/field_bench.hpp"
#include "sim/bench/flow_bench.hpp"
#include "sim/bench/table_bench.hpp"
#include "sim/core/error.hpp"

namespace gyro {

void bench(const Options& options) {
    const std::unique_ptr<Device> device = openDevice(options.backend, options.threads);
    std::vector<BenchRow> rows;
    const RowSink sink = [&](const BenchRow& row) {
        if (!options.json) {
            if (rows.empty() || rows.back().bench != row.bench) {
                const std::string ceiling =
                    row.ceiling && row.bench != "flow"
                        ? fmt::format("; the ceiling is {:.4g} {}", *row.ceiling, row.unit)
                        : "";
                fmt::print("{}{} on {}{}\n{}", rows.empty() ? "" : "\n", row.bench, row.device, ceiling,
                           tableHeader());
            }
            fmt::print("{}", tableLine(row));
            std::fflush(stdout);
        }
        rows.push_back(row);
    };
    const auto wanted = [&](const char* name) { return options.bench.empty() || options.bench == name; };
    if (wanted("field")) benchField(*device, sceneOf(options), options.quick, sink);
    // With no name, --set is meant for the default scene.
    const auto ownSettings = options.bench.empty() ? std::vector<std::string>() : options.settings;
    if (wanted("emission")) benchEmission(*device, ownSettings, options.quick, sink);
    if (wanted("flow")) benchFlow(*device, ownSettings, options.quick, sink);
    if (wanted("table")) {
        benchTableReads(*device, ownSettings, options.quick, sink);
        benchTableSteps(*device, ownSettings, options.quick, sink);
    }
    if (wanted("frame")) benchFrame(*device, sceneOf(options), options, sink);
    if (options.json) fmt::print("{}", toJson(rows));
}

}  // namespace gyro
