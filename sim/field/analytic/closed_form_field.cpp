#include "sim/field/analytic/closed_form_field.hpp"

#include "sim/compute/for_each.hpp"

namespace gyro {
namespace {

FieldScales scalesOfForm(const ClosedForm& form, Vec3d start) {
    return std::visit([&](const auto& held) { return held.scalesFrom(start); }, form);
}

bool isUniformEverywhere(const ClosedForm& form) {
    const auto* uniform = std::get_if<Uniform>(&form);
    return uniform != nullptr && !uniform->confinement.isBounded;
}

FieldTraits traitsOf(const ClosedForm& form) {
    if (const auto* uniform = std::get_if<Uniform>(&form))
        return {uniform->magnetic != Vec3d{}, uniform->electric != Vec3d{}};
    const bool variesInTime = std::isfinite(scalesOfForm(form, {}).period);
    return std::visit(
        [&]<typename Form>(const Form& /*held*/) {
            return FieldTraits{HasMagnetic<Form>, HasElectric<Form>, variesInTime};
        },
        form);
}

}  // namespace

bool canBeBaked(const ClosedForm& form) {
    const FieldTraits traits = traitsOf(form);
    return !traits.electric && !traits.variesInTime && !std::holds_alternative<Uniform>(form);
}

std::vector<FieldShape> shapesOf(std::span<const ClosedForm> forms, Vec3d start) {
    std::vector<FieldShape> shapes;
    for (const ClosedForm& form : forms) {
        if (isUniformEverywhere(form)) continue;
        std::visit(
            [&]<typename Form>(const Form& held) {
                if constexpr (HasShape<Form>) shapes.push_back(held.shapeFrom(start));
            },
            form);
    }
    return shapes;
}

ClosedFormField::ClosedFormField(Device& device, std::vector<ClosedForm> forms, bool isBaked)
    : device_(device), forms_(std::move(forms)) {
    std::vector<TaggedForm> evaluated;
    for (const ClosedForm& form : forms_) {
        if (isUniformEverywhere(form)) {
            uniform_.magnetic += std::get<Uniform>(form).magnetic;
            uniform_.electric += std::get<Uniform>(form).electric;
        } else if (!isBaked || !canBeBaked(form)) {
            evaluated.emplace_back(form);
            last_ = form;
            traits_ = traits_.with(traitsOf(form));
            areLight_ = areLight_ && form.index() < kLightForms;
        }
    }
    traits_.magnetic = traits_.magnetic || uniform_.magnetic != Vec3d{};
    evaluated_ = Buffer<TaggedForm>(device, evaluated);
}

std::optional<SumClosedForms<kLightForms>> ClosedFormField::lightLoopFor(const FieldPass& pass) const {
    if (!areLight_) return std::nullopt;
    return SumClosedForms<kLightForms>{uniform_.magnetic, evaluated_.data(), evaluated_.size(),
                                       putsMagnetic(pass), pass};
}

void ClosedFormField::evaluate(const FieldPass& pass) {
    if (const auto loop = lightLoopFor(pass)) return forEach(device_, pass.count, *loop);
    const std::size_t slice = 1 + 256 * device_.maxHeavyItems() / evaluated_.size();
    for (std::size_t first = 0; first < pass.count; first += slice) {
        const FieldPass part = pass.slice(first, slice);
        forEach(device_, part.count,
                SumClosedForms<kAllForms>{uniform_.magnetic, evaluated_.data(), evaluated_.size(),
                                          putsMagnetic(pass), part},
                1 + 512 / evaluated_.size());
    }
}

FieldScales ClosedFormField::scalesAt(const StartPoints& starts) const {
    FieldScales scales;
    for (const ClosedForm& form : forms_) scales.merge(scalesOfForm(form, starts.center));
    return scales;
}

std::vector<FieldFeature> ClosedFormField::features() const {
    std::vector<FieldFeature> features;
    const auto add = [&]<typename Form>(const Form& form) {
        if constexpr (HasFeature<Form>) {
            features.push_back(form.feature());
        } else {
            std::ranges::copy(featuresOf(form.scalesFrom({})), std::back_inserter(features));
        }
    };
    for (const ClosedForm& form : forms_) {
        if (!isUniformEverywhere(form)) std::visit(add, form);
    }
    return features;
}

Vec3d ClosedFormField::meanAt(Vec3d x) const {
    Vec3d magnetic;
    Vec3d electric;
    for (const ClosedForm& form : forms_) TaggedForm(form).addAt<kAllForms>(x, 0, magnetic, electric);
    return magnetic;
}

}  // namespace gyro
