// What a particle holds in registers during a stride, and the plain step that needs nothing else.

#pragma once

#include "sim/push/safe_cells.hpp"
#include "sim/push/stages.hpp"

namespace gyro {

/// A ball, and how far a step that sets out from it may go and turn.
struct Leeway {
    Vec3d center;
    double radius = 0, path = 0, turn = 0;
};

/// A leeway in the form that is quickest to test. The default one allows no step.
struct Haven {
    Vec3d center;
    double radius2 = -1;
    double mostU2 = -1;
    double turnRate2 = 0;  ///< The most that Force::turnRate2() may be, over γ².

    GYRO_HOST_DEVICE bool holds(Vec3d x) const { return dot(x - center, x - center) < radius2; }

    /// For steps of up to `longest`.
    GYRO_HOST_DEVICE static Haven of(const Leeway& leeway, double longest) {
        if (!(leeway.radius > 0)) return {};
        const double beyond2 = square(kLightSpeed * longest) - square(leeway.path);
        return {leeway.center, square(0.99 * leeway.radius),
                beyond2 > 0 ? square(leeway.path) / beyond2 : kInfinity, square(leeway.turn / longest)};
    }
};

/// What a haven among formulas asks besides.
struct FormulaTerms {
    double leastGamma2 = 0, mostBoost2 = 0;  ///< The second is of Force::electric.
    double nextRadius = 0;                   ///< The first to try for the next haven.
    CellClass cells{};                       ///< Steps must set out from its safe ones.
    /// If no haven could be found, the hops that are put to the formulas one by one before the next search.
    int askedHopsLeft = 0;

    /// Those that no step meets.
    GYRO_HOST_DEVICE static FormulaTerms unmet(double nextRadius) {
        return {kInfinity, 0, nextRadius, {-1}, 32};
    }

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
    double lag = 0;  ///< Of a substep: what is left of the step. The particle's column has it too.
    bool askedFormulas = false;  ///< Of a substep: whether the haven could not answer for them.
};

/// Where a hop would take a particle.
struct Landing {
    Start end;
    Vec3d keptU;     ///< `end.u` with the energy that it should have.
    bool isAllowed;  ///< By the haven, so that the step control need not judge it.
    bool staysIn;
};

/// What a hop needs to know of the force and the step control.
struct Dynamics {
    double chargeOverMass;
    Vec3d uniformElectric;  ///< As in Force.
    bool hasLocalElectric, isAdaptive;
    double longest = 0;  ///< Of the steps.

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

    GYRO_HOST_DEVICE void moveTo(const Start& state) {
        x = state.x;
        u = state.u;
    }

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

            const int met = int{input.force.turnRate2(field.magnetic) <= haven.turnRate2 * (1 + dot(u, u))} +
                            int{dot(u, u) <= haven.mostU2} + int{dot(end.u, end.u) <= haven.mostU2};
            const bool corrects = !Method::kKeepsEnergy && dynamics.isAdaptive;
            return Landing{end, corrects ? keepingEnergy(input, end) : end.u, met == 3, haven.holds(end.x)};
        });
    }
};

/// Takes the steps of MagneticBorisPush on a GPU. A rotation keeps γ, so one root serves a whole step.
struct MagneticTraveller {
    /// Its roundings are spelled out, as it is found both before a stride's loop and within it.
    struct Gait {
        double u2, overGamma;

        GYRO_HOST_DEVICE static Gait of(Vec3d u) {
            const double u2 = std::fma(u.x, u.x, std::fma(u.y, u.y, u.z * u.z));
            return {u2, overRoot(1, 1 + u2)};
        }
    };

    Vec3d x, u;
    FieldValue field;
    Vec3d stageX;
    Gait gait;

    GYRO_HOST_DEVICE void moveTo(const Start& state) {
        x = state.x;
        u = state.u;
        gait = Gait::of(u);
    }

    template <typename Method>
    GYRO_HOST_DEVICE void prepare(const Dynamics& /*dynamics*/, double h, int /*stage*/) {
        stageX = x + u * (kLightSpeed / 2 * h * gait.overGamma);
    }

    template <typename Method>
    GYRO_HOST_DEVICE Landing finish(const Dynamics& dynamics, double h, const Haven& haven) const {
        const Vec3d halfAngle = field.magnetic * (dynamics.chargeOverMass / 2 * h * gait.overGamma);
        const Vec3d turned = borisRotate(u, halfAngle);
        const Vec3d end = stageX + turned * (kLightSpeed / 2 * h * gait.overGamma);
        const bool isAllowed =
            (dot(halfAngle, halfAngle) <= haven.turnRate2 * square(dynamics.longest / 2)) &&
            gait.u2 <= haven.mostU2;
        return {{end, turned}, turned, isAllowed, haven.holds(end)};
    }
};

}  // namespace gyro
