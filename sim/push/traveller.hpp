// What a particle holds in registers during a stride, and the plain step that needs nothing else.

#pragma once

#include "sim/push/stages.hpp"

namespace gyro {

/// A ball in which a step is plain if it stays under two limits.
struct Haven {
    Vec3d center;
    double radius2 = -1;
    double path2 = 0, turn2 = 0;
};

/// What a haven among formulas asks besides.
struct FormulaTerms {
    double leastGamma2 = 0, mostBoost2 = 0;  ///< The second is of Force::electric.
    double nextRadius = 0;                   ///< The first to try for the next haven.

    GYRO_HOST_DEVICE bool holdFor(Vec3d u, const Force& force) const {
        return int{1 + dot(u, u) >= leastGamma2} + int{dot(force.electric, force.electric) <= mostBoost2} ==
               2;
    }
};

/// A particle's next step or substep.
struct Hop {
    enum class Kind : std::uint8_t { None, Step, Substep };

    Kind kind = Kind::None;
    int step = 0;          ///< Within the stride.
    int plainUntil = 0;    ///< The haven holds for the steps before this one.
    int substepsLeft = 0;  ///< To this launch.
    double h = 0;
    Haven haven{};
    FormulaTerms terms{};
};

/// Where a hop would take a particle.
struct Landing {
    Start end;
    Vec3d keptU;  ///< `end.u` with the energy that it should have.
    bool isPlain;
};

/// What a hop needs to know of the force and the step control.
struct Dynamics {
    double chargeOverMass;
    Vec3d uniformElectric;  ///< As in Force.
    bool hasLocalElectric, isAdaptive;

    GYRO_HOST_DEVICE Force forceIn(const FieldValue& field) const {
        const Force force{chargeOverMass, uniformElectric, &field.electric};
        return hasLocalElectric ? force.at(0) : force;
    }
};

/// All that changes in a plain step.
struct Traveller {
    Vec3d x, u;
    FieldValue field;
    Vec3d stageX, stageU, xSum, uSum;
    double powerSum;

    template <typename Use>
    GYRO_HOST_DEVICE auto asInput(const Dynamics& dynamics, double h, const Use& use) {
        const ParticleView view{&x, &u, &field.magnetic, nullptr, nullptr, nullptr, nullptr};
        const StageScratch scratch{&stageX, &stageU, &xSum, &uSum, &powerSum, dynamics.hasLocalElectric};
        return use(StageInput{view, scratch, 0, 0, dynamics.forceIn(field), h});
    }

    template <typename Method>
    GYRO_HOST_DEVICE void prepare(const Dynamics& dynamics, double h, int stage) {
        asInput(dynamics, h, [stage](const StageInput& input) { Method::prepare(input, stage); });
    }

    template <typename Method>
    GYRO_HOST_DEVICE Landing finish(const Dynamics& dynamics, double h, const Haven& haven) {
        return asInput(dynamics, h, [&](const StageInput& input) {
            const Start end = Method::finish(input);
            const double before2 = dot(u, u);
            const double u2 = before2 > dot(end.u, end.u) ? before2 : dot(end.u, end.u);
            const Vec3d offset = end.x - haven.center;
            const int met =
                int{input.force.turnRate2(field.magnetic) * h * h <= haven.turn2 * (1 + before2)} +
                int{square(kLightSpeed * h) * u2 <= haven.path2 * (1 + u2)} +
                int{dot(offset, offset) < haven.radius2};
            const bool corrects = !Method::kKeepsEnergy && dynamics.isAdaptive;
            return Landing{end, corrects ? keepingEnergy(input, end) : end.u, met == 3};
        });
    }
};

}  // namespace gyro
