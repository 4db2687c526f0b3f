#pragma once

#include "sim/schema/keys.hpp"

namespace gyro {

enum class Integrator : std::uint8_t { Rk4, Nystrom, Boris, HigueraCary, GuidingCentre };

inline bool isRungeKutta(Integrator integrator) {
    return integrator == Integrator::Rk4 || integrator == Integrator::Nystrom;
}

inline constexpr double kDefaultTolerance = 1e-3;

struct RunSettings {
    Integrator integrator = Integrator::Rk4;
    std::optional<double> duration;
    std::optional<std::int64_t> steps;
    std::optional<double> stepsPerOrbit;
    std::optional<double> tolerance{};
    bool radiation = false, backward = false;
    std::int64_t snapshots = 0;

    bool isGuided() const { return integrator == Integrator::GuidingCentre; }
    /// Absent where the step is fixed.
    std::optional<double> toleranceInUse() const {
        return tolerance || steps || stepsPerOrbit ? tolerance : kDefaultTolerance;
    }

    bool operator==(const RunSettings&) const = default;
};

const Keys<RunSettings>& runKeys();

}  // namespace gyro
