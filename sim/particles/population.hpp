#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "sim/parallel/partition.hpp"
#include "sim/particles/source.hpp"
#include "sim/particles/species.hpp"
#include "sim/scene/scene.hpp"

namespace gyro {

/// A scene's particles, as the host knows them before they are drawn.
struct Population {
    Species species;
    Source source;              ///< Its `position` is the centre of listed starts, too.
    std::vector<Start> listed;  ///< From a file.
    std::size_t count = 0;
    IdRange ids;                                   ///< Those that this simulation moves.
    double extent = 0;                             ///< How far from the centre a start can be, m.
    double slowest = 0, typical = 0, fastest = 0;  ///< |u|. A spectrum's rare extremes are left out.
};

Population populationOf(const Scene& scene, Partition partition = {});

void writeStarts(const std::filesystem::path& file, std::span<const Start> starts);

}  // namespace gyro
