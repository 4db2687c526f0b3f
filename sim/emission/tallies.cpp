#include "sim/emission/tallies.hpp"

#include <algorithm>

#include "sim/core/error.hpp"
#include "sim/core/for_each.hpp"
#include "sim/emission/strategy_loops.hpp"

namespace gyro {
namespace {

MapGrid mapGridOver(const Bounds& bounds, std::size_t side) {
    MapGrid grid{bounds.low, {}, side};
    for (int a = 0; a < 3; ++a)
        grid.cellsPerMetre[a] = static_cast<double>(side) / std::max(bounds.high[a] - bounds.low[a], 1e-30);
    return grid;
}

}  // namespace

Tallies::Tallies(Device& device, const Matter& matter, const EmissionSettings& settings, std::uint64_t origin)
    : device_(&device),
      lines_(matter.lines()),
      weight_(static_cast<std::uint64_t>(settings.thinning)),
      origin_(origin),
      layout_{static_cast<std::size_t>(matter.view().regionCount), lines_.size()},
      grid_(mapGridOver(matter.view().bounds, static_cast<std::size_t>(settings.mapCells))),
      busyCopies_(device.backend() == Backend::Cuda ? 32 : 8),
      sumCopies_(std::max<std::size_t>(1, (device.backend() == Backend::Cuda ? 1024 : 64) / layout_.regions)),
      busy_(device, busyCopies_ * layout_.size()),
      continuum_(device, kChannels),
      map_(device, grid_.side * grid_.side * grid_.side),
      sums_(device, sumCopies_ * layout_.regions) {
    clear();
}

void Tallies::clear() {
    for (const Buffer<std::uint64_t>* counters : {&busy_, &continuum_, &map_})
        forEach(*device_, counters->size(), SetCounters{counters->data(), origin_}, 1 << 18);
    sums_.zero();
}

void Tallies::add(const RecordBatch& batch) {
    const bool onGpu = device_->backend() == Backend::Cuda;
    const std::size_t perLane = onGpu ? std::clamp<std::size_t>(batch.count >> 16, 1, 256) : 2048;
    const std::size_t lanes = (batch.count + perLane - 1) / perLane;
    forEach(*device_, lanes,
            TallyRecords{batch, perLane, onGpu ? 1 : perLane, onGpu ? lanes : 1, layout_, busy_.data(),
                         busyCopies_, continuum_.data(), grid_, map_.data()},
            1);
}

void Tallies::carry() {
    forEach(*device_, sums_.size(), CarrySums{sums_.data()});
}

std::vector<std::uint64_t> Tallies::readCounts(const Buffer<std::uint64_t>& counters,
                                               std::size_t count) const {
    std::vector<std::uint64_t> counts = counters.read(0, count);
    for (std::uint64_t& value : counts) value = (value - origin_) * weight_;
    return counts;
}

std::vector<std::uint64_t> Tallies::map() const {
    return readCounts(map_, map_.size());
}

EmissionTotals Tallies::totals(double restEnergy, std::size_t channels) const {
    const std::vector<std::uint64_t> copies = busy_.read();
    std::vector<std::uint64_t> busy(layout_.size());
    for (std::size_t copy = 0; copy < copies.size(); copy += busy.size()) {
        for (std::size_t i = 0; i < busy.size(); ++i) busy[i] += copies[copy + i] - origin_;
    }

    EmissionTotals totals;
    totals.weight = weight_;
    totals.checksum = busy[BusyLayout::kChecksum];
    totals.spectrum = readCounts(continuum_, std::max(channels, kLightChannels));
    for (std::size_t channel = 0; channel < kLightChannels; ++channel)
        totals.spectrum[channel] = busy[BusyLayout::light(channel)] * weight_;
    for (const SpectralLine& line : lines_) {
        const std::uint64_t count = busy[layout_.line(totals.lines.size())] * weight_;
        totals.lines.push_back({line.name, line.energy, count});
        if (channelOf(line.energy) < totals.spectrum.size()) totals.spectrum[channelOf(line.energy)] += count;
    }

    const std::vector<RegionSums> sums = sums_.read();
    for (std::size_t index = 0; index < layout_.regions; ++index) {
        RegionSums sum{};
        for (const RegionSums& copy : std::span(sums).subspan(index * sumCopies_, sumCopies_)) {
            sum.path.merge(copy.path);
            sum.deposited.merge(copy.deposited);
            sum.radiated.merge(copy.radiated);
        }
        RegionTotals region{sum.path.value(), sum.deposited.value() * restEnergy,
                            sum.radiated.value() * restEnergy};
        for (std::size_t process = 0; process < kProcesses; ++process) {
            const std::uint64_t records = busy[BusyLayout::process(index, process)];
            region.secondaries += region.byProcess[process] = records * weight_;
            totals.records += records;
        }
        totals.regions.push_back(region);
    }
    if (totals.records > std::numeric_limits<std::int64_t>::max() / weight_)
        throw InputError(
            "emission.thinning: the weighted count has passed 9e18, the most that a tally holds. Lower the "
            "rates.");
    return totals;
}

}  // namespace gyro
