#include "sim/live/tracks.hpp"

#include "sim/cascade/cascade.hpp"
#include "sim/compute/for_each.hpp"

namespace gyro {

void Tracks::listen(std::size_t primaries, double radius) {
    auto* cascade = simulation_.find<Cascade>();
    isListening_ = cascade != nullptr && primaries > 0;
    if (isListening_ && ring_.size() == 0) {
        ring_ = Buffer<TrackSegment>(simulation_.device(), max_);
        counts_ = Buffer<TrackCounts>(simulation_.device(), 1);
        counts_.zero();
    }
    if (cascade != nullptr)
        cascade->traceInto(
            {ring_.data(), counts_.data(), taken_, max_, primaries, static_cast<float>(radius / 250)});
}

void Tracks::endStep() {
    if (simulation_.time() > time_) step_ = simulation_.time() - time_;
    time_ = simulation_.time();
    if (!isListening_) return;
    const TrackCounts counts = counts_.read().front();
    counts_.zero();
    taken_ += std::min<std::size_t>(counts.segments, max_);
    for (std::size_t kind = 0; kind < std::size(counts.byKind); ++kind)
        kinds_ |= counts.byKind[kind] > 0 ? 1U << kind : 0;
}

void Tracks::forget() {
    taken_ = kinds_ = 0;
    time_ = 0;
}

void Tracks::serialize(Archive& archive) {
    if (!isListening_ || (archive.isRestoring() && !archive.has("tracks"))) return;
    archive.value("tracks.taken", taken_);
    archive.value("tracks.time", time_);
    archive.copyOnDevice("tracks", ring_.data(), count() * sizeof(TrackSegment));
}

void Tracks::encode(Picture& picture, Vertex* vertices) const {
    picture.trackKinds = count() > 0 ? kinds_ : 0;
    const double afterglow = step_ * static_cast<double>(simulation_.scene().view.afterglow);
    forEach(simulation_.device(), count(),
            EncodeTrack{ring_.data(), picture.encoding, simulation_.time(), static_cast<float>(afterglow),
                        vertices});
}

}  // namespace gyro
