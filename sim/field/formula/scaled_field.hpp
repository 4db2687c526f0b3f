#pragma once

#include "sim/compute/buffer.hpp"
#include "sim/field/field_source.hpp"
#include "sim/schema/formula.hpp"

namespace gyro {

/// Any part of the field, multiplied by a formula of the time.
class ScaledField final : public FieldSource {
public:
    ScaledField(std::shared_ptr<FieldSource> part, const std::string& scale, const PartContext& context);

    FieldTraits traits() const override;
    void evaluate(const FieldPass& pass) override;
    FieldScales scalesAt(const StartPoints& starts) const override;
    Vec3d meanAt(Vec3d x) const override { return part_->meanAt(x) * typical_; }
    std::vector<FieldFeature> features() const override { return part_->features(); }
    void limitSteps(const StepLimits& limits) override;
    std::vector<FieldShape> shapes(Vec3d start) const override { return part_->shapes(start); }
    Words warnings() const override;
    Words warningsFor(const Bounds& cloud) const override { return part_->warningsFor(cloud); }
    void waitUntilReady() override { part_->waitUntilReady(); }

private:
    Device& device_;
    std::string key_;
    std::uint64_t* undefined_;
    std::shared_ptr<FieldSource> part_;
    Program program_;
    Buffer<Instruction> onDevice_;
    bool varies_;
    double period_;
    double typical_ = 0;  ///< The factor of the largest size in the first period.
    Buffer<Vec3d> magnetic_, electric_;
};

}  // namespace gyro
