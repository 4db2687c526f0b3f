#pragma once

#include "sim/flow/flow.hpp"
#include "sim/push/stepper.hpp"

namespace gyro {

/// Advances a flow to the end of each step, before the particles move. The flow then stands still during
/// their step.
class FlowAction final : public StepAction {
public:
    /// Unless `restart` is set, the flow of `earlier`, which may be null, goes on if it can.
    FlowAction(Device& device, FlowInputs inputs, const FlowAction* earlier, bool restart,
               Communicator& sharers = Communicator::alone());

    /// Whether the flow starts again, and so the particles must too.
    bool restarts() const { return restarts_; }
    /// The B and E that a conducting flow carries; null for any other flow.
    std::shared_ptr<FieldSource> fieldSource() const;
    /// Sets the run's steps by the flow's if there are no particles, and otherwise warns if they do not suit
    /// it.
    void fitScales(Scales& scales, bool hasParticles) const;
    Flow& flow() const { return *flow_; }

    Phase phase() const override { return Phase::AdvanceFields; }
    void apply(Stepper& stepper, Interval step) override;
    void keepStep() override { stepsDue_ = stepsDueAfterStep_; }
    void commit() override;
    void restart() override;
    void serialize(Archive& archive) override;
    bool runsWithoutParticles() const override { return true; }
    Words warnings(const Stepper& /*stepper*/, std::span<const Moments> /*moments*/) const override {
        return flow_->warnings();
    }

private:
    const FlowSetup& setup() const { return pending_ ? pending_->setup : flow_->setup(); }

    FlowInputs inputs_;
    std::shared_ptr<Flow> flow_;
    std::optional<Flow::Plan>
        pending_;  ///< What commit() applies to a flow that is shared with the earlier action.
    bool restarts_;
    bool hasJustRestarted_ = false;
    double stepsDue_ = 0,
           stepsDueAfterStep_ = 0;  ///< The flow's steps that the particles' clock has covered.
};

/// Null where the scene has no flow.
inline Flow* flowOf(const Stepper& stepper) {
    const FlowAction* action = stepper.find<FlowAction>();
    return action != nullptr ? &action->flow() : nullptr;
}

}  // namespace gyro
