#pragma once

#include "sim/schema/keys.hpp"

namespace gyro {

enum class Integrator : std::uint8_t { Rk4, Nystrom, Boris };

struct RunSettings {
    Integrator integrator = Integrator::Rk4;
    std::optional<double> duration;
    std::optional<std::int64_t> steps;
    std::optional<double> stepsPerOrbit;

    bool operator==(const RunSettings&) const = default;
};

const Keys<RunSettings>& runKeys();

}  // namespace gyro
