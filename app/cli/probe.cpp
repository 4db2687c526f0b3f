#include <fmt/format.h>

#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "sim/field/field.hpp"
#include "sim/io/csv.hpp"

namespace gyro {

void probe(const Options& options) {
    const Scene scene = sceneOf(options);
    const NumberTable table = readCsv(options.points, {"x", "y", "z"});
    std::vector<Vec3d> points(table.rows());
    for (std::size_t i = 0; i < points.size(); ++i)
        points[i] = {table.row(i)[0], table.row(i)[1], table.row(i)[2]};

    const std::unique_ptr<Device> device = deviceOf(options);
    Field field(*device, scene);
    const auto flow =
        scene.flow.enabled
            ? std::make_unique<Flow>(*device, Flow::Plan(*device, scene.flowInputs(), nullptr, true))
            : nullptr;
    field.follow(flow.get());
    field.waitUntilReady();
    if (field.table() != nullptr) warn(field.table()->report()->warnings);
    const std::vector<Vec3d> values = field.probe(points);
    fmt::print("x,y,z,bx,by,bz\n");
    for (std::size_t i = 0; i < points.size(); ++i) {
        fmt::print("{}",
                   csvRow({points[i].x, points[i].y, points[i].z, values[i].x, values[i].y, values[i].z}));
    }
}

}  // namespace gyro
