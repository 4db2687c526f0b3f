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

void Sparks::forget() {
    taken_ = 0;
    hasLight_ = hasXrays_ = false;
}

void Sparks::serialize(Archive& archive) {
    if (archive.isRestoring() ? !archive.has("sparks") : count() == 0) return;
    archive.value("sparks.taken", taken_);
    archive.value("sparks.step", step_);
    archive.value("sparks.usual", usual_);
    ring_.reserve(simulation_.device(), max_);
    archive.copyOnDevice("sparks", ring_.data(), count() * sizeof(Spark));
}

void Sparks::describe(Picture& picture) {
    const std::size_t end = count() > 0 ? (taken_ - 1) % max_ + 1 : 0;
    const std::size_t newest = std::min<std::size_t>(end, 64);
    for (const Spark& spark : ring_.read(end - newest, newest))
        (spark.energy < kBluestLightEv ? hasLight_ : hasXrays_) = true;
    picture.hasLight = hasLight_ && count() > 0;
    picture.hasXrays = hasXrays_ && count() > 0 && showsXrays();
}

void Sparks::encode(const Encoding& encoding, Vertex* vertices) const {
    const ViewSettings& view = simulation_.scene().view;
    forEach(simulation_.device(), count(),
            EncodeSpark{ring_.data(), encoding, step_, static_cast<float>(view.afterglow),
                        static_cast<float>(recordsPerSpark(usual_)), view.lightFlight * encoding.unit,
                        showsXrays(), vertices});
}

}  // namespace gyro
