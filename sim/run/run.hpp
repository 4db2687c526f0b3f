#pragma once

#include "sim/diagnostics/diffusion_log.hpp"
#include "sim/run/simulation.hpp"

namespace gyro {

/// Takes the scene's steps from wherever the stepper stands, and lets each diagnostic record them. Once
/// nothing is left to move, it skips to the end. `afterStep` is given the share of the run that is done. If
/// it throws, the diagnostics are up to date. With `until`, it ends at that step instead.
void runSteps(Stepper& stepper, Communicator& ranks, std::span<Diagnostic* const> diagnostics,
              const std::function<void(double)>& afterStep, std::optional<std::int64_t> until = std::nullopt);

/// Runs to the end with no diagnostic but diffusion, and returns each source's rows.
std::vector<std::vector<DiffusionRow>> runToEnd(Stepper& stepper, Communicator& ranks = Communicator::alone(),
                                                const std::function<void(double)>& afterStep = {});

}  // namespace gyro
