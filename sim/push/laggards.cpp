#include "sim/push/laggards.hpp"

#include "sim/compute/for_each.hpp"

namespace gyro {

Laggards::Laggards(Device& device, const Sources& sources)
    : device_(&device), counters_(device, sources.size()) {
    counters_.zero();
    for (const std::shared_ptr<const Particles>& source : sources) {
        ParticleStore& store = source->store();
        own_.push_back(
            {store.count(),
             store.column<double>("substep.lag", Lifetime::OptionalState),
             store.column<double>("substep.length"),
             {store.column<std::uint64_t>("substep.list_0"), store.column<std::uint64_t>("substep.list_1")},
             store.column<std::uint32_t>("substep.steps_left", Lifetime::OptionalState)});
    }
}

LaggardsView Laggards::fill(std::size_t source) {
    wasFilled_ = true;
    const OfSource& own = own_.at(source);
    return {own.lags.data(), own.lengths.data(), own.lists[1 - turn_].data(), counters_.data() + source,
            own.stepsLeft.data()};
}

bool Laggards::countNext() {
    if (!std::exchange(wasFilled_, false)) return false;  // That saves waiting for a GPU.
    nextCounts_ = counters_.read();
    if (std::ranges::max(nextCounts_) == 0) return false;
    counters_.zero();
    return true;
}

void Laggards::beginRound() {
    presentCounts_ = nextCounts_;
    turn_ = 1 - turn_;
}

void Laggards::relist(std::uint32_t stepsLeft) {
    counters_.zero();
    for (std::size_t i = 0; i < own_.size(); ++i)
        forEach(*device_, own_[i].particles, ListLaggard{fill(i), stepsLeft});
}

void Laggards::clear() {
    counters_.zero();
    for (const OfSource& own : own_) {
        device_->zero(own.lags.data(), own.particles * sizeof(double));
        device_->zero(own.stepsLeft.data(), own.particles * sizeof(std::uint32_t));
    }
}

}  // namespace gyro
