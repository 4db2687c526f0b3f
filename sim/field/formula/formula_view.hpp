#pragma once

#include "sim/compute/counter.hpp"
#include "sim/field/analytic/confinement.hpp"
#include "sim/field/formula/horizon.hpp"
#include "sim/field/formula/horizon_bounds.hpp"

namespace gyro {

/// Makes a value that is not finite NaN throughout, and raises `undefined` unless the point was NaN already.
GYRO_HOST_DEVICE Vec3d checkedValue(Vec3d value, Vec3d point, std::uint64_t* undefined) {
    if (isFinite(value)) return value;
    if (isFinite(point)) raiseFlag(*undefined);
    return {NAN, NAN, NAN};
}

/// All steps that set out from a ball, and whose motion stays within bounds.
struct StepsInBall {
    Vec3d center;
    double radius;
    double path;            ///< The most that |v| h may be.
    double bend;            ///< And |a| h².
    double longest;         ///< And h.
    double chargeOverMass;  ///< And |q/(γm)|.
    double half =
        kInfinity;  ///< Only the part of the ball that is within this of the centre along each axis.
};

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array has no device functions.
/// A part's formulas, as a loop sees them. The results are B, and then E if it has any.
struct FormulaView {
    ProgramView program;
    bool hasElectric = false;
    Pose pose;
    Confinement confinement;
    std::uint64_t* undefined = nullptr;  ///< As in PartContext.

    /// The point and the values are in the part's own frame.
    GYRO_HOST_DEVICE FieldValue ownAt(Vec3d x, double time) const {
        double slots[kMaxSlots];
        for (int axis = 0; axis < 3; ++axis) slots[axis] = x[axis];
        slots[kTimeSlot] = time;
        program.run(slots, PlainArithmetic{});
        const double* values = slots + kFirstResult;
        return {{values[0], values[1], values[2]},
                hasElectric ? Vec3d{values[3], values[4], values[5]} : Vec3d{}};
    }

    /// One vector of ownAt(), as the world has it at `x`.
    GYRO_HOST_DEVICE Vec3d inWorld(Vec3d own, Vec3d x) const {
        return confinement.excludes(x) ? Vec3d{} : checkedValue(pose.rotation.toWorld(own), x, undefined);
    }

    GYRO_HOST_DEVICE static Vec3d ratesOf(const Jet* jets) {
        return {jets[0].rate, jets[1].rate, jets[2].rate};
    }
    GYRO_HOST_DEVICE static Vec3d curvesOf(const Jet* jets) {
        return {jets[0].curve, jets[1].curve, jets[2].curve};
    }

    GYRO_FLATTEN GYRO_SELDOM void limitStep(const StepLimits& limits, std::size_t slot) const {
        Motion motion = limits.motionOf(slot);
        if (motion.span == 0 || confinement.excludes(motion.x)) return;
        motion.x = pose.toLocal(motion.x);
        motion.v = pose.rotation.toBody(motion.v);
        motion.a = pose.rotation.toBody(motion.a);
        Jet slots[kMaxSlots];
        Horizon horizon{limits.maxTurn, limits.isAdaptive ? limits.shortest() : 0};
        horizon.follow(program, motion, slots);
        limits.limit(slot, horizon.time);
        const Jet* jets = slots + kFirstResult;
        limits.limit(slot, limits.isGuided
                               ? timeOfGuidingField(limits, jets)
                               : timeOfForce(limits, jets, motion, std::fmin(motion.span, horizon.time)));
    }

    /// Below one, limitStep() allows the part `share` of each of these steps. The formulas must not read t.
    GYRO_FLATTEN GYRO_SELDOM double strainOf(const StepsInBall& steps, double maxTurn, bool isAdaptive,
                                             double share) const {
        if (confinement.isBounded && confinement.solid.gapTo(steps.center) >= steps.radius) return 0;
        const Vec3d center = pose.toLocal(steps.center);
        JetBounds slots[kMaxSlots];
        for (int axis = 0; axis < 3; ++axis) {
            const Vec3d along = pose.rotation.axis(axis);
            const double reach = std::fmin(
                steps.radius, steps.half * (std::fabs(along.x) + std::fabs(along.y) + std::fabs(along.z)));
            slots[axis] = {center[axis] - reach, center[axis] + reach, steps.path, steps.bend};
        }
        HorizonBounds horizon{maxTurn, isAdaptive, share};
        program.run(slots, horizon);

        // The change of E grows with the speed, so a slow particle fares no worse than the fastest.
        const auto changeOf = [](const JetBounds* jets) {
            return length({jets[0].rate, jets[1].rate, jets[2].rate}) +
                   length({jets[0].curve, jets[1].curve, jets[2].curve});
        };
        const double ofElectric =
            hasElectric ? changeOf(slots + kFirstResult + 3) * steps.longest / steps.path : 0;
        horizon.require(steps.chargeOverMass * steps.longest * (changeOf(slots + kFirstResult) + ofElectric),
                        square(maxTurn / share));
        return horizon.strain;
    }

private:
    /// The change of the force within a step `h` must alter the velocity only a little. For a harmonic
    /// oscillator, that gives ωh = maxTurn.
    GYRO_HOST_DEVICE double timeOfForce(const StepLimits& limits, const Jet* jets, const Motion& motion,
                                        double h) const {
        const double speed = length(motion.v);
        const double jerk = (hasElectric ? length(ratesOf(jets + 3)) : 0) + speed * length(ratesOf(jets));
        const double snap = (hasElectric ? length(curvesOf(jets + 3)) : 0) + speed * length(curvesOf(jets));
        const double change = std::fabs(motion.chargeOverMass) * limits.gain * (jerk + snap * h) * h * h;
        const double time = h * limits.maxTurn * std::sqrt((speed + length(motion.a) * h) / change + 1e-4);
        // At the root of sqrt(x), for one, no step would do.
        return time < limits.shortest() ? limits.shortest() : time;
    }

    /// A guiding centre needs B to change only a little.
    GYRO_HOST_DEVICE static double timeOfGuidingField(const StepLimits& limits, const Jet* jets) {
        const double field = length({jets[0].value, jets[1].value, jets[2].value});
        const double pace = length(ratesOf(jets)) / field + std::sqrt(length(curvesOf(jets)) / field);
        return pace < kInfinity ? std::fmax(limits.maxTurn / pace, limits.shortest()) : kInfinity;
    }
};
// NOLINTEND(modernize-avoid-c-arrays)

}  // namespace gyro
