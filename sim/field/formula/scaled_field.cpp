#include "sim/field/formula/scaled_field.hpp"

#include "sim/compute/for_each.hpp"
#include "sim/field/formula/formula_loops.hpp"

namespace gyro {

ScaledField::ScaledField(std::shared_ptr<FieldSource> part, const std::string& scale,
                         const PartContext& context)
    : device_(context.device),
      key_(context.key),
      undefined_(context.undefined),
      part_(std::move(part)),
      program_(parseFormula(scale, "t")),
      onDevice_(device_, program_),
      varies_(readsAnyOf(program_, {kTimeSlot})),
      period_(periodOf(program_, {})) {
    for (int eighth = 0; eighth < (std::isfinite(period_) ? 8 : 1); ++eighth) {
        const double factor = valueOf(program_, {}, eighth == 0 ? 0 : period_ * eighth / 8);
        if (std::isfinite(factor) && std::fabs(factor) > std::fabs(typical_)) typical_ = factor;
    }
    // A pulse or a ramp starts from nothing, and an exponential has no largest value.
    if (varies_ && (std::fabs(typical_) < 1e-3 || !usesAnyOf(program_, {Op::Sin, Op::Cos}))) {
        const double first = valueOf(program_, {}, 0);
        typical_ = std::isfinite(first) && std::fabs(first) > 1 ? first : 1;
    }
}

FieldTraits ScaledField::traits() const {
    return part_->traits().with({false, part_->uniformElectric() != Vec3d{}, varies_, varies_, true});
}

void ScaledField::evaluate(const FieldPass& pass) {
    const FieldTraits own = part_->traits();
    const bool hasElectric = own.electric && pass.electric != nullptr;
    magnetic_.reserve(device_, own.magnetic ? pass.count : 0);
    if (hasElectric) electric_.reserve(device_, pass.count);
    Vec3d* electric = hasElectric ? electric_.data() : nullptr;
    if (own.magnetic || hasElectric)
        part_->evaluate(
            {pass.points, pass.count, pass.time, magnetic_.data(), electric, false, false, pass.clocks});
    forEach(device_, pass.count,
            PutScaledField{viewOf(onDevice_), valueOf(program_, {}, pass.time), magnetic_.data(), electric,
                           part_->uniformElectric(), undefined_, pass});
}

FieldScales ScaledField::scalesAt(const StartPoints& starts) const {
    FieldScales scales = part_->scalesAt(starts);
    scales.electric += length(part_->uniformElectric());
    for (double* strength :
         {&scales.rms, &scales.rise, &scales.peak, &scales.electric, &scales.voltage, &scales.correlatedRms})
        *strength *= std::fabs(typical_);
    scales.period = std::min(scales.period, period_);
    return scales;
}

void ScaledField::limitSteps(const StepLimits& limits) {
    const Interval& step = limits.step;
    const Motion clock{{}, {}, {}, step.direction * (step.end - step.length), step.direction};
    if (part_->traits().limitsSteps) {
        StepLimits scaled = limits;
        scaled.gain *=
            std::fmax(std::fabs(typical_), std::fabs(valueOf(program_, {}, step.direction * step.end)));
        part_->limitSteps(scaled);
    }
    const double horizon = LimitStepsByScale::horizonOf(viewOf(program_), clock, limits.maxTurn,
                                                        limits.isAdaptive ? limits.shortest() : 0);
    if (varies_ && (horizon < step.length || !step.isFirstRound()))
        forEach(device_, limits.active.count, LimitStepsByScale{viewOf(onDevice_), horizon, limits});
}

Words ScaledField::warnings() const {
    Words warnings = part_->warnings();
    if (varies_ && part_->traits().magnetic)
        warnings.push_back(
            key_ +
            ".scale changes B in time, and the E that this induces is left out. A formula part can add it.");
    return warnings;
}

}  // namespace gyro
