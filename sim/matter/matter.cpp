#include "sim/matter/matter.hpp"

#include <algorithm>
#include <array>

#include "sim/base/error.hpp"
#include "sim/base/platform.hpp"
#include "sim/base/text.hpp"
#include "sim/base/units.hpp"
#include "sim/io/npy.hpp"
#include "sim/matter/own_lines.hpp"

namespace gyro {
namespace {

/// A record holds its line's number in 16 bits.
constexpr std::size_t kMaxLines = 32'767;

/// The arrays that media point into, while they are put together.
class MediumTables {
public:
    Medium add(const RegionSettings& region) {
        if (!region.isMedium()) return {};
        return region.hasMaterial() ? addMaterial(region) : addRate(region);
    }

    std::vector<SpectralLine> lines;
    std::vector<LineChoice> choices;
    std::vector<RadiativeLoss> elements;
    std::vector<GlowingShell> shells;

private:
    template <typename T>
    static std::uint32_t endOf(const std::vector<T>& items) {
        return static_cast<std::uint32_t>(items.size());
    }

    static double yieldOf(const std::vector<SpectralLine>& some) {
        double sum = 0;
        for (const SpectralLine& line : some) sum += line.yield;
        return sum;
    }

    Slice addLines(const std::vector<SpectralLine>& some) {
        const std::uint32_t first = endOf(choices);
        const double total = yieldOf(some);
        double sum = 0;
        for (const SpectralLine& line : some) {
            const auto [place, isNew] = numbers_.try_emplace({line.name, line.energy}, std::ssize(lines));
            if (isNew) lines.push_back(line);
            choices.push_back({(sum += line.yield) / total, line.energy, place->second});
        }
        if (lines.size() > kMaxLines) throw InputError("a scene has at most {} spectral lines.", kMaxLines);
        return {first, endOf(choices)};
    }

    Medium addRate(const RegionSettings& region) {
        const std::vector<double> energies = lineEnergiesOf(region);
        const std::vector<double> strengths = lineStrengthsOf(region, energies.size());
        std::vector<SpectralLine> own(energies.size());
        for (std::size_t i = 0; i < own.size(); ++i) {
            own[i] = {energies[i] < 20 ? fmt::format("{:.5g} nm", 1e9 * kElectronVoltMetres / energies[i])
                                       : formatQuantity(energies[i] * kElectronVolt, Unit::Joule, 5),
                      energies[i], strengths[i]};
        }
        Medium medium;
        medium.rate = region.rate;
        medium.lines = addLines(own);
        medium.processes = bitOf(Process::Rate);
        return medium;
    }

    Slice addShells(const Material& material) {
        const std::uint32_t first = endOf(shells);
        for (const Constituent& element : material.elements) {
            for (int shell = 0; shell < kInnerShells; ++shell) {
                const ShellIonisation ionisation = ionisationOf(element.z, shell);
                const std::vector<SpectralLine> photons = fluorescenceOf(element.z, shell);
                if (ionisation.binding == 0 || photons.empty()) continue;
                shells.push_back(
                    {ionisation, atomDensityOf(material, element) * yieldOf(photons), addLines(photons)});
            }
        }
        return {first, endOf(shells)};
    }

    Medium addMaterial(const RegionSettings& region) {
        constexpr double kRestMev = kElectronRestEv / 1e6;
        const Material material = materialOf(region);
        Medium medium;
        medium.processes = processesOf(region, material);
        medium.collisions = collisionLossOf(material);
        medium.perRadiationLength = 1 / radiationLengthOf(material);
        medium.lightYield = material.lightYield * kRestMev;
        medium.decayTime = material.decayTime;
        medium.peak = material.peak;
        medium.refractiveIndex = material.refractiveIndex;
        medium.elements.first = endOf(elements);
        for (const RadiativeLoss& loss : radiativeLossesOf(material)) elements.push_back(loss);
        medium.elements.end = endOf(elements);
        if ((medium.processes & bitOf(Process::Xray)) != 0) medium.shells = addShells(material);
        if ((medium.processes & bitOf(Process::Air)) != 0) {
            const std::vector<SpectralLine> bands = airFluorescenceOf(material);
            medium.airYield = yieldOf(bands) * kRestMev;
            medium.lines = addLines(bands);
        }
        return medium;
    }

    std::map<std::pair<std::string, double>, std::int64_t> numbers_;
};

}  // namespace

std::shared_ptr<const Matter::RateMap> Matter::readRateMap(Device& device, const std::string& file) {
    NpyReader reader(file);
    const std::vector<std::size_t>& n = reader.array().shape;
    if (n.size() != 3 || reader.array().count == 0)
        throw InputError("{}: has the shape {}, and a map of rates needs (nx, ny, nz).", file,
                         reader.array().shapeText());
    if (reader.array().count >
        std::min(device.availableBytes(), platform::availableMemory() / 2) / sizeof(float))
        throw InputError("{}: its {} do not fit in memory.", file,
                         formatBytes(reader.array().count * sizeof(float)));

    const bool reversed = reader.array().fortranOrder;
    std::vector<float> rates(reader.array().count);
    std::vector<double> row(n[reversed ? 0 : 2]);
    for (std::size_t rows = 0; rows < rates.size() / row.size(); ++rows) {
        reader.read(row);
        for (std::size_t along = 0; along < row.size(); ++along) {
            std::array cell{rows / n[1], rows % n[1], along};
            if (reversed) std::swap(cell[0], cell[2]);
            if (!(row[along] >= 0 && row[along] <= 1e30)) {
                throw InputError("{}: the rate at [{}, {}, {}] is {}, and must be from 0 to 1e30.", file,
                                 cell[0], cell[1], cell[2], row[along]);
            }
            rates[(cell[0] * n[1] + cell[1]) * n[2] + cell[2]] = static_cast<float>(row[along]);
        }
    }
    return std::make_shared<RateMap>(RateMap{Buffer<float>(device, rates),
                                             vecCast<double>(Vec3<std::size_t>{n[0], n[1], n[2]}),
                                             std::ranges::max(rates)});
}

Matter::Matter(Device& device, const std::vector<RegionSettings>& regions, const Matter* earlier)
    : bounds_(boundsOf(regions)) {
    MediumTables tables;
    std::vector<Region> placed;
    for (const RegionSettings& region : regions) {
        placed.push_back({volumes_.place(device, region), {}, tables.add(region)});
        hasMatter_ =
            hasMatter_ || region.hasMaterial() || region.shape == Shape::Tube || region.shape == Shape::Mesh;
        highestRates_.push_back(placed.back().medium.rate);
        if (region.file.empty() || !region.material.empty() || region.voltage) continue;
        std::shared_ptr<const RateMap>& map = maps_[region.file];
        if (earlier != nullptr && earlier->maps_.contains(region.file)) map = earlier->maps_.at(region.file);
        if (!map) map = readRateMap(device, region.file);
        placed.back().voxels = {map->rates.data(), map->cells};
        highestRates_.back() = map->highest;
    }
    lines_ = std::move(tables.lines);
    regions_ = Buffer<Region>(device, placed);
    elements_ = Buffer<RadiativeLoss>(device, tables.elements);
    shells_ = Buffer<GlowingShell>(device, tables.shells);
    choices_ = Buffer<LineChoice>(device, tables.choices);
}

MatterView Matter::view() const {
    return {
        regions_.data(), elements_.data(), shells_.data(), choices_.data(), static_cast<int>(regions_.size()),
        bounds_,         hasMatter_};
}

}  // namespace gyro
