#include "sim/particles/population.hpp"

#include <algorithm>

#include "sim/io/csv.hpp"
#include "sim/io/files.hpp"
#include "sim/io/number_table.hpp"
#include "sim/io/openpmd.hpp"

namespace gyro {
namespace {

std::vector<Start> startsFromColumns(Population& population) {
    const NumberTable table = readNumberTable(
        population.settings.file,
        {{"x", Unit::Metre}, {"y", Unit::Metre}, {"z", Unit::Metre}, "ux", "uy", "uz"}, &population.warnings);
    std::vector<Start> starts(table.rows());
    for (std::size_t i = 0; i < starts.size(); ++i) {
        const std::span<const double> row = table.row(i);
        starts[i] = {{row[0], row[1], row[2]},
                     Vec3d{row[3], row[4], row[5]} / population.species.momentumInFiles()};
    }
    return starts;
}

std::vector<Start> startsFromOpenPmd(Population& population) {
    const Species& species = population.species;
    const OpenPmdSpecies found =
        readOpenPmdSpecies(population.settings.file, population.settings.fileSpecies);
    std::ranges::copy(found.warnings, std::back_inserter(population.warnings));
    const auto differs = [](std::optional<double> given, double own) {
        return std::fabs(given.value_or(own) - own) > 1e-3 * std::fabs(own);
    };
    if (differs(found.mass, species.isPhoton() ? 0 : species.mass) || differs(found.charge, species.charge))
        throw InputError(
            "its particles have a mass of {:.6g} kg and a charge of {:.6g} C, and those of {} are {}s. Set "
            "its species, or its mass and charge.",
            found.mass.value_or(species.mass), found.charge.value_or(species.charge), population.key,
            speciesNameOf(population.settings));
    std::vector<Start> starts(found.positions.size());
    for (std::size_t i = 0; i < starts.size(); ++i) {
        starts[i] = {found.positions[i], found.momenta[i] / (species.mass * kLightSpeed)};
        if (!isFinite(starts[i].x + starts[i].u))
            throw InputError("particle {} has a value that is not finite.", i);
    }
    return starts;
}

void describeListed(Population& population, const std::string& file) {
    population.listed = isOpenPmdName(file) ? atPlace(file, [&] { return startsFromOpenPmd(population); })
                                            : startsFromColumns(population);
    population.count = population.listed.size();
    if (population.count == 0)
        population.warnings.push_back(file + " has no rows, so it starts no particle.");
    Vec3d center;
    for (std::size_t i = 0; i < population.count; ++i) {
        const Start& start = population.listed[i];
        const double u = length(start.u);
        center += start.x / static_cast<double>(population.count);
        population.typical += u / static_cast<double>(population.count);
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
