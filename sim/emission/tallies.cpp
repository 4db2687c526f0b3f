#include "sim/emission/tallies.hpp"

#include <algorithm>
#include <bit>

#include "sim/base/error.hpp"
#include "sim/compute/for_each.hpp"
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

Tallies::Tallies(Device& device, const Matter& matter, const EmissionSettings& settings,
                 const std::vector<DoseSettings>& doses, std::uint64_t origin)
    : device_(&device),
      lines_(matter.media().lines()),
      firstMLine_(matter.media().firstMLine()),
      hasOneWeight_(settings.forcing == 1 && (!settings.follow || settings.thinning == 1)),
      weight_(hasOneWeight_ ? static_cast<std::uint64_t>(settings.thinning) : 1),
      forcing_(static_cast<std::uint64_t>(settings.forcing)),
      origin_(origin),
      layout_{static_cast<std::size_t>(matter.view().regionCount), lines_.size()},
      grid_(mapGridOver(matter.view().bounds, static_cast<std::size_t>(settings.mapCells))),
      busyCopies_(device.backend() == Backend::Cuda ? 32 : 8),
      sumCopies_(std::max<std::size_t>(1, (device.backend() == Backend::Cuda ? 1024 : 64) / layout_.regions)),
      busy_(device, busyCopies_ * layout_.size()),
      continuum_(device, kChannels),
      map_(device, grid_.side * grid_.side * grid_.side),
      sums_(device, sumCopies_ * layout_.regions),
      cascadeSums_(device, kCascadeCopies),
      doses_(device, doses) {
    clear();
}

void Tallies::clear() {
    for (const Buffer<std::uint64_t>* counters : {&busy_, &continuum_, &map_})
        forEach(*device_, counters->size(), SetCounters{counters->data(), origin_}, 1 << 18);
    sums_.zero();
    cascadeSums_.zero();
    doses_.clear();
}

void Tallies::add(const RecordBatch& batch) {
    const bool onGpu = device_->backend() == Backend::Cuda;
    const std::size_t perLane = onGpu ? std::clamp<std::size_t>(batch.count >> 16, 1, 256) : 2048;
    const std::size_t lanes = (batch.count + perLane - 1) / perLane;
    forEach(*device_, lanes,
            TallyRecords{batch, perLane, onGpu ? 1 : perLane, onGpu ? lanes : 1, layout_, busy_.data(),
                         busyCopies_, continuum_.data(), grid_, map_.data(),
                         hasOneWeight_ ? 0 : static_cast<double>(forcing_)},
            1);
}

void Tallies::carry() {
    forEach(*device_, sums_.size(), CarrySums{sums_.data()});
}

