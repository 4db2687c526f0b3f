#pragma once

#include <array>

#include "sim/compute/counter.hpp"
#include "sim/field/analytic/confinement.hpp"
#include "sim/field/formula/horizon.hpp"

namespace gyro {

// A part's six formulas are one program, which leaves bx, by, bz, ex, ey and ez on the stack.
inline constexpr int kFormulasOfPart = 6, kStackOfPart = kMaxFormulaStack + kFormulasOfPart;

/// In the part's own frame. The compiled kernel reads it as four doubles.
struct FormulaPoint {
    Vec3d x;
    double time;
};

/// In the part's own frame. The compiled kernel writes it as six doubles.
struct FormulaValues {
    Vec3d magnetic, electric;
};

struct PointsToFormula {
    Pose pose;
    FieldPass pass;
    FormulaPoint* points;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        points[i] = {pose.toLocal(pass.points[i]), pass.timeAt(i)};
    }
};

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array has no device functions.
/// Interprets the program for `kLanes` points at a time, so that a CPU pays for each decision only once.
template <int kLanes>
struct InterpretFormulas {
    const Instruction* program;
    std::size_t length;
    const FormulaPoint* points;
    FormulaValues* values;
    std::size_t count;

    GYRO_HOST_DEVICE void operator()(std::size_t batch) const {
        const std::size_t first = batch * kLanes;
        const int lanes = kLanes == 1 ? 1 : static_cast<int>(lesser(kLanes, count - first));
        double stack[kStackOfPart][kLanes];
        int top = -1;
        for (std::size_t i = 0; i < length; ++i) {
            const Instruction next = program[i];
            top += 1 - operandsOf(next.op);
            if (operandsOf(next.op) == 0) {
                load(next, points + first, lanes, stack[top]);
            } else {
                apply(next, lanes, stack[top], stack[top + operandsOf(next.op) - 1]);
            }
        }
        for (int lane = 0; lane < lanes; ++lane)
            (values + first)[lane] = {{stack[0][lane], stack[1][lane], stack[2][lane]},
                                      {stack[3][lane], stack[4][lane], stack[5][lane]}};
    }

    GYRO_HOST_DEVICE static void load(Instruction next, const FormulaPoint* from, int lanes, double* to) {
        const int axis = static_cast<int>(next.op) - static_cast<int>(Op::X);
        for (int lane = 0; lane < lanes; ++lane)
            to[lane] = next.op == Op::Number ? next.number
                                             : (next.op == Op::T ? from[lane].time : from[lane].x[axis]);
    }

    GYRO_HOST_DEVICE static void apply(Instruction next, int lanes, double* a, const double* b) {
        const auto each = [&](Op op) {
            for (int lane = 0; lane < lanes; ++lane)
                a[lane] = applyOp(op, a[lane], op == Op::WholePower ? next.number : b[lane]);
        };
        // The cheap operations get loops of their own, which the compiler vectorises.
        switch (next.op) {
            case Op::Add: return each(Op::Add);
            case Op::Subtract: return each(Op::Subtract);
            case Op::Multiply: return each(Op::Multiply);
            case Op::Divide: return each(Op::Divide);
            default: return each(next.op);
        }
    }
};

/// Makes a value that is not finite NaN throughout, and raises `undefined` unless the point was NaN already.
GYRO_HOST_DEVICE Vec3d checkedValue(Vec3d value, Vec3d point, std::uint64_t* undefined) {
    if (isFinite(value)) return value;
    if (isFinite(point)) raiseFlag(*undefined);
    return {NAN, NAN, NAN};
}

struct PutFormulaValues {
    Rotation rotation;
    Confinement confinement;
    const FormulaValues* values;
    bool isMagnetic;
    std::uint64_t* undefined;
    FieldPass pass;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        const Vec3d x = pass.points[i];
        const FormulaValues own = confinement.excludes(x) ? FormulaValues{} : values[i];
        if (isMagnetic) pass.putMagnetic(i, checkedValue(rotation.toWorld(own.magnetic), x, undefined));
        if (pass.electric != nullptr)
            pass.putElectric(i, checkedValue(rotation.toWorld(own.electric), x, undefined));
    }
};

struct LimitStepsByFormulas {
    const Instruction* program;
    std::size_t length;
    Pose pose;
    Confinement confinement;
    StepLimits limits;

