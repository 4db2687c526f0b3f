#include "sim/run/run.hpp"

#include "sim/push/stride_pace.hpp"

namespace gyro {

void runSteps(Stepper& stepper, Communicator& ranks, std::span<Diagnostic* const> diagnostics,
              const std::function<void(double)>& afterStep, std::optional<std::int64_t> until) {
    stepper.field().waitUntilReady();
    StridePace pace;
    const std::int64_t end = until.value_or(stepper.scales().steps);
    for (RunStep step{stepper.stepsReached(), stepper.scales().steps}; step.index < end;) {
        std::int64_t steps = 0;
        if (stepper.isOpen()) {
            stepper.finishWhatIsOpen();
            steps = std::min(stepper.stepsReached(), end) - step.index;
            if (steps == 0) continue;
        } else {
            std::int64_t last = std::min(step.index + pace.steps(), end);
            for (const Diagnostic* diagnostic : diagnostics) last = std::min(last, diagnostic->nextDue(step));
            steps = last - step.index;
            pace.take(stepper, step.index + 1, steps, ranks);
        }
        const bool mayBeIdle = Stepper::compactsWithin(step.index, steps);
        step.index += steps;
        for (Diagnostic* diagnostic : diagnostics) diagnostic->record(step);
        // The check makes the ranks wait for each other.
        if (mayBeIdle && step.index < end && end == step.count && !ranks.any(!stepper.isIdle())) {
            for (Diagnostic* diagnostic : diagnostics) diagnostic->recordIdleSteps(step);
            stepper.skipTo(step.index = step.count);
        }
        if (afterStep) afterStep(step.done());
    }
}

std::vector<std::vector<DiffusionRow>> runToEnd(Stepper& stepper, Communicator& ranks,
                                                const std::function<void(double)>& afterStep) {
    const DiagnosticSettings none;
    DiffusionLog diffusion({stepper, ranks, {}, none, {}});
    runSteps(stepper, ranks, std::array<Diagnostic*, 1>{&diffusion}, afterStep);
    std::vector<std::vector<DiffusionRow>> rows;
    rows.reserve(stepper.sources().size());
    for (std::size_t i = 0; i < stepper.sources().size(); ++i) rows.push_back(diffusion.rows(i));
    return rows;
}

}  // namespace gyro
