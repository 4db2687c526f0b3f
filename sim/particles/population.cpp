#include "sim/particles/population.hpp"

#include <algorithm>

#include "sim/io/csv.hpp"
#include "sim/io/files.hpp"
#include "sim/io/number_table.hpp"

namespace gyro {
namespace {

void describeListed(Population& population, const std::filesystem::path& file) {
    const NumberTable table =
        readNumberTable(file, {{"x", Unit::Metre}, {"y", Unit::Metre}, {"z", Unit::Metre}, "ux", "uy", "uz"},
                        &population.warnings);
    if (table.rows() == 0)
        population.warnings.push_back(file.string() + " has no rows, so it starts no particle.");
    population.count = table.rows();
    Vec3d center;
    for (std::size_t i = 0; i < table.rows(); ++i) {
        const std::span<const double> row = table.row(i);
        const Start& start = population.listed.emplace_back(Start{
            {row[0], row[1], row[2]}, Vec3d{row[3], row[4], row[5]} / population.species.momentumInFiles()});
        const double u = length(start.u);
        center += start.x / static_cast<double>(table.rows());
        population.typical += u / static_cast<double>(table.rows());
        population.slowest = i == 0 ? u : std::min(population.slowest, u);
        population.fastest = std::max(population.fastest, u);
    }
    population.source.position = center;
    for (const Start& start : population.listed)
        population.extent = std::max(population.extent, length(start.x - center));
}

void describeDrawn(Population& population, const SourceSettings& settings) {
    const double restEnergy = population.species.restEnergy();
    Source& source = population.source;
    source = {.shape = settings.source,
              .position = settings.position,
              .direction = unit(settings.direction),
              .size = settings.size,
              .width = settings.width,
              .spread = settings.spread,
              .radius = settings.radius,
              .spectrum = settings.spectrum,
              .energy = energyOf(settings) / restEnergy,
              .energyMax = settings.energyMax / restEnergy,
              .energyIndex = settings.energyIndex};
    population.count = static_cast<std::size_t>(settings.count);
    if (source.shape == SourceShape::Beam) population.extent = source.width / 2;
    if (source.shape == SourceShape::Ball) population.extent = source.radius;
    if (source.shape == SourceShape::Box) population.extent = length(source.size) / 2;

    population.slowest = population.typical = population.fastest = momentumFor(source.energy);
    if (source.spectrum == Spectrum::PowerLaw) population.fastest = momentumFor(source.energyMax);
    if (source.spectrum == Spectrum::Thermal) {
        population.slowest = momentumFor(source.energy / 4);
        population.typical = momentumFor(source.energy * 1.5);
        population.fastest = momentumFor(source.energy * 6);
    }
}

}  // namespace

std::vector<Population> populationsOf(const std::vector<std::pair<std::string, SourceSettings>>& sources,
                                      std::uint64_t seed, Partition partition) {
    constexpr int kBitsOfCount = 50;
    std::vector<Population> all;
    for (const auto& [key, settings] : sources) {
        Population population;
        population.key = key;
        population.settings = settings;
        population.species = speciesOf(settings);
        if (settings.file.empty()) {
            describeDrawn(population, settings);
        } else {
            describeListed(population, settings.file);
        }
        population.index = all.size();
        population.firstId = all.empty() ? 0 : all.back().firstId + all.back().count;
        population.local = partition.idsOf(population.count);

        // The first source of each species draws what it would draw alone. Further ones get streams of their
        // own.
        const auto alike =
            static_cast<std::uint64_t>(std::ranges::count(all, population.species, &Population::species));
        population.source.firstStream = (alike << kBitsOfCount) + population.local.first;
        population.source.seed = seed;
        all.push_back(std::move(population));
    }
    if (all.empty()) all.emplace_back();
    return all;
}

void writeStarts(const std::filesystem::path& file, const Population& population) {
    OutputFile out(file);
    out.write("x,y,z,ux,uy,uz\n");
    for (const auto& [x, own] : population.listed) {
        const Vec3d u = own * population.species.momentumInFiles();
        out.write(csvRow({x.x, x.y, x.z, u.x, u.y, u.z}));
    }
    out.commit();
}

}  // namespace gyro
