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
    FieldScales scalesAt(const StartPoints& starts) const override;
    std::vector<FieldFeature> features() const override;
    Vec3d meanAt(Vec3d x) const override;
    Vec3d uniformElectric() const override { return uniform_.electric; }
    std::vector<FieldShape> shapes(Vec3d start) const override { return shapesOf(forms_, start); }

private:
    Device& device_;
    std::vector<ClosedForm> forms_;
    Uniform uniform_;  ///< The uniform forms are summed once, here, and not at every point.
    Buffer<TaggedForm> evaluated_;
    FieldTraits traits_;
};

}  // namespace gyro
