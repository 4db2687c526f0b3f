#include "sim/run/run.hpp"

namespace gyro {

void runSteps(Stepper& stepper, Communicator& ranks, std::span<Diagnostic* const> diagnostics,
              const std::function<void(double)>& afterStep) {
    constexpr std::int64_t kStepsBetweenIdleChecks = 8;  // Each check makes the ranks wait for each other.
    stepper.field().waitUntilReady();
    for (RunStep step{stepper.stepsOfRunDone() + 1, stepper.scales().steps}; step.index <= step.count;
         ++step.index) {
        stepper.takeStep(step.index);
        for (Diagnostic* diagnostic : diagnostics) diagnostic->record(step);
        if (step.index % kStepsBetweenIdleChecks == 1 && step.index < step.count &&
            !ranks.any(!stepper.isIdle())) {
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
