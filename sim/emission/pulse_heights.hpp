#pragma once

#include "sim/emission/tally_loops.hpp"
#include "sim/matter/region_settings.hpp"
#include "sim/particles/particles.hpp"

namespace gyro {

/// The histograms of what each primary and its descendants deposit, for the regions that ask for one.
class PulseHeights {
public:
    /// It goes on with the histograms of `earlier`, unless that is null.
    PulseHeights(Device& device, const std::vector<RegionSettings>& regions, Sources sources,
                 const PulseHeights* earlier);

    /// By slot and then by primary: the quanta of its present life.
    std::uint64_t* const* openPulsesOf(std::size_t source) const { return pointers_.at(source).data(); }
    /// The region of each slot.
    const std::vector<std::size_t>& regions() const { return regions_; }

    void clear() const;
    /// Enters the pulses of the primaries that have been recycled since their `counters` were kept.
    void closeLives(std::size_t source, const TrackCounters* counters) const;
    void serialize(Archive& archive) const;
    /// By channelOf(), as far as `channels`. Pulses that are still open count as they are.
    std::vector<std::uint64_t> read(std::size_t slot, std::size_t channels = kChannels) const;

private:
    Device* device_;
    Sources sources_;
    std::vector<std::size_t> regions_;
    std::vector<std::vector<Column<std::uint64_t>>> open_;  ///< By source and slot.
    std::vector<Buffer<std::uint64_t*>> pointers_;
    std::shared_ptr<const Buffer<std::uint64_t>> closed_;
    Buffer<std::uint64_t> scratch_;
};

/// The channels that hold anything, at their middles.
std::vector<SpectrumBar> barsOfChannels(std::span<const std::uint64_t> counts);

struct CountPulse {
    std::uint64_t* pulses;
    std::uint64_t* histogram;
    /// If these are set, only a life that has ended is counted, and its pulse is cleared.
    const TrackCounters* counters = nullptr;
    const Birth* births = nullptr;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        if (pulses[i] == 0 || (counters != nullptr && counters[i].life == births[i].life)) return;
        // The little more keeps a whole round energy in its own channel, whichever way it was rounded.
        fetchAdd(histogram[channelOf(static_cast<double>(pulses[i]) *
                                     (kElectronRestEv / kQuantaPerRestEnergy * (1 + 1e-7)))],
                 1);
        if (counters != nullptr) pulses[i] = 0;
    }
};

}  // namespace gyro
