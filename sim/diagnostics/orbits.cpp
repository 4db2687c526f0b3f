#include "sim/diagnostics/orbits.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/io/csv.hpp"
#include "sim/io/files.hpp"

namespace gyro {

void checkOrbitIds(const Stepper& stepper, std::span<const std::int64_t> ids, std::string_view place) {
    const auto count = static_cast<std::int64_t>(stepper.particleCount());
    for (const std::int64_t id : ids) {
        if (id < 0 || id >= count)
            throw InputError("{}: there is no id {} among {}, counted from 0.", place, id,
                             formatCount(count, "particle"));
    }
}

void recordOrbits(const Stepper& stepper, std::span<const std::int64_t> ids,
                  std::vector<OrbitPoint>& points) {
    for (const std::int64_t id : ids) {
        for (const std::shared_ptr<const Particles>& source : stepper.sources()) {
            const IdRange own = source->population().localIds();
            if (const auto index = static_cast<std::size_t>(id); own.contains(index))
                points.push_back({stepper.time(), source->read(index - own.first, 1).front()});
        }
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
