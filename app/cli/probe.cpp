#include <fmt/format.h>

#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "sim/io/csv.hpp"
#include "sim/io/number_table.hpp"
#include "sim/run/assemble.hpp"

namespace gyro {

void probe(const Options& options) {
    const Scene scene = sceneOf(options);
    const double time = atPlace("--time", [&] { return parseQuantity(options.time, Unit::Second); });
    if (time != 0 && scene.flow.enabled)
        throw InputError("--time: a flow is known only at its start, until simulate has run it.");
    Words warnings;
    const NumberTable table = readNumberTable(
        options.points, {{"x", Unit::Metre}, {"y", Unit::Metre}, {"z", Unit::Metre}}, &warnings);
    warn(warnings);
    std::vector<Vec3d> points(table.rows());
    for (std::size_t i = 0; i < points.size(); ++i)
        points[i] = {table.row(i)[0], table.row(i)[1], table.row(i)[2]};

    const std::unique_ptr<Device> device = deviceOf(options);
    const Field field = fieldOf(*device, scene);
    field.waitUntilReady();
    warn(field.warnings());
    warn(warningsOfMeshes(scene.regions));
    const std::vector<FieldValue> values = field.probeBoth(points, time);
    for (const std::string& key : field.undefinedParts())
        warn(Words{key + " is not finite at some of the points."});

    fmt::print("x,y,z,bx,by,bz{}\n", options.electric ? ",ex,ey,ez" : "");
    for (std::size_t i = 0; i < points.size(); ++i) {
        const Vec3d x = points[i];
        const auto [b, e] = values[i];
        fmt::print("{}", options.electric ? csvRow({x.x, x.y, x.z, b.x, b.y, b.z, e.x, e.y, e.z})
                                          : csvRow({x.x, x.y, x.z, b.x, b.y, b.z}));
    }
}

}  // namespace gyro
