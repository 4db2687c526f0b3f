#include "app/commands/commands.hpp"
#include "app/commands/console.hpp"
#include "app/commands/frame_bench.hpp"
#include "sim/bench/field_bench.hpp"
#include "sim/core/error.hpp"

namespace gyro {

void bench(const Options& options) {
    const Scene scene = sceneOf(options);
    const std::unique_ptr<Device> device = openDevice(options.backend, options.threads);
    std::vector<BenchRow> rows;
    const RowSink sink = [&](const BenchRow& row) {
        if (!options.json) {
            if (rows.empty() || rows.back().bench != row.bench) {
                const std::string ceiling =
                    row.ceiling ? fmt::format("; the ceiling is {:.3g} hardware cosines/s", *row.ceiling)
                                : "";
                fmt::print("{}{} on {}{}\n{}", rows.empty() ? "" : "\n", row.bench, row.device, ceiling,
                           tableHeader());
            }
            fmt::print("{}", tableLine(row));
            std::fflush(stdout);
        }
        rows.push_back(row);
    };
    if (options.bench != "frame") benchField(*device, scene, options.quick, sink);
    if (options.bench != "field") benchFrame(*device, scene, options, sink);
    if (options.json) fmt::print("{}", toJson(rows));
}

}  // namespace gyro
