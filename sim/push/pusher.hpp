#pragma once

#include "sim/push/guiding_centre.hpp"
#include "sim/push/step_control.hpp"
#include "sim/push/stepper.hpp"

namespace gyro {

/// Moves the particles through the field with the scene's integrator, and judges the step by what each of
/// them meets.
class Pusher final : public StepAction {
public:
    /// What it asks of the store for each particle, at most.
    static constexpr std::size_t kBytesEach = 4 * sizeof(Vec3d) + 2 * sizeof(double);

    Pusher(const RunSettings& run, Sources sources);
    /// Completes it. The columns of the constructor come first, as a table may size itself by the memory that
    /// is left.
    void fitTo(Device& device, const Field& field);

    Phase phase() const override { return Phase::Push; }
    void apply(Stepper& stepper, Interval step) override;
    void commit() override { restart(); }
    void restart() override;
    void serialize(Archive& archive) override;
    bool endsParticles(const Stepper& /*stepper*/) const override { return stopped_.has_value(); }
    /// Warns if a step was too long, or the integrator has not kept the energy.
    Words warnings(const Stepper& stepper, std::span<const Moments> moments) const override;

    /// The one at work.
    Integrator integrator() const;
    const StepControl& control() const { return control_; }
    /// As in StepJudge.
    std::uint64_t* stoppedFlag() const { return stopped_ ? stopped_->at(0) : nullptr; }

private:
    struct Scratch {
        Column<Vec3d> x, u, xSum, uSum;
        Column<double> powerSum, paces;
    };

    template <typename Method>
    void runStages(Stepper& stepper, Interval step) const;
    void runGuidingCentres(Stepper& stepper, Interval step);
    template <typename Method>
    void runLastStage(Stepper& stepper, Interval step) const;
    StageContext contextOf(Stepper& stepper, std::size_t source, Interval step) const;
    /// Asks the field how long each particle's step may be, if it has a say.
    void findPaces(Stepper& stepper, Interval step) const;
    void planSubsteps(Stepper& stepper, Interval step) const;
    bool suitsEveryParticle(const Force& force, Interval step) const;

    RunSettings run_;
    Sources sources_;
    std::vector<Scratch> scratch_;  ///< For each source.
    std::vector<const Vec3d*> stagePoints_;
    StepControl control_;
    Buffer<FieldFeature> features_;
    std::optional<Vec3d> uniformField_;  ///< B, if the whole field is the same everywhere.
    FieldTraits traits_;
    bool hasElectricField_ = false;
    std::unique_ptr<GuidingCentres> guidingCentres_;
    std::optional<Flags>
        stopped_;  ///< Whether a particle has met a field that it cannot follow. Absent if none can.
    std::shared_ptr<const Flags> undefinedParts_;
};

}  // namespace gyro
