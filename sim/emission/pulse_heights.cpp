#include "sim/emission/pulse_heights.hpp"

#include "sim/compute/for_each.hpp"

namespace gyro {

PulseHeights::PulseHeights(Device& device, const std::vector<RegionSettings>& regions, Sources sources,
                           const PulseHeights* earlier)
    : device_(&device), sources_(std::move(sources)) {
    for (std::size_t i = 0; i < regions.size(); ++i) {
        if (regions[i].keepsPulses()) regions_.push_back(i);
    }
    for (const std::shared_ptr<const Particles>& source : sources_) {
        std::vector<Column<std::uint64_t>>& columns = open_.emplace_back();
        std::vector<std::uint64_t*> pointers;
        for (std::size_t slot = 0; slot < regions_.size(); ++slot) {
            columns.push_back(source->store().column<std::uint64_t>(
                fmt::format("emission.open_pulses.{}", slot), Lifetime::State));
            pointers.push_back(columns.back().data());
        }
        pointers_.emplace_back(device, pointers);
    }
    closed_ = earlier != nullptr
                  ? earlier->closed_
                  : std::make_shared<const Buffer<std::uint64_t>>(device, regions_.size() * kChannels);
    scratch_ = Buffer<std::uint64_t>(device, regions_.empty() ? 0 : kChannels);
}

void PulseHeights::clear() const {
    closed_->zero();
    for (std::size_t source = 0; source < sources_.size(); ++source) {
        for (const Column<std::uint64_t>& pulses : open_[source]) {
            if (pulses.data() != nullptr)
                device_->zero(pulses.data(), sources_[source]->count() * sizeof(std::uint64_t));
        }
    }
}

void PulseHeights::closeLives(std::size_t source, const TrackCounters* counters) const {
    for (std::size_t slot = 0; slot < regions_.size(); ++slot)
        forEach(*device_, sources_[source]->count(),
                CountPulse{open_[source][slot].data(), closed_->data() + slot * kChannels, counters,
                           sources_[source]->view().birth});
}

void PulseHeights::serialize(Archive& archive) const {
    if (regions_.empty()) return;
    std::vector<std::uint64_t> counts = closed_->read();
    archive.counts("emission.pulses", counts);
    closed_->write(counts);
}

std::vector<std::uint64_t> PulseHeights::read(std::size_t slot, std::size_t channels) const {
    device_->copy(scratch_.data(), closed_->data() + slot * kChannels, channels * sizeof(std::uint64_t));
    for (std::size_t source = 0; source < sources_.size(); ++source)
        forEach(*device_, sources_[source]->count(), CountPulse{open_[source][slot].data(), scratch_.data()});
    return scratch_.read(0, channels);
}

std::vector<SpectrumBar> barsOfChannels(std::span<const std::uint64_t> counts) {
    std::vector<SpectrumBar> bars;
    for (int index = 0; index < kBands; ++index) {
        const Band band = bandAt(index);
        for (std::size_t channel = band.first; channel < band.end && band.offset + channel < counts.size();
             ++channel) {
            if (const std::uint64_t count = counts[band.offset + channel]; count > 0)
                bars.push_back({(2 * static_cast<double>(channel) + 1) * (band.width * 1000) / 2000,
                                static_cast<double>(count)});
        }
    }
    return bars;
}

}  // namespace gyro
