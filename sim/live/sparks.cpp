#include "sim/live/sparks.hpp"

#include <algorithm>

#include "sim/compute/for_each.hpp"

namespace gyro {

Sparks::Sparks(Simulation& simulation, std::size_t max) : simulation_(simulation), max_(max) {
    listener_ = watchSecondaries(simulation, [this](const RecordBatch& batch) { sample(batch); });
}

void Sparks::listen() {
    if (Emission* emission = emissionOf(simulation_)) emission->addListener(listener_);
}

double Sparks::recordsPerSpark(double recordsPerStep) const {
    return std::max(1.0, recordsPerStep * static_cast<double>(simulation_.scene().view.afterglow) /
                             static_cast<double>(max_));
}

void Sparks::sample(const RecordBatch& batch) {
    ring_.reserve(simulation_.device(), max_);
    const auto count = static_cast<double>(batch.count);
    seen_ += count;
    const double weight = recordsPerSpark(std::max(usual_, seen_ / 2));
    due_ += count / weight;
    const std::size_t taken = std::min({static_cast<std::size_t>(due_), batch.count, max_});
    due_ -= std::floor(due_);
    forEach(simulation_.device(), taken,
            SampleSparks{batch, taken, static_cast<float>(weight), step_ + 1, ring_.data(), max_, taken_});
    taken_ += taken;
}

void Sparks::endStep() {
    usual_ = std::max(std::lerp(usual_, seen_, 0.15), seen_ / 2);
    seen_ = 0;
    ++step_;
}

void Sparks::encode(const Encoding& encoding, Vertex* vertices) const {
    const ViewSettings& view = simulation_.scene().view;
    forEach(
        simulation_.device(), count(),
        EncodeSpark{ring_.data(), encoding, step_, static_cast<float>(view.afterglow),
                    static_cast<float>(recordsPerSpark(usual_)), view.lightFlight * encoding.unit, vertices});
}

}  // namespace gyro
