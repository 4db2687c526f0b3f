#include "sim/particles/particles.hpp"

#include "sim/compute/for_each.hpp"
#include "sim/particles/life_cycle.hpp"

namespace gyro {

Particles::Particles(Device& device, Population population, std::shared_ptr<ParticleStore> store)
    : device_(device),
      population_(std::move(population)),
      store_(std::move(store)),
      source_(population_.source) {
    if (population_.listed.empty()) return;
    listed_ = Buffer<Start>(
        device, std::span(population_.listed).subspan(population_.local.first, population_.local.count));
    source_.listed = listed_.data();
}

void Particles::emit(double release) const {
    store_->activateAll();
    forEach(device_, count(), EmitParticle{view(), source_, release}, 512);
}

ParticleStore Particles::firstStarts(std::size_t first, std::size_t count, double release) const {
    ParticleStore starts(device_, count);
    Source source = source_;
    source.firstStream += first;
    if (source.listed != nullptr) source.listed += first;
    forEach(device_, count, EmitParticle{starts.view(), source, release}, 512);
    return starts;
}

void Particles::serialize(Archive& archive) const {
    store_->serialize(archive, {true, population_.local.first, population_.count},
                      [this](const std::string& name) { return population_.sectionName(name); });
}

}  // namespace gyro
