#pragma once

#include "sim/field/electrodes/laplace_problem.hpp"
#include "sim/field/electrodes/potential.hpp"

namespace gyro {

/// The E of those electrodes that share a scale, with all others at 0 V.
class ElectrodeField final : public FieldSource {
public:
    /// The voltage of each group of electrodes. `problem` has solved for them.
    using Voltages = std::map<LaplaceProblem::Group, double>;

    /// Of a scene's fields, only the one that `isFirst` tells of the grid, its surfaces and its `warnings`.
    ElectrodeField(Device& device, std::shared_ptr<LaplaceProblem> problem, const Voltages& voltages,
                   bool isFirst, Words warnings);

    FieldTraits traits() const override { return {.electric = true, .limitsSteps = true}; }
    void evaluate(const FieldPass& pass) override;
    FieldScales scalesAt(const StartPoints& starts) const override;
    std::vector<FieldFeature> features() const override;
    void limitSteps(const StepLimits& limits) override;
    Words warnings() const override { return warnings_; }

    /// In volts, at points that are on the host and outside the electrodes.
    std::vector<double> potentialsAt(std::span<const Vec3d> points) const;
    const std::shared_ptr<LaplaceProblem>& problem() const { return problem_; }

private:
    PotentialView view() const;

    Device& device_;
    std::shared_ptr<LaplaceProblem> problem_;
    bool isFirst_;
    Words warnings_;
    double drop_ = 0;  ///< From the highest potential to the lowest.
    Grid<NodePotential> nodes_;
    Grid<NodeCurvature> curvatures_;
};

struct ScaledElectrodes {
    std::shared_ptr<ElectrodeField> field;
    std::string scale;
    std::size_t region;  ///< The first that has this scale.
};

/// One field for each scale that the electrodes have. It takes the solutions of `earlier`, which may be null,
/// if no shape has changed.
std::vector<ScaledElectrodes> electrodeFieldsOf(Device& device, const ElectrodeSettings& settings,
                                                std::span<const Conductor> conductors,
                                                const ElectrodeField* earlier);

}  // namespace gyro
