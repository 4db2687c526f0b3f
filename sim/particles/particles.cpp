#include "sim/particles/particles.hpp"

#include "sim/compute/for_each.hpp"

namespace gyro {

Particles::Particles(Device& device, std::size_t count)
    : device_(&device),
      x_(device, count),
      u_(device, count),
      b_(device, count),
      birth_(device, count),
      status_(device, count),
      stageX_(device, count),
      stageU_(device, count),
      xSum_(device, count),
      uSum_(device, count) {}

void Particles::emit(const Population& population, double release) {
    listed_ = Buffer<Start>(*device_, population.listed);
    source_ = population.source;
    source_.listed = listed_.data();
    forEach(*device_, count(), EmitParticle{view(), source_, release}, 512);
}

template <typename Stage>
void Particles::runStages(const StageContext& context, const FieldPass& pass, bool firstNeedsField) {
    for (int stage = 0; stage < Stage::kStages; ++stage) {
        if (stage > 0 || firstNeedsField) pass(stage == 0 ? x_.data() : stageX_.data(), b_.data());
        forEach(*device_, count(), Stage{context, stage});
    }
}

void Particles::move(Integrator integrator, const FieldPass& pass, const Force& force, Interval step) {
    const StageContext context{
        view(), {stageX_.data(), stageU_.data(), xSum_.data(), uSum_.data()}, force, step};
    switch (integrator) {
        case Integrator::Rk4: runStages<Rk4Stage>(context, pass, true); break;
        case Integrator::Nystrom: runStages<NystromStage>(context, pass, true); break;
        case Integrator::Boris: runStages<BorisStage>(context, pass, false); break;
    }
}

void Particles::age(const LifeRules& rules, Interval step) {
    if (rules.apply()) forEach(*device_, count(), AgeParticle{view(), source_, rules, step});
}

void Particles::serialize(Archive& archive) {
    static_assert(sizeof(Birth) == 48);
    constexpr Archive::Scope kEach = Archive::Scope::PerParticle;
    archive.array("particles.x", kEach, *device_, x_);
    archive.array("particles.u", kEach, *device_, u_);
    archive.array("particles.b", kEach, *device_, b_);
    archive.array("particles.birth", kEach, *device_, birth_);
    archive.array("particles.status", kEach, *device_, status_);
}

std::vector<ParticleRecord> Particles::read(std::size_t first, std::size_t count) const {
    const std::vector<Vec3d> x = x_.read(first, count);
    const std::vector<Vec3d> u = u_.read(first, count);
    const std::vector<Birth> birth = birth_.read(first, count);
    const std::vector<Status> status = status_.read(first, count);
    std::vector<ParticleRecord> records(count);
    for (std::size_t i = 0; i < count; ++i) {
        records[i] = {static_cast<std::int64_t>(source_.firstId + first + i), x[i], u[i],
                      static_cast<std::int32_t>(status[i]), birth[i].life};
    }
    return records;
}

}  // namespace gyro
