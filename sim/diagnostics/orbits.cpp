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

std::string csvRowOf(const OrbitPoint& point) {
    const auto& [id, x, u, status, life] = point.particle;
    return fmt::format("{},{}", id, csvRow({point.time, x.x, x.y, x.z, u.x, u.y, u.z}));
}

void writeOrbitRows(OutputFile& out, std::vector<OrbitPoint> points) {
    std::ranges::stable_sort(points, {}, [](const OrbitPoint& point) { return point.particle.id; });
    for (const OrbitPoint& point : points) out.write(csvRowOf(point));
}

void writeOrbits(const std::filesystem::path& file, std::vector<OrbitPoint> points) {
    OutputFile out(file);
    out.write(kOrbitHeader);
    writeOrbitRows(out, std::move(points));
    out.commit();
}

}  // namespace gyro
