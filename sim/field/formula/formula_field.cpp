#include "sim/field/formula/formula_field.hpp"

#include "sim/compute/for_each.hpp"
#include "sim/compute/random.hpp"

namespace gyro {

FormulaField::FormulaField(const FormulaPart::Settings& settings, const PartContext& context)
    : device_(context.device),
      key_(context.key),
      undefined_(context.undefined),
      pose_(context.pose),
      confinement_(Confinement::of(settings, pose_)),
      program_(FormulaPart::programOf(settings)),
      source_(formulaSource(program_)),
      onDevice_(device_, program_) {
    const auto hasAny = [&](std::size_t first) {
        return std::ranges::any_of(
            std::span(settings.formulas).subspan(first, 3),
            [](const std::string& text) { return !text.empty() && parseNumber(text) != 0; });
    };
    traits_ = {hasAny(0), hasAny(3), usesAnyOf(program_, {Op::T}),
               usesAnyOf(program_, {Op::X, Op::Y, Op::Z, Op::T}), true};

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
    const Vec3d middle = confinement_.isBounded ? pose_.center : context.start;
    const double reach = confinement_.isBounded
                             ? length(confinement_.solid.half)
                             : (middle != pose_.center ? length(middle - pose_.center) / 2 : 1);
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
    if (device_.backend() == Backend::Cuda)
        return forEach(
            device_, count,
            InterpretFormulas<1>{onDevice_.data(), program_.size(), points_.data(), values_.data(), count});
    constexpr int kLanes = 32;
    const InterpretFormulas<kLanes> body{onDevice_.data(), program_.size(), points_.data(), values_.data(),
                                         count};
    dynamic_cast<CpuDevice&>(device_).pool().run((count + kLanes - 1) / kLanes, 32,
                                                 [&](std::size_t begin, std::size_t end) {
                                                     for (std::size_t batch = begin; batch < end; ++batch)
                                                         body(batch);
                                                 });
}

void FormulaField::evaluate(const FieldPass& pass) {
    if (const std::size_t size = std::min(pass.count, slice()); size > points_.size()) {
        values_ = Buffer<FormulaValues>(device_, size);
        points_ = Buffer<FormulaPoint>(device_, size);
    }
    for (std::size_t first = 0; first < pass.count; first += slice()) {
        const FieldPass part = pass.slice(first, slice());
        forEach(device_, part.count, PointsToFormula{pose_, part, points_.data()}, 8192);
        if (!kernel_ || !kernel_->run(numbers_.data(), points_.data(), values_.data(), part.count))
            interpret(part.count);
        forEach(device_, part.count,
                PutFormulaValues{pose_.rotation, confinement_, values_.data(), traits_.magnetic, undefined_,
                                 part},
                8192);
    }
}

void FormulaField::limitSteps(const StepLimits& limits) {
    for (std::size_t first = 0; first < limits.active.count; first += slice()) {
        const StepLimits part = limits.slice(first, slice());
        forEach(device_, part.active.count,
                LimitStepsByFormulas{onDevice_.data(), program_.size(), pose_, confinement_, part}, 256);
    }
}

FormulaValues FormulaField::valuesAt(Vec3d x, double time) const {
    const FormulaPoint point{pose_.toLocal(x), time};
    FormulaValues values;
    InterpretFormulas<1>{program_.data(), program_.size(), &point, &values, 1}(0);
    return confinement_.excludes(x) || !isFinite(values.magnetic + values.electric) ? FormulaValues{}
                                                                                    : values;
}

FieldScales FormulaField::scalesAt(const StartPoints& starts) const {
    FieldScales scales{.electric = length(valuesAt(starts.center, 0).electric),
                       .length = confinement_.lengthFrom(starts.center)};
    scales.period = periodOf(program_, pose_.toLocal(starts.center));
    return scales;
}

std::vector<FieldFeature> FormulaField::features() const {
    if (!confinement_.isBounded) return {};
    return {{FieldFeature::Kind::Inside, confinement_.solid}};
}

std::vector<FieldShape> FormulaField::shapes(Vec3d /*start*/) const {
    if (!confinement_.isBounded) return {};
    return {FieldShape::of(confinement_.solid, 0)};
}

Words FormulaField::warningsOfDivergence(std::span<const Vec3d> points) const {
    double divergences = 0;
    double gradients = 0;
    for (const Vec3d x : points) {
        double divergence = 0;
        double squares = 0;
        for (int axis = 0; axis < 3 && !confinement_.excludes(x); ++axis) {
            std::array<Jet, kStackOfPart> jets{};
            Horizon{}.follow(program_.data(), program_.size(),
                             {pose_.toLocal(x), Rotation{}.axis(axis), {}, 0, 0}, jets.data());
            const Vec3d slope = LimitStepsByFormulas::ratesOf(jets.data());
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
    if (!warnings_.empty() || !traits_.magnetic) return {};
    std::vector<Vec3d> samples(64);
    for (std::size_t i = 0; i < samples.size(); ++i)
        samples[i] = (cloud.low + cloud.high +
                      scaled(cloud.high - cloud.low, RandomStream(0, Purpose::Sample, i).inBall())) /
                     2;
    return warningsOfDivergence(samples);
}

void FormulaField::waitUntilReady() {
    if (kernel_) kernel_->waitUntilReady();
}

}  // namespace gyro
