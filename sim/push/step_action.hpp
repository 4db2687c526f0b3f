#pragma once

#include "sim/base/text.hpp"
#include "sim/compute/archive.hpp"
#include "sim/particles/moments.hpp"

namespace gyro {

class Stepper;

/// When an action runs within a step.
enum class Phase : std::uint8_t {
    AdvanceFields,  ///< Before the particles move, such as the flow.
    Push,           ///< Moves them through the field.
    Interact,       ///< Acts on them along the way that they took, such as matter.
    Boundaries,     ///< Releases, ends and recycles them.
};

/// Something that happens in every step. Its functions are called once per round of a step, and launch loops
/// over Stepper::moving(). AdvanceFields has only the first round.
///
/// Every edit builds a new list of actions. A constructor may refuse the edit, and may share the data of the
/// action that it replaces, but must change nothing: that waits for commit().
class StepAction {
public:
    StepAction() = default;
    StepAction(const StepAction&) = delete;
    StepAction& operator=(const StepAction&) = delete;
    virtual ~StepAction() = default;

    virtual Phase phase() const = 0;
    /// The device may interrupt this up to the phase Push, as long as no particle has changed.
    virtual void apply(Stepper& stepper, Interval step) = 0;

    /// Called on all actions before the first apply() of a round.
    virtual void beginRound(Stepper& /*stepper*/) {}
    /// Called after the first round, from when on the step can no longer be abandoned.
    virtual void keepStep() {}

    /// The edit that made this action has been accepted.
    virtual void commit() {}
    /// Goes back to time zero.
    virtual void restart() {}
    /// Saves or restores all that it carries from step to step, except for columns of the particles.
    virtual void serialize(Archive& /*archive*/) {}

    /// Whether it can end particles, so that the active lists need compacting.
    virtual bool endsParticles(const Stepper& /*stepper*/) const { return false; }
    /// Whether it still has work to do when all particles have ended.
    virtual bool runsWithoutParticles() const { return false; }
    /// `moments` are the present ones of each source.
    virtual Words warnings(const Stepper& /*stepper*/, std::span<const Moments> /*moments*/) const {
        return {};
    }
};

}  // namespace gyro
