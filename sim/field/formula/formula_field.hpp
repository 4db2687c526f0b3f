#pragma once

#include "sim/compute/buffer.hpp"
#include "sim/field/formula/formula_kernel.hpp"
#include "sim/field/formula/formula_part.hpp"

namespace gyro {

/// B and E from the user's formulas. An interpreter runs them unless a compiled kernel is ready.
class FormulaField final : public FieldSource {
public:
    FormulaField(const FormulaPart::Settings& settings, const PartContext& context);

    FieldTraits traits() const override { return traits_; }
    void evaluate(const FieldPass& pass) override;
    FieldScales scalesAt(const StartPoints& starts) const override;
    Vec3d meanAt(Vec3d x) const override { return view_.pose.rotation.toWorld(valuesAt(x, 0).magnetic); }
    std::vector<FieldFeature> features() const override;
    void limitSteps(const StepLimits& limits) override;
    std::vector<FieldShape> shapes(Vec3d start) const override;
    Words warnings() const override { return warnings_; }
    Words warningsFor(const Bounds& cloud) const override;
    void waitUntilReady() override;

    const FormulaView& view() const { return view_; }
    /// The number of each instruction, on the device.
    const double* numbers() const { return numbers_.data(); }
    /// See FormulaKernel for these two.
    void compileForLinking() const {
        if (kernel_) kernel_->compileForLinking();
    }
    const CudaModule* linkedInto(std::string_view object, const char* kernelName) const {
        return kernel_ ? kernel_->linkedInto(object, kernelName) : nullptr;
    }
    bool isCompiled() const { return kernel_ && kernel_->isReady(); }

private:
    /// On the host. It gives zeros where they are not finite.
    FieldValue valuesAt(Vec3d x, double time) const;
    Words warningsOfDivergence(std::span<const Vec3d> points) const;
    /// The points that one launch takes.
    std::size_t slice() const;
    void interpret(std::size_t count);

    Device& device_;
    std::string key_;
    Program program_;
    Buffer<Instruction> onDevice_;
    FormulaView view_;
    std::string source_;
    FieldTraits traits_;
    Words warnings_;
    std::shared_ptr<FormulaKernel> kernel_;
    Buffer<double> numbers_;
    Buffer<FormulaPoint> points_;
    Buffer<FieldValue> values_;
};

}  // namespace gyro
