#include "sim/diagnostics/orbits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "sim/io/csv.hpp"
#include "sim/io/files.hpp"

namespace gyro {

void checkOrbitId(const Stepper& stepper, std::int64_t id, std::string_view place) {
    const auto count = static_cast<std::int64_t>(stepper.particleCount());
    if (id < 0 || id >= count)
        throw InputError("{}: there is no id {} among {}, counted from 0.", place, id,
                         formatCount(count, "particle"));
}

std::vector<std::int64_t> parseOrbitIds(const Stepper& stepper, const Words& items) {
    const std::regex form(
        R"((?:([-+]?[0-9]{1,18})(?: *(?:-|\.\.) *([0-9]{1,18}))?|(all))(?: *: *([0-9]{1,18}))?)");
    std::vector<std::int64_t> ids;
    for (const std::string& item : items) {
        const std::string text = lowerCase(trim(item).substr(0, 100));
        std::smatch parts;
        if (!std::regex_match(text, parts, form) ||
            (parts[4].matched && !parts[2].matched && !parts[3].matched))
            throw InputError(
                "--orbits: {} is not an id, a range such as 10-19, or all. A stride may follow, as in "
                "0-999:10 or all:100.",
                inQuotes(item));
        const bool isAll = parts[3].matched;
        const std::int64_t first = isAll ? 0 : std::stoll(parts[1]);
        const std::int64_t last = isAll ? static_cast<std::int64_t>(stepper.particleCount()) - 1
                                        : std::stoll(parts[parts[2].matched ? 2 : 1]);
        const std::int64_t stride = parts[4].matched ? std::stoll(parts[4]) : 1;
        for (const std::int64_t id : {first, last}) {
            if (!isAll) checkOrbitId(stepper, id, "--orbits");
        }
        if (stride == 0 || (last < first && !isAll))
            throw InputError("--orbits: {} must rise, by a stride of at least 1.", inQuotes(item));
        for (std::int64_t id = first; id <= last; id += stride) ids.push_back(id);
    }
    return ids;
}

void recordOrbits(const Stepper& stepper, std::span<const std::int64_t> ids,
                  std::vector<OrbitPoint>& points) {
    for (const std::shared_ptr<const Particles>& source : stepper.sources()) {
        const IdRange own = source->population().localIds();
        const auto isOwn = [&](std::int64_t id) { return own.contains(static_cast<std::size_t>(id)); };
        for (std::size_t first = 0, end = 1; first < ids.size(); first = end++) {
            if (!isOwn(ids[first])) continue;
            // Ids that rise in short strides are read at once.
            while (end < ids.size() && isOwn(ids[end]) && ids[end] > ids[end - 1] &&
                   ids[end] - ids[end - 1] <= 128 && ids[end] - ids[first] < 1 << 16)
                ++end;
            const std::vector<ParticleRecord> records =
                source->read(static_cast<std::size_t>(ids[first]) - own.first,
                             static_cast<std::size_t>(ids[end - 1] - ids[first] + 1));
            for (const std::int64_t id : ids.subspan(first, end - first)) {
                ParticleRecord record = records[static_cast<std::size_t>(id - ids[first])];
                record.u = record.u * source->population().species.momentumInFiles();
                points.push_back({stepper.time(), record});
            }
        }
    }
}

std::string csvRowOf(const OrbitPoint& point) {
    const auto& [id, x, u, status, life] = point.particle;
    return fmt::format("{},{}", id, csvRow({point.time, x.x, x.y, x.z, u.x, u.y, u.z}));
}

void writeOrbits(const std::filesystem::path& file, std::vector<OrbitPoint> points) {
    OutputFile out(file);
    out.write(kOrbitHeader);
    std::ranges::stable_sort(points, {}, [](const OrbitPoint& point) { return idOf(point); });
    for (const OrbitPoint& point : points) out.write(csvRowOf(point));
    out.commit();
}

}  // namespace gyro
