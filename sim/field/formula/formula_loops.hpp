#pragma once

#include <array>

#include "sim/field/formula/formula_view.hpp"

namespace gyro {

/// In the part's own frame. The compiled kernel reads it as four doubles.
struct FormulaPoint {
    Vec3d x;
    double time;
};

struct PointsToFormula {
    Pose pose;
    FieldPass pass;
    FormulaPoint* points;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        points[i] = {pose.toLocal(pass.points[i]), pass.timeAt(i)};
    }
};

struct InterpretFormulas {
    FormulaView formulas;
    const FormulaPoint* points;
    FieldValue* values;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        values[i] = formulas.ownAt(points[i].x, points[i].time);
    }
};

struct PutFormulaValues {
    FormulaView formulas;
    const FieldValue* values;  ///< In the part's own frame.
    bool isMagnetic;
    FieldPass pass;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        if (isMagnetic) pass.putMagnetic(i, formulas.inWorld(values[i].magnetic, pass.points[i]));
        if (pass.electric != nullptr)
            pass.putElectric(i, formulas.inWorld(values[i].electric, pass.points[i]));
    }
};

struct LimitStepsByFormulas {
    FormulaView formulas;
    StepLimits limits;

    GYRO_HOST_DEVICE void operator()(std::size_t slot) const { formulas.limitStep(limits, slot); }
};

/// Adds a part's field, times a formula of the time.
struct PutScaledField {
    ProgramView program;
    double factor;                     ///< The formula's value, if all points share one time.
    const Vec3d *magnetic, *electric;  ///< Either may be null.
    Vec3d uniformElectric;
    std::uint64_t* undefined;
    FieldPass pass;

    GYRO_HOST_DEVICE void operator()(std::size_t i) const {
        double own = pass.hasOneTime() ? factor : valueOf(program, {}, pass.timeAt(i));
        own = checkedValue({own, 0, 0}, {}, undefined).x;
        if (magnetic != nullptr) pass.putMagnetic(i, magnetic[i] * own);
        if (pass.electric != nullptr)
            pass.putElectric(i,
                             (electric != nullptr ? electric[i] + uniformElectric : uniformElectric) * own);
    }
};

struct LimitStepsByScale {
    ProgramView program;
    double inFirstRound;  ///< Then all particles share one clock.
    StepLimits limits;

    GYRO_HOST_DEVICE static double horizonOf(ProgramView program, const Motion& motion, double turn,
                                             double shortest) {
        Jet slots[kMaxSlots];  // NOLINT(modernize-avoid-c-arrays): std::array has no device functions.
        Horizon horizon{turn, shortest};
        horizon.follow(program, motion, slots);
        return horizon.time;
    }

    GYRO_HOST_DEVICE void operator()(std::size_t slot) const {
        limits.limit(slot, limits.step.isFirstRound() ? inFirstRound
                                                      : horizonOf(program, limits.motionOf(slot),
                                                                  limits.maxTurn, limits.shortest()));
    }
};

/// The period of the quickest oscillation in `program` at the point `x`, as time begins; infinite if none.
inline double periodOf(const Program& program, Vec3d x) {
    std::array<Jet, kMaxSlots> slots{};
    Horizon horizon{kTwoPi, 0};
    horizon.follow(viewOf(program), {x, {}, {}}, slots.data());
    return horizon.time > 0 ? horizon.time : kInfinity;
}

}  // namespace gyro
