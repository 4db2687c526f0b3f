#pragma once

#include "sim/field/field.hpp"
#include "sim/field/inline_field.hpp"
#include "sim/field/turbulence/simd_sum.hpp"

namespace gyro {

class FormulaField;

/// Makes a field's InlineField, and keeps all that it points to.
class InlinedField {
public:
    /// Whether `field` has that form on this device.
    static bool canHold(const Device& device, const Field& field, const TurbulenceSettings& waves);

    /// With `prefersTeams`, a GPU sums the waves in teams even if they are few.
    InlinedField(Device& device, Field field, bool prefersTeams = false);

    const InlineField& view() const { return view_; }
    const ClosedForm* onlyForm() const { return field_.closedForms().onlyEvaluated(); }
    /// Null unless there is exactly one.
    const FormulaField* onlyFormula() const { return onlyFormula_; }
    /// The position of the first formula.
    Vec3d originOfFormulas() const { return originOfFormulas_; }
    /// About how many times as long as a dipole it takes.
    std::size_t cost() const {
        return 1 + packed_.size() / 16 + (table_ != nullptr ? 8 : 0) + formCost() + instructions_ / 2;
    }

    bool hasWavesOrTable() const { return packed_.size() > 0 || table_ != nullptr; }
    /// For a thread of the CPU: the sum of those two, at no more than kSimdBlockPoints points.
    void sumWavesAndTable(std::span<const Vec3d> points, Vec3d* magnetic, int lanes) const;

private:
    std::size_t formCost() const { return view_.formCount * (view_.areFormsLight ? 1 : 16); }

    Field field_;
    const TableField* table_ = nullptr;
    const FormulaField* onlyFormula_ = nullptr;
    PackedModes packed_;
    std::vector<ShortWave> shortWaves_;
    Buffer<LatticeWave> waves_;
    Buffer<Tile> tiles_;
    Buffer<FreeWave> untiled_;
    Buffer<TableView> tableView_;
    Buffer<FormulaView> formulas_;
    std::size_t instructions_ = 0;
    Vec3d originOfFormulas_;
    InlineField view_;
};

}  // namespace gyro
