#pragma once

#include <filesystem>

#include "sim/parallel/partition.hpp"
#include "sim/particles/source.hpp"
#include "sim/particles/species.hpp"

namespace gyro {

/// One source's particles, as the host knows them before they are drawn.
struct Population {
    std::string key;  ///< Where it stands in the scene: "particles", or such as "source.2".
    SourceSettings settings;
    Species species;
    Source source;              ///< For listed starts, its `position` is their centre.
    Words warnings;             ///< About its file.
    std::vector<Start> listed;  ///< From a file.

    std::size_t index = 0;    ///< Among the scene's sources.
    std::size_t firstId = 0;  ///< Ids run through the sources in order.
    std::size_t count = 0;
    IdRange local;  ///< The particles that this rank moves, counted from the source's first.

    double extent = 0;                             ///< How far from the centre a start can be, in metres.
    double slowest = 0, typical = 0, fastest = 0;  ///< |u|. A spectrum's rare extremes are left out.

    /// The kinetic energies of `slowest` and `fastest`, in joules.
    double lowestEnergy() const { return kineticOf({slowest, 0, 0}) * species.restEnergy(); }
    double highestEnergy() const { return kineticOf({fastest, 0, 0}) * species.restEnergy(); }
    /// The ids of the particles that this rank moves.
    IdRange localIds() const { return {firstId + local.first, local.count}; }
    /// The name of one of this source's sections in a checkpoint. The first source's have no prefix.
    std::string sectionName(const std::string& name) const {
        return index == 0 ? name : fmt::format("source.{}.{}", index, name);
    }
};

/// `sources` are pairs of a key and its settings. Without any, the result is one empty population of
/// electrons.
std::vector<Population> populationsOf(const std::vector<std::pair<std::string, SourceSettings>>& sources,
                                      std::uint64_t seed, Partition partition);

void writeStarts(const std::filesystem::path& file, const Population& population);

}  // namespace gyro