void Tallies::carryCascadeSums() {
    static_assert(sizeof(CascadeSums) == sizeof(RegionSums));
    forEach(*device_, cascadeSums_.size(), CarrySums{reinterpret_cast<RegionSums*>(cascadeSums_.data())});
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

std::vector<std::uint64_t> Tallies::foldedBusy() const {
    const std::vector<std::uint64_t> copies = busy_.read();
    std::vector<std::uint64_t> busy(layout_.size());
    for (std::size_t copy = 0; copy < copies.size(); copy += busy.size()) {
        for (std::size_t i = 0; i < busy.size(); ++i) busy[i] += copies[copy + i] - origin_;
    }
    return busy;
}

std::vector<RegionSums> Tallies::foldedSums() const {
    std::vector<RegionSums> sums(layout_.regions);
    for (std::size_t i = 0; const RegionSums& copy : sums_.read()) {
        RegionSums& sum = sums[i++ / sumCopies_];
        sum.path.merge(copy.path);
        sum.deposited.merge(copy.deposited);
        sum.radiated.merge(copy.radiated);
    }
    return sums;
}

CascadeSums Tallies::foldedCascadeSums() const {
    CascadeSums sums{};
    for (const CascadeSums& copy : cascadeSums_.read()) {
        sums.escaped.merge(copy.escaped);
        sums.trapped.merge(copy.trapped);
        sums.crowded.merge(copy.crowded);
    }
    return sums;
}

void Tallies::exchangeCounts(const CountsVisitor& change) {
    std::vector<std::uint64_t> busy = foldedBusy();
    std::vector<std::uint64_t> continuum = continuum_.read();
    std::vector<std::uint64_t> map = map_.read();
    constexpr std::size_t kWords = sizeof(RegionSums) / sizeof(std::uint64_t);
    std::vector<std::uint64_t> digits(layout_.regions * kWords);
    std::memcpy(digits.data(), foldedSums().data(), digits.size() * sizeof(std::uint64_t));
    std::vector<std::uint64_t> later(busy.begin() + static_cast<std::ptrdiff_t>(layout_.line(firstMLine_)),
                                     busy.end());
    busy.resize(layout_.line(firstMLine_));
    auto cascade = std::bit_cast<std::array<std::uint64_t, kWords>>(foldedCascadeSums());
    later.insert(later.begin(), cascade.begin(), cascade.end());
    change("busy", busy);
    change("continuum", continuum);
    change("map", map);
    change("sums", digits);
    change("later", later);
    for (std::size_t i = 0; i < doses_.count(); ++i)
        doses_.exchangeCounts(
            i, [&](std::vector<std::uint64_t>& counts) { change(fmt::format("dose.{}", i), counts); });

    busy_.zero();
    sums_.zero();
    cascadeSums_.zero();
    device_->upload(cascadeSums_.data(), later.data(), sizeof(CascadeSums));
    busy.insert(busy.end(), later.begin() + kWords, later.end());
    busy_.write(busy);
    continuum_.write(continuum);
    map_.write(map);
    for (std::size_t region = 0; region < layout_.regions; ++region)
        device_->upload(sums_.data() + region * sumCopies_, &digits[region * kWords], sizeof(RegionSums));
    carry();
    carryCascadeSums();
}

EmissionTotals Tallies::totals(std::size_t channels) const {
    constexpr double kRestEnergy = kElectronMass * kLightSpeed * kLightSpeed;
    const std::vector<std::uint64_t> busy = foldedBusy();
    EmissionTotals totals;
    totals.weight = weight_;
    totals.forcing = forcing_;
    totals.escaped = foldedCascadeSums().escaped.value() * kRestEnergy;
    totals.checksum = busy[BusyLayout::kChecksum];
    totals.spectrum = readCounts(continuum_, std::max(channels, kLightChannels));
    for (std::size_t channel = 0; channel < kLightChannels; ++channel)
        totals.spectrum[channel] = busy[BusyLayout::light(channel)] * weight_;
    for (const SpectralLine& line : lines_) {
        const std::uint64_t count = busy[layout_.line(totals.lines.size())] * weight_;
        totals.lines.push_back({line.name, line.energy, count});
        if (channelOf(line.energy) < totals.spectrum.size()) totals.spectrum[channelOf(line.energy)] += count;
    }

    const std::vector<RegionSums> sums = foldedSums();
    for (std::size_t index = 0; index < layout_.regions; ++index) {
        const RegionSums& sum = sums[index];
        RegionTotals region{sum.path.value(), sum.deposited.value() * kRestEnergy,
                            sum.radiated.value() * kRestEnergy};
        for (std::size_t process = 0; process < kProcesses; ++process) {
            const std::uint64_t records = busy[layout_.process(index, process)];
            region.secondaries += region.byProcess[process] = records * weight_;
            totals.records += records;
        }
        totals.regions.push_back(region);
    }
    if (totals.records > std::numeric_limits<std::int64_t>::max() / weight_)
        throw InputError(
            "emission.thinning: the weighted count has passed 9e18, the most that a tally holds. Lower the "
            "rates.");
    if (!hasOneWeight_) totals.records = busy[layout_.records()];
    return totals;
}

}  // namespace gyro
