#include "sim/detect/crossings.hpp"

#include "sim/compute/for_each.hpp"
#include "sim/emission/emission.hpp"

namespace gyro {

Crossings::Crossings(Device& device, std::vector<DetectorSettings> detectors,
                     std::span<const Conductor> conductors, const Sources& sources, bool isGuided,
                     std::int64_t forcing, const Crossings* earlier)
    : device_(device),
      detectors_(std::move(detectors)),
      conductors_(device, conductors),
      isGuided_(isGuided),
      tallies_(earlier != nullptr ? earlier->tallies_
                                  : std::make_shared<DetectorTallies>(device, detectors_, forcing)),
      hits_(device, detectors_.empty() ? 0 : 4096),
      hitCount_(device, 1),
      startsInside_(device, 1) {
    hitCount_.zero();
    for (const std::shared_ptr<const Particles>& source : sources) {
        ParticleStore& store = source->store();
        columns_.push_back({store.column<Vec3d>("crossings.start_x"),
                            store.column<Vec3d>("crossings.start_u"), store.column<double>(kTimesLeftColumn),
                            store.column<Stop>("crossings.stop")});
    }
}

void Crossings::beginRound(Stepper& stepper) {
    for (std::size_t i = 0; i < columns_.size(); ++i)
        forEach(device_, stepper.moving(i).count,
                KeepPathStart{stepper.sources()[i]->view(), stepper.moving(i), columns_[i].startX.data(),
                              columns_[i].startU.data()},
                8192);
}

template <bool kThroughMatter>
void Crossings::find(Stepper& stepper, std::size_t source, ActiveList active, Interval step) {
    const Columns& own = columns_[source];
    const Population& population = stepper.sources()[source]->population();
    WalkContext walk =
        kThroughMatter ? emissionOf(stepper)->walkContextOf(stepper, source, step) : WalkContext{};
    walk.timesLeftAtStop = nullptr;
    const auto run = [&] {
        forEach(device_, active.count,
                FindCrossings<kThroughMatter>{stepper.sources()[source]->view(),
                                              active,
                                              own.startX.data(),
                                              own.startU.data(),
                                              stepper.forceOn(source),
                                              stepper.roundOf(source, step),
                                              stepper.scales().sources[source].life,
                                              isGuided_,
                                              tallies_->detectors(),
                                              static_cast<int>(detectors_.size()),
                                              conductors_.view(),
                                              static_cast<std::int64_t>(population.localIds().first),
                                              static_cast<std::int32_t>(source),
                                              pdgCodeOf(population.settings),
                                              population.species.restEnergy() / kElectronVolt,
                                              walk,
                                              hits_.data(),
                                              hits_.size(),
                                              hitCount_.data(),
                                              startsInside_.at(0),
                                              own.timesLeft.data(),
                                              own.stops.data()},
                kThroughMatter ? 64 : 1024);
    };
    run();
    const std::size_t count = detectors_.empty() ? 0 : hitCount_.read().front();
    if (count == 0) return;
    hitCount_.zero();
    if (count > hits_.size()) {
        hits_ = Buffer<Hit>(device_, count + count / 2);
        run();
        hitCount_.zero();
    }
    addHits(hits_, count);
}

void Crossings::addHits(const Buffer<Hit>& hits, std::size_t count) const {
    tallies_->add(hits.data(), count);
    if (const HitListener listener = listener_.lock()) (*listener)(hits.read(0, count));
}

void Crossings::apply(Stepper& stepper, Interval step) {
    const Emission* emission = emissionOf(stepper);
    const bool hasMatter = emission != nullptr && emission->matter().view().hasMatter;
    // A slice keeps both the time of a launch and the memory for its hits in bounds.
    const std::size_t slice = std::min(hasMatter ? device_.maxHeavyItems() : SIZE_MAX,
                                       (std::size_t{1} << 22) / (detectors_.size() + 1));
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        const ActiveList moving = stepper.moving(i);
        for (std::size_t first = 0; first < moving.count; first += slice) {
            if (hasMatter) find<true>(stepper, i, moving.slice(first, slice), step);
            if (!hasMatter) find<false>(stepper, i, moving.slice(first, slice), step);
        }
    }
}

void Crossings::absorb(Stepper& stepper, Interval step) const {
    for (std::size_t i = 0; i < columns_.size(); ++i)
        forEach(device_, stepper.moving(i).count,
                StopParticle{stepper.sources()[i]->view(), stepper.moving(i), columns_[i].timesLeft.data(),
                             columns_[i].stops.data(), stepper.roundOf(i, step).lags},
                1 << 14);
}

void Crossings::restart() {
    tallies_->clear();
    startsInside_.clear();
}

void Crossings::serialize(Archive& archive) {
    startsInside_.serialize(archive, "crossings.starts_inside");
    if (!detectors_.empty())
        tallies_->exchangeCounts(
            [&](std::vector<std::uint64_t>& counts) { archive.counts("crossings.counts", counts); });
}

Words Crossings::warnings(const Stepper& /*stepper*/, std::span<const Moments> /*moments*/) const {
    if (conductors_.view().count == 0 || startsInside_.read().front() == 0) return {};
    return {"some particles start inside an electrode or head straight into it, and stop at once."};
}

}  // namespace gyro
