#include "sim/field/formula/formula_field.hpp"

#include "sim/compute/for_each.hpp"
#include "sim/compute/random.hpp"
#include "sim/field/formula/formula_lanes.hpp"

namespace gyro {

FormulaField::FormulaField(const FormulaPart::Settings& settings, const PartContext& context)
    : device_(context.device),
      key_(context.key),
      program_(FormulaPart::programOf(settings)),
      onDevice_(device_, program_),
      view_{viewOf(onDevice_), FormulaPart::hasAnyOf(settings, 3), context.pose,
            Confinement::of(settings, context.pose), context.undefined},
      source_(formulaSource(program_, view_.hasElectric)),
      traits_{FormulaPart::hasAnyOf(settings, 0), view_.hasElectric, readsAnyOf(program_, {kTimeSlot}),
              readsAnyOf(program_, {0, 1, 2, kTimeSlot}), true} {
    std::vector<double> numbers(program_.size());
    std::ranges::transform(program_, numbers.begin(), &Instruction::number);
    numbers_ = Buffer<double>(device_, numbers);
    for (const std::shared_ptr<FieldSource>& source : context.earlier) {
        if (const auto* other = dynamic_cast<const FormulaField*>(source.get());
            other != nullptr && other->source_ == source_)
            kernel_ = other->kernel_;
    }
    if (!kernel_) kernel_ = compileFormulas(device_, source_);

    // The size of the structure is not known, so the samples lie at distances over three decades.
    const Vec3d middle = view_.confinement.isBounded ? view_.pose.center : context.start;
    const double reach = view_.confinement.isBounded
                             ? length(view_.confinement.solid.half)
                             : (middle != view_.pose.center ? length(middle - view_.pose.center) / 2 : 1);
    std::vector<Vec3d> samples(256);
    for (std::size_t i = 0; i < samples.size(); ++i)
        samples[i] = middle + RandomStream(0, Purpose::Sample, i).inBall() *
                                  (reach / wholePower(10, static_cast<int>(i % 4)));
    warnings_ = warningsOfDivergence(samples);
}

std::size_t FormulaField::slice() const {
    return std::min<std::size_t>(device_.backend() == Backend::Cuda ? 1 << 18 : 1 << 15,
                                 1 + 1024 * device_.maxHeavyItems() / program_.size());
}

void FormulaField::interpret(std::size_t count) {
    auto* cpu = dynamic_cast<CpuDevice*>(&device_);
    if (cpu == nullptr)
        return forEach(device_, count, InterpretFormulas{view_, points_.data(), values_.data()});
    cpu->pool().run(count, 16 * FormulaLanes::kLanes, [&](std::size_t begin, std::size_t end) {
        FormulaLanes lanes;
        const auto vectorAt = [&](int first, std::size_t lane) {
            return Vec3d{lanes[first][lane], lanes[first + 1][lane], lanes[first + 2][lane]};
        };
        for (std::size_t first = begin; first < end; first += FormulaLanes::kLanes) {
            const std::size_t size = std::min(FormulaLanes::kLanes, end - first);
            for (std::size_t lane = 0; lane < (size + 7) / 8 * 8; ++lane) {
                const FormulaPoint& point = points_.data()[first + std::min(lane, size - 1)];
                for (int axis = 0; axis < 3; ++axis) lanes[axis][lane] = point.x[axis];
                lanes[kTimeSlot][lane] = point.time;
            }
            lanes.run(view_.program, size, cpu->options().lanes);
            for (std::size_t lane = 0; lane < size; ++lane)
                values_.data()[first + lane] = {
                    vectorAt(kFirstResult, lane),
                    view_.hasElectric ? vectorAt(kFirstResult + 3, lane) : Vec3d{}};
        }
    });
}

void FormulaField::evaluate(const FieldPass& pass) {
    if (const std::size_t size = std::min(pass.count, slice()); size > points_.size()) {
        values_ = Buffer<FieldValue>(device_, size);
        points_ = Buffer<FormulaPoint>(device_, size);
    }
    for (std::size_t first = 0; first < pass.count; first += slice()) {
        const FieldPass part = pass.slice(first, slice());
        forEach(device_, part.count, PointsToFormula{view_.pose, part, points_.data()}, 8192);
        if (!kernel_ || !kernel_->run(numbers_.data(), points_.data(), values_.data(), part.count))
            interpret(part.count);
        forEach(device_, part.count, PutFormulaValues{view_, values_.data(), traits_.magnetic, part}, 8192);
    }
}

void FormulaField::limitSteps(const StepLimits& limits) {
    // Compiled code rounds differently. It takes over only in a step, so that a run's start does not depend
    // on how soon it came.
    if (kernel_) kernel_->loadIfCompiled();
    for (std::size_t first = 0; first < limits.active.count; first += slice()) {
        const StepLimits part = limits.slice(first, slice());
        forEach(device_, part.active.count, LimitStepsByFormulas{view_, part}, 256);
    }
}

FieldValue FormulaField::valuesAt(Vec3d x, double time) const {
    FormulaView onHost = view_;
    onHost.program = viewOf(program_);
    const FieldValue values = onHost.ownAt(view_.pose.toLocal(x), time);
    return view_.confinement.excludes(x) || !isFinite(values.magnetic + values.electric) ? FieldValue{}
                                                                                         : values;
}

FieldScales FormulaField::scalesAt(const StartPoints& starts) const {
    FieldScales scales{.electric = length(valuesAt(starts.center, 0).electric),
                       .length = view_.confinement.lengthFrom(starts.center)};
    scales.period = periodOf(program_, view_.pose.toLocal(starts.center));
    return scales;
}

std::vector<FieldFeature> FormulaField::features() const {
    if (!view_.confinement.isBounded) return {};
    return {{FieldFeature::Kind::Inside, view_.confinement.solid}};
}

std::vector<FieldShape> FormulaField::shapes(Vec3d /*start*/) const {
    if (!view_.confinement.isBounded) return {};
    return {FieldShape::of(view_.confinement.solid, 0)};
}

Words FormulaField::warningsOfDivergence(std::span<const Vec3d> points) const {
    double divergences = 0;
    double gradients = 0;
    for (const Vec3d x : points) {
        double divergence = 0;
        double squares = 0;
        for (int axis = 0; axis < 3 && !view_.confinement.excludes(x); ++axis) {
            std::array<Jet, kMaxSlots> jets{};
            Horizon{}.follow(viewOf(program_), {view_.pose.toLocal(x), Rotation{}.axis(axis), {}, 0, 0},
                             jets.data());
            const Vec3d slope = FormulaView::ratesOf(jets.data() + kFirstResult);
            divergence += slope[axis];
            squares += dot(slope, slope);
        }
        if (!std::isfinite(squares)) continue;
        divergences += std::fabs(divergence);
        gradients += std::sqrt(squares);
    }
    if (divergences <= 0.05 * gradients) return {};
    return {fmt::format(
        "{}: div B is {:.0f}% of the gradient of B, and a real field's is zero. It is used as given.", key_,
        100 * divergences / gradients)};
}

Words FormulaField::warningsFor(const Bounds& cloud) const {
    std::vector<Vec3d> samples(warnings_.empty() && traits_.magnetic ? 64 : 0);
    for (std::size_t i = 0; i < samples.size(); ++i)
        samples[i] = (cloud.low + cloud.high +
                      scaled(cloud.high - cloud.low, RandomStream(0, Purpose::Sample, i).inBall())) /
                     2;
    Words warnings = warningsOfDivergence(samples);
    if (kernel_ && !kernel_->failure().empty())
        warnings.push_back(
            fmt::format("{} is interpreted, which is slower, as no machine code could be made of it: {}",
                        key_, kernel_->failure()));
    return warnings;
}

void FormulaField::waitUntilReady() {
    if (kernel_) kernel_->waitUntilReady();
}

}  // namespace gyro
