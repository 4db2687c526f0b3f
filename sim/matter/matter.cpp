#include "sim/matter/matter.hpp"

#include <algorithm>
#include <array>

#include "sim/base/error.hpp"
#include "sim/base/platform.hpp"
#include "sim/base/text.hpp"
#include "sim/io/npy.hpp"

namespace gyro {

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

Matter::Matter(Device& device, const std::vector<RegionSettings>& regions, const MatterNeeds& needs,
               const Matter* earlier)
    : bounds_(boundsOf(regions)) {
    media_ = earlier != nullptr && earlier->media_->suits(regions, needs)
                 ? earlier->media_
                 : std::make_shared<Media>(device, regions, needs);
    std::vector<Solid> solids;
    std::vector<Region> placed;
    for (int slots = 0; const RegionSettings& region : regions) {
        placed.push_back({volumes_.place(device, region),
                          {},
                          media_->mediumOf(placed.size()),
                          region.keepsPulses() ? slots++ : -1});
        solids.push_back(placed.back().solid);
        placed.back().reach = solids.back().reach() * (1 + 1e-9);
        processes_ |= placed.back().medium.processes;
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
    regions_ = Buffer<Region>(device, placed);
    tree_ = Buffer<VolumeNode>(device, volumeTreeOf(solids));
    hasMatter_ = hasMatter_ || tree_.size() > 0;
}

MatterView Matter::view() const {
    return {regions_.data(), tree_.data(), media_->choices(), static_cast<int>(regions_.size()),
            bounds_,         hasMatter_};
}

std::optional<Projectile> projectileOf(const Species& species) {
    const double mass = species.mass / kElectronMass;
    const double charge = species.charge / kElementaryCharge;
    if (species.isPhoton()) return Projectile{ParticleKind::Photon, 1, 0};
    if (std::fabs(mass - 1) < 1e-3 && std::fabs(std::fabs(charge) - 1) < 1e-3)
        return charge < 0 ? Projectile{} : Projectile{ParticleKind::Positron, 1, 1};
    if (mass < 100 || mass > 1e6 || std::fabs(charge) < 0.3 || std::fabs(charge) > 120) return std::nullopt;
    return Projectile{ParticleKind::Heavy, static_cast<float>(mass), static_cast<float>(charge)};
}

}  // namespace gyro
