#include "sim/field/analytic/closed_form_field.hpp"

#include "sim/compute/for_each.hpp"

namespace gyro {
namespace {

FieldScales scalesOfForm(const ClosedForm& form, Vec3d start) {
    return std::visit([&](const auto& held) { return held.scalesFrom(start); }, form);
}

FieldTraits traitsOf(const ClosedForm& form) {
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
    return !traits.electric && !traits.variesInTime;
}

std::vector<FieldShape> shapesOf(std::span<const ClosedForm> forms, Vec3d start) {
    std::vector<FieldShape> shapes;
    for (const ClosedForm& form : forms) {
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
        if (const auto* uniform = std::get_if<Uniform>(&form)) {
            uniform_.magnetic += uniform->magnetic;
            uniform_.electric += uniform->electric;
        } else if (!isBaked || !canBeBaked(form)) {
            evaluated.emplace_back(form);
            traits_.electric = traits_.electric || traitsOf(form).electric;
            traits_.variesInTime = traits_.variesInTime || traitsOf(form).variesInTime;
        }
    }
    traits_.magnetic = !evaluated.empty() || uniform_.magnetic != Vec3d{};
    evaluated_ = Buffer<TaggedForm>(device, evaluated);
}

void ClosedFormField::evaluate(const FieldPass& pass) {
    forEach(device_, pass.count,
            SumClosedForms{uniform_.magnetic, evaluated_.data(), evaluated_.size(), pass});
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
    for (const ClosedForm& form : forms_) std::visit(add, form);
    return features;
}

Vec3d ClosedFormField::meanAt(Vec3d x) const {
    Vec3d magnetic;
    Vec3d electric;
    for (const ClosedForm& form : forms_) TaggedForm(form).addAt(x, 0, magnetic, electric);
    return magnetic;
}

}  // namespace gyro
