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
    static constexpr std::size_t kCascadeCopies = 64;

    /// Every counter starts at `origin`, which the totals leave out.
    Tallies(Device& device, const Matter& matter, const EmissionSettings& settings,
            const std::vector<DoseSettings>& doses, std::uint64_t origin);

    void clear();
    void add(const RecordBatch& batch);
    /// Call the first after every step, and the second too where secondaries were followed.
    void carry();
    void carryCascadeSums();

    /// Shows `change` every counter, in a form that no device bears on and that adds up over processes, and
    /// takes on what it leaves. The origin must be zero.
    void exchangeCounts(const CountsVisitor& change);

    /// All but `yields`. The spectrum is read as far as `channels`.
    EmissionTotals totals(std::size_t channels) const;

    /// Weighted counts, in units of 1/forcing.
    std::vector<std::uint64_t> map() const;
    const MapGrid& grid() const { return grid_; }

    RegionSums* sums() const { return sums_.data(); }
    std::size_t sumCopies() const { return sumCopies_; }
    CascadeSums* cascadeSums() const { return cascadeSums_.data(); }
    CascadeSums foldedCascadeSums() const;
    const Doses& doses() const { return doses_; }

private:
    std::vector<std::uint64_t> foldedBusy() const;
    std::vector<RegionSums> foldedSums() const;
    std::vector<std::uint64_t> readCounts(const Buffer<std::uint64_t>& counters, std::size_t count) const;

    Device* device_;
    std::vector<SpectralLine> lines_;
    std::size_t firstMLine_;
    bool hasOneWeight_;
    std::uint64_t weight_, forcing_, origin_;
    BusyLayout layout_;
    MapGrid grid_;
    std::size_t busyCopies_, sumCopies_;
    Buffer<std::uint64_t> busy_, continuum_, map_;
    Buffer<RegionSums> sums_;
    Buffer<CascadeSums> cascadeSums_;
    Doses doses_;
};

}  // namespace gyro
