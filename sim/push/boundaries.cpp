#include "sim/push/boundaries.hpp"

#include "sim/compute/for_each.hpp"

namespace gyro {

Boundaries::Boundaries(Device& device, const Field& field) {
    std::vector<FieldBody> bodies = field.bodies();
    std::erase_if(bodies, [](const FieldBody& body) { return !body.absorbs; });
    absorbers_ = Buffer<FieldBody>(device, bodies);
}

void Boundaries::apply(Stepper& stepper, Interval step) {
    for (std::size_t i = 0; i < stepper.sources().size(); ++i) {
        const Particles& source = *stepper.sources()[i];
        const LifeRules& rules = stepper.scales().sources[i].life;
        if (!rules.hasLimits()) continue;
        forEach(stepper.device(), stepper.moving(i).count,
                AgeParticle{source.view(), stepper.moving(i), source.source(), rules, absorbers_.data(),
                            absorbers_.size(), stepper.roundOf(i, step)});
    }
}

bool Boundaries::endsParticles(const Stepper& stepper) const {
    return std::ranges::any_of(stepper.scales().sources,
                               [](const SourceScales& source) { return source.life.hasLimits(); });
}

}  // namespace gyro
