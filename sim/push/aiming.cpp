#include "sim/push/aiming.hpp"

#include "sim/compute/for_each.hpp"

namespace gyro {

Aiming::Aiming(Device& device, Sources sources, Field field, bool isBackward)
    : device_(device),
      sources_(std::move(sources)),
      field_(std::move(field)),
      direction_(isBackward ? -1 : 1),
      firstMomenta_(sources_.size()),
      count_(device, 1) {
    constexpr std::size_t kSlice = std::size_t{1} << 20;
    std::size_t room = 0;
    for (std::size_t i = 0; i < sources_.size(); ++i) {
        if (!sources_[i]->population().settings.hasPitch()) continue;
        firstMomenta_[i] = sources_[i]->store().column<Vec3d>("particles.first_u", Lifetime::State);
        room = std::max(room, std::min(sources_[i]->count(), kSlice));
    }
    listed_ = Buffer<std::uint64_t>(device, room);
    points_ = Buffer<Vec3d>(device, room);
    magnetic_ = Buffer<Vec3d>(device, room);
    times_ = Buffer<double>(device, room);
}

void Aiming::apply(Stepper& stepper, Interval /*step*/) {
    for (std::size_t i = 0; i < sources_.size(); ++i) {
        if (stepper.scales().sources[i].life.recycle) aim(i, stepper.time(), 1);
    }
}

void Aiming::restart() {
    const Device::Uninterrupted whole(device_);  // A restart cannot be left half done.

    for (std::size_t i = 0; i < sources_.size(); ++i) aim(i, 0, 0);
}

void Aiming::aim(std::size_t source, double from, std::uint32_t firstLife) {
    const Particles& particles = *sources_[source];
    const SourceSettings& settings = particles.population().settings;
    for (std::size_t first = 0; settings.hasPitch() && first < particles.count(); first += listed_.size()) {
        count_.zero();
        forEach(device_, std::min(listed_.size(), particles.count() - first),
                ListNewborn{particles.view(), first, from, direction_, firstLife, count_.data(),
                            listed_.data(), points_.data(), times_.data()},
                1 << 14);
        FieldPass pass{points_.data(), count_.read().front(), 0, magnetic_.data()};
        pass.clocks.times = times_.data();
        field_.evaluate(pass);
        forEach(device_, pass.count,
                AimParticle{particles.view(), particles.source(), settings.pitch.value_or(0), listed_.data(),
                            magnetic_.data(), firstMomenta_[source].data()});
    }
}

}  // namespace gyro
