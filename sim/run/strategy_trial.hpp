#pragma once

#include <array>

#include "sim/emission/emission.hpp"
#include "sim/run/simulation.hpp"

namespace gyro {

inline constexpr std::array kSixStrategies{Strategy::Atomic, Strategy::Suspend, Strategy::Cache,
                                           Strategy::Tapes,  Strategy::Count,   Strategy::Balanced};

std::string nameOf(Strategy strategy);

/// What one strategy made of a scene's first steps.
struct StrategyTrial {
    Strategy strategy = Strategy::Auto;
    std::int64_t steps = 0;
    EmissionCost cost;
    std::uint64_t records = 0, checksum = 0;
};

/// Runs a copy of `scene` from its start. With no `steps`, it goes on until it has emitted for a moment.
StrategyTrial tryStrategy(Device& device, Scene scene, Strategy strategy, std::optional<std::int64_t> steps);

}  // namespace gyro
