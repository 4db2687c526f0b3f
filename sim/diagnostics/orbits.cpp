#include "sim/diagnostics/orbits.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/io/csv.hpp"
#include "sim/io/files.hpp"

namespace gyro {

void recordOrbits(const Simulation& simulation, std::span<const std::int64_t> ids,
                  std::vector<OrbitPoint>& points) {
    for (const std::int64_t id : ids) {
        const IdRange own = simulation.population().ids;
        if (const auto index = static_cast<std::size_t>(id); own.contains(index))
            points.push_back({simulation.time(), simulation.particles().read(index - own.first, 1).front()});
    }
}

void writeOrbits(const std::filesystem::path& file, std::vector<OrbitPoint> points) {
    std::ranges::stable_sort(points, {}, [](const OrbitPoint& point) { return point.particle.id; });
    OutputFile out(file);
    out.write("id,t,x,y,z,ux,uy,uz\n");
    for (const auto& [time, p] : points) {
        out.write(fmt::format("{},{}", p.id, csvRow({time, p.x.x, p.x.y, p.x.z, p.u.x, p.u.y, p.u.z})));
    }
    out.commit();
}

}  // namespace gyro
