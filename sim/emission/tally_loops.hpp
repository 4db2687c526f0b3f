// The last step: every record is added to integer tallies, so no order of records changes a bit of them.

#pragma once

#include "sim/emission/channels.hpp"
#include "sim/emission/record_batch.hpp"
#include "sim/emission/walk_context.hpp"

namespace gyro {

/// Counts hits in bins that other threads share. Hits in a row on one bin make one addition.
class RunCounter {
public:
    GYRO_HOST_DEVICE void count(std::uint64_t* bin, std::uint64_t amount = 1) {
        if (bin != bin_) flush();
        bin_ = bin;
        hits_ += amount;
    }

    GYRO_HOST_DEVICE void flush() {
        if (hits_ > 0) fetchAdd(*bin_, hits_);
        hits_ = 0;
    }

private:
    std::uint64_t* bin_ = nullptr;
    std::uint64_t hits_ = 0;
};

/// Equal voxels over a box, with z running fastest.
struct MapGrid {
    Vec3d origin, cellsPerMetre;
    std::size_t side = 1;

    GYRO_HOST_DEVICE std::size_t cellOf(Vec3d x) const {
        std::size_t cell = 0;
        for (int a = 0; a < 3; ++a) {
            const double place = (x[a] - origin[a]) * cellsPerMetre[a];
            cell =
                cell * side +
                (place > 0 ? static_cast<std::size_t>(std::fmin(place, static_cast<double>(side - 1))) : 0);
        }
        return cell;
    }
};

/// The few counters that most records hit. There are several copies of them, so that threads seldom meet.
struct BusyLayout {
    std::size_t regions = 0, lines = 0;

    /// Checkpoints of format 1 hold the counters up to the first M line, so annihilation comes last.
    static constexpr auto kEarlyProcesses = static_cast<std::size_t>(Process::Annihilation);

    static constexpr std::size_t kChecksum = 0;
    GYRO_HOST_DEVICE static std::size_t light(std::size_t channel) { return 1 + channel; }
    GYRO_HOST_DEVICE std::size_t process(std::size_t region, std::size_t which) const {
        return which < kEarlyProcesses ? light(kLightChannels) + region * kEarlyProcesses + which
                                       : line(lines) + region;
    }
    GYRO_HOST_DEVICE std::size_t line(std::size_t which) const { return process(regions, 0) + which; }
    /// It is kept only where the records' weights differ.
    GYRO_HOST_DEVICE std::size_t records() const { return line(lines) + regions; }
    GYRO_HOST_DEVICE std::size_t size() const { return records() + 1; }
};

/// One lane's share of a batch. On a GPU neighbouring lanes take neighbouring records; on the CPU each takes
/// a run.
struct TallyRecords {
    RecordBatch batch;
    std::size_t perLane, laneStep, recordStep;
    BusyLayout layout;
    std::uint64_t* busy;
    std::size_t copies;
    std::uint64_t* continuum;  ///< Lines join the spectrum when it is read.
    MapGrid grid;
    std::uint64_t* map;
    /// What a weight of 1 counts for. It is zero where all weights are the same, and each record counts once.
    double countsPerWeight;

    GYRO_HOST_DEVICE void operator()(std::size_t lane) const {
        std::uint64_t* own = busy + lane % copies * layout.size();
        std::uint64_t checksum = 0;
        RunCounter processes;
        RunCounter spectrum;
        RunCounter voxels;
        RunCounter records;
        for (std::size_t n = 0, i = lane * laneStep; n < perLane && i < batch.count; ++n, i += recordStep) {
            const Secondary record = batch[i];
            checksum += hashOf(record);
            const auto amount = countsPerWeight > 0
                                    ? static_cast<std::uint64_t>(std::rint(record.weight * countsPerWeight))
                                    : 1;
            if (countsPerWeight > 0) records.count(own + layout.records());
            processes.count(own + layout.process(static_cast<std::size_t>(record.region),
                                                 static_cast<std::size_t>(record.process)),
                            amount);
            voxels.count(map + grid.cellOf(record.x), amount);
            if (record.line >= 0) {
                spectrum.count(own + layout.line(static_cast<std::size_t>(record.line)), amount);
            } else {
                const std::size_t channel = channelOf(record.energy);
                spectrum.count(
                    channel < kLightChannels ? own + BusyLayout::light(channel) : continuum + channel,
                    amount);
            }
        }
        fetchAdd(own[BusyLayout::kChecksum], checksum);
        processes.flush();
        spectrum.flush();
        voxels.flush();
        records.flush();
    }
};

/// Before a step: keeps the primaries' positions and momenta. Each call takes one component, so that a GPU's
/// stores are coalesced.
struct KeepStarts {
    ParticleView particles;
    ActiveList active;
    Vec3d *startX, *startU;

    GYRO_HOST_DEVICE void operator()(std::size_t item) const {
        const std::size_t component = active.indices != nullptr ? 3 * active[item / 3] + item % 3 : item;
        const double x = reinterpret_cast<const double*>(particles.x)[component];
        const double u = reinterpret_cast<const double*>(particles.u)[component];
        reinterpret_cast<double*>(startX)[component] = x;
        reinterpret_cast<double*>(startU)[component] = u;
    }
};

/// Before a step: enters a life that has ended in the histogram.
struct CloseLife {
    ParticleView particles;
    TrackCounters* trackCounters;
    std::uint64_t* yields;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        if (trackCounters[i].life == particles.birth[i].life) return;
        TrackCounters& counters = trackCounters[i];
        fetchAdd(yields[yieldBinOf(counters.emitted - counters.atBirth)], 1);
        counters = {counters.emitted, counters.emitted, counters.substeps, 0, particles.birth[i].life};
    }
};

/// Enters the lives that CloseLife has not, for a run of primaries.
struct CountOpenLives {
    static constexpr std::size_t kRun = 64;

    ParticleView particles;
    const TrackCounters* trackCounters;
    std::size_t primaries;
    std::uint64_t* yields;

    GYRO_HOST_DEVICE void operator()(std::size_t run) const {
        RunCounter bins;
        for (std::size_t i = run * kRun; i < lesser((run + 1) * kRun, primaries); ++i) {
            if (particles.status[i] != Status::Waiting || trackCounters[i].life != particles.birth[i].life)
                bins.count(yields + yieldBinOf(trackCounters[i].emitted - trackCounters[i].atBirth));
        }
        bins.flush();
    }
};

/// Starts a primary's count of secondaries anew. In a new run, all of its counters do.
struct ResetTrackCounters {
    TrackCounters* trackCounters;
    bool isNewRun;
    std::uint64_t firstIndex;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        if (isNewRun) trackCounters[i] = {firstIndex};
        trackCounters[i].atBirth = trackCounters[i].emitted;
    }
};

struct CarrySums {
    RegionSums* sums;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        RegionSums own = sums[i];  // All loads at once, where each carry would wait for its own.
        own.path.carry();
        own.deposited.carry();
        own.radiated.carry();
        sums[i] = own;
    }
};

}  // namespace gyro
