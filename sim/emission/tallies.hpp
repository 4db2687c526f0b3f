#pragma once

#include <functional>

#include "sim/emission/emission_settings.hpp"
#include "sim/emission/tally_loops.hpp"
#include "sim/emission/totals.hpp"
#include "sim/matter/matter.hpp"

namespace gyro {

using CountsVisitor = std::function<void(const std::string& name, std::vector<std::uint64_t>& counts)>;

/// The counters that records are drained into, in a device's memory.
class Tallies {
public:
    /// Every counter starts at `origin`, which the totals leave out.
    Tallies(Device& device, const Matter& matter, const EmissionSettings& settings, std::uint64_t origin);

    void clear();
    void add(const RecordBatch& batch);
    /// Call after every step.
    void carry();

    /// Shows `change` every counter, in a form that no device bears on and that adds up over processes, and
    /// takes on what it leaves. The origin must be zero.
    void exchangeCounts(const CountsVisitor& change);

    /// All but `yields`. The spectrum is read as far as `channels`.
    EmissionTotals totals(double restEnergy, std::size_t channels) const;

    /// Weighted counts.
    std::vector<std::uint64_t> map() const;
    const MapGrid& grid() const { return grid_; }

    RegionSums* sums() const { return sums_.data(); }
    std::size_t sumCopies() const { return sumCopies_; }

private:
    std::vector<std::uint64_t> foldedBusy() const;
    std::vector<RegionSums> foldedSums() const;
    std::vector<std::uint64_t> readCounts(const Buffer<std::uint64_t>& counters, std::size_t count) const;

    Device* device_;
    std::vector<SpectralLine> lines_;
    std::uint64_t weight_, origin_;
    BusyLayout layout_;
    MapGrid grid_;
    std::size_t busyCopies_, sumCopies_;
    Buffer<std::uint64_t> busy_, continuum_, map_;
    Buffer<RegionSums> sums_;
};

}  // namespace gyro
