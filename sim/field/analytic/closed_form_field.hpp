#pragma once

#include "sim/compute/buffer.hpp"
#include "sim/field/analytic/closed_form_loops.hpp"

namespace gyro {

/// Whether a table can stand in for it: it is magnetic, static and not uniform.
bool canBeBaked(const ClosedForm& form);

std::vector<FieldShape> shapesOf(std::span<const ClosedForm> forms, Vec3d start);

/// All closed forms of a scene as one source, so that one kernel sums them.
class ClosedFormField final : public FieldSource {
public:
    /// With `isBaked`, a table holds the forms that can be baked. They still count for the scales and shapes.
    ClosedFormField(Device& device, std::vector<ClosedForm> forms, bool isBaked);

    FieldTraits traits() const override { return traits_; }
    void evaluate(const FieldPass& pass) override;
    /// The loop that evaluate() would run; empty unless all forms are light.
    std::optional<SumClosedForms<kLightForms>> lightLoopFor(const FieldPass& pass) const;
    FieldScales scalesAt(const StartPoints& starts) const override;
    std::vector<FieldFeature> features() const override;
    Vec3d meanAt(Vec3d x) const override;
    Vec3d uniformElectric() const override { return uniform_.electric; }
    std::vector<FieldShape> shapes(Vec3d start) const override { return shapesOf(forms_, start); }

    // What evaluate() sums.
    Vec3d uniformMagnetic() const { return uniform_.magnetic; }
    const Buffer<TaggedForm>& evaluated() const { return evaluated_; }
    /// Null unless there is exactly one.
    const ClosedForm* onlyEvaluated() const { return evaluated_.size() == 1 ? &last_ : nullptr; }
    bool areLight() const { return areLight_; }

private:
    /// A pass that wants only B gets it, even if that is zero.
    bool putsMagnetic(const FieldPass& pass) const { return traits_.magnetic || pass.electric == nullptr; }

    Device& device_;
    std::vector<ClosedForm> forms_;
    Uniform uniform_;  ///< The uniform forms are summed once, here, and not at every point.
    Buffer<TaggedForm> evaluated_;
    ClosedForm last_;  ///< Of those.
    FieldTraits traits_;
    bool areLight_ = true;
};

}  // namespace gyro