    GYRO_HOST_DEVICE void operator()(std::size_t slot) const {
        Motion motion = limits.motionOf(slot);
        if (motion.span == 0 || confinement.excludes(motion.x)) return;
        motion.x = pose.toLocal(motion.x);
        motion.v = pose.rotation.toBody(motion.v);
        motion.a = pose.rotation.toBody(motion.a);
        Jet stack[kStackOfPart];
        Horizon horizon{limits.maxTurn, limits.isAdaptive ? limits.shortest() : 0};
        horizon.follow(program, length, motion, stack);
        limits.limit(slot, horizon.time);
        limits.limit(slot, limits.isGuided
                               ? timeOfGuidingField(stack)
                               : timeOfForce(stack, motion, std::fmin(motion.span, horizon.time)));
    }

    GYRO_HOST_DEVICE static Vec3d ratesOf(const Jet* jets) {
        return {jets[0].rate, jets[1].rate, jets[2].rate};
    }
    GYRO_HOST_DEVICE static Vec3d curvesOf(const Jet* jets) {
        return {jets[0].curve, jets[1].curve, jets[2].curve};
    }

    /// The change of the force within a step `h` must alter the velocity only a little. For a harmonic
    /// oscillator, that gives ωh = maxTurn.
    GYRO_HOST_DEVICE double timeOfForce(const Jet* jets, const Motion& motion, double h) const {
        const double speed = gyro::length(motion.v);
        const double jerk = gyro::length(ratesOf(jets + 3)) + speed * gyro::length(ratesOf(jets));
        const double snap = gyro::length(curvesOf(jets + 3)) + speed * gyro::length(curvesOf(jets));
        const double change = std::fabs(motion.chargeOverMass) * limits.gain * (jerk + snap * h) * h * h;
        const double time =
            h * limits.maxTurn * std::sqrt((speed + gyro::length(motion.a) * h) / change + 1e-4);
        return time < limits.shortest() ? limits.shortest()
                                        : time;  // As at the root of sqrt(x), where no step would do.
    }

    /// A guiding centre needs B to change only a little.
    GYRO_HOST_DEVICE double timeOfGuidingField(const Jet* jets) const {
        const double field = gyro::length({jets[0].value, jets[1].value, jets[2].value});
        const double pace =
            gyro::length(ratesOf(jets)) / field + std::sqrt(gyro::length(curvesOf(jets)) / field);
        return pace < kInfinity ? std::fmax(limits.maxTurn / pace, limits.shortest()) : kInfinity;
    }
};

/// Adds a part's field, times a formula of the time.
struct PutScaledField {
    const Instruction* program;
    std::size_t length;
    double factor;                     ///< The formula's value, if all points share one time.
    const Vec3d *magnetic, *electric;  ///< Either may be null.
    Vec3d uniformElectric;
    std::uint64_t* undefined;
    FieldPass pass;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        double own = pass.hasOneTime() ? factor : valueOf(program, length, {}, pass.timeAt(i));
        own = checkedValue({own, 0, 0}, {}, undefined).x;
        if (magnetic != nullptr) pass.putMagnetic(i, magnetic[i] * own);
        if (pass.electric != nullptr)
            pass.putElectric(i,
                             (electric != nullptr ? electric[i] + uniformElectric : uniformElectric) * own);
    }
};

struct LimitStepsByScale {
    const Instruction* program;
    std::size_t length;
    double inFirstRound;  ///< Then all particles share one clock.
    StepLimits limits;

    GYRO_HOST_DEVICE static double horizonOf(const Instruction* program, std::size_t length,
                                             const Motion& motion, double turn, double shortest) {
        Jet stack[kMaxFormulaStack];
        Horizon horizon{turn, shortest};
        horizon.follow(program, length, motion, stack);
        return horizon.time;
    }

    GYRO_HOST_DEVICE void operator()(std::size_t slot) const {
        limits.limit(slot, limits.step.isFirstRound() ? inFirstRound
                                                      : horizonOf(program, length, limits.motionOf(slot),
                                                                  limits.maxTurn, limits.shortest()));
    }
};
// NOLINTEND(modernize-avoid-c-arrays)

/// The period of the quickest oscillation in `program` at the point `x`, as time begins; infinite if none.
inline double periodOf(const Program& program, Vec3d x) {
    std::array<Jet, kStackOfPart> stack{};
    Horizon horizon{kTwoPi, 0};
    horizon.follow(program.data(), program.size(), {x, {}, {}}, stack.data());
    return horizon.time > 0 ? horizon.time : kInfinity;
}

}  // namespace gyro
