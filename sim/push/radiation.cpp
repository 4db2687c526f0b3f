#include "sim/push/radiation.hpp"

#include "sim/compute/for_each.hpp"

namespace gyro {

void Radiation::apply(Stepper& stepper, Interval step) {
    for (std::size_t i = 0; i < stepper.sources().size(); ++i) {
        const Particles& source = *stepper.sources()[i];
        const Species& species = source.population().species;
        const Force force = isGuided_ ? Force{species.charge / species.mass, {}} : stepper.forceOn(i);
        const double tau =
            2 * kCoulombConstant * square(species.charge) / (3 * species.restEnergy() * kLightSpeed);
        forEach(stepper.device(), stepper.moving(i).count,
                Radiate{source.view(), stepper.moving(i), force, stepper.roundOf(i, step), tau,
                        kPlanck / kTwoPi / species.restEnergy(), isQuantum_.at(0)});
    }
}

Words Radiation::warnings(const Stepper& /*stepper*/, std::span<const Moments> /*moments*/) const {
    if (isQuantum_.read().front() == 0) return {};
    return {
        "run.radiation is classical, and the quantum parameter χ of some particles is above 0.01, where that "
        "overstates the loss by more than 5%."};
}

}  // namespace gyro
