#pragma once

#include "sim/field/field_source.hpp"
#include "sim/field/turbulence/mode_list.hpp"
#include "sim/field/turbulence/mode_sum.hpp"

namespace gyro {

/// A scene's plane waves as a source of the field.
class TurbulenceField final : public FieldSource {
public:
    /// `sum` is null where there are no waves, or a table holds them. `file` is where they were read from, if
    /// any.
    TurbulenceField(std::shared_ptr<const ModeList> modes, std::unique_ptr<ModeSum> sum, std::string file)
        : modes_(std::move(modes)), sum_(std::move(sum)), file_(std::move(file)) {}

    FieldTraits traits() const override { return {.magnetic = sum_ != nullptr}; }
    /// The tuned kernels overwrite their output, so this source must be the first of a field.
    void evaluate(const FieldPass& pass) override { sum_->evaluate(pass.points, pass.magnetic, pass.count); }
    FieldScales scalesAt(const StartPoints& starts) const override;

    Words warnings() const override;
    void waitUntilReady() override;

    const std::shared_ptr<const ModeList>& modes() const { return modes_; }
    ModeSum* sum() const { return sum_.get(); }

private:
    std::shared_ptr<const ModeList> modes_;
    std::unique_ptr<ModeSum> sum_;
    std::string file_;
};

}  // namespace gyro
